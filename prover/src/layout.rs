//! A proving key in the form that one back end proves with.

use ark_bn254::{g1, g2};

use crate::backend::Backend;
use crate::msm::Bases;
use crate::query::Query;
use crate::rows::Rows;
use crate::{ProvingKey, VerifyingKey, used_variables};

/// Who chose a key's points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    /// A ceremony, or the prover's own user.
    Trusted,
    /// Somebody who wants to learn the witness. The bases get masks.
    Opponent,
}

/// The matrices of a key, and the bases of a proof's three multi-scalar multiplications.
pub struct Layout<B: Backend> {
    pub verifying_key: VerifyingKey,
    pub variables: usize,
    pub rows: Rows<B>,
    pub a: Query<g1::Config, B>,
    /// Delta, and then the B points.
    pub b: Query<g2::Config, B>,
    /// The L points, and then the H points.
    pub c: Query<g1::Config, B>,
}

impl<B: Backend> Layout<B> {
    /// Lays out a key that is in memory.
    pub fn of(backend: B, key: &ProvingKey, maker: Maker) -> Self {
        let points = &key.points;
        let variables = key.variables();
        let a = &points.a_query;
        let b = [&[points.vk.delta_g2], &points.b_g2_query[..]].concat();
        let c = [&points.l_query[..], &points.h_query].concat();
        let queries = || match maker {
            Maker::Trusted => (
                Query::plain(Bases::new(backend, a.iter())),
                Query::plain(Bases::new(backend, b.iter())),
                Query::plain(Bases::new(backend, c.iter())),
            ),
            Maker::Opponent => {
                let in_a = used_variables(&key.a, variables);
                let in_b = used_variables(&key.b, variables);
                (
                    Query::masked(backend, a, |at| in_a[at]),
                    Query::masked(backend, &b, |at| at > 0 && in_b[at - 1]),
                    Query::masked(backend, &c, |_| true),
                )
            }
        };
        let rows = || Rows::of_matrices(backend, &key.a, &key.b, points.h_query.len());
        let (rows, (a, b, c)) = rayon::join(rows, queries);
        Self { verifying_key: points.vk.clone(), variables, rows, a, b, c }
    }
}
