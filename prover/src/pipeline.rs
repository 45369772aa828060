//! One Groth16 proof, on one back end.
//!
//! The textbook prover blinds A by r·delta and B by s·delta, and then needs B in G1 too. This one
//! takes r = 0, which drops that multiplication, and blinds A by sending (A/t, t·B, C) for a random
//! t. A/t is then uniform, t·B is uniform and independent of it because of s, and the verifier's
//! equation leaves only one C. That is the distribution of the textbook's proofs.
//!
//! No t blinds the identity, and a key's maker can make A vanish for one value of a secret bit. Then
//! the generator takes A's place, and s·delta takes B's. That proof is valid too, and has the same
//! distribution.

use std::sync::OnceLock;

use ark_bn254::{Fr, FrConfig, G1Affine, G1Projective, G2Affine, g1, g2};
use ark_ec::scalar_mul::glv::GLVConfig;
use ark_ec::{CurveGroup, PrimeGroup};
use ark_ff::{Field, PrimeField, Zero};

use crate::backend::{Backend, Line, Portable, as_element};
use crate::budget::Lease;
use crate::msm::Scalar;
use crate::query::Query;
use crate::quotient::Quotient;
use crate::rows::Rows;
use crate::{Proof, ProvingKey, TableBudget, used_variables};

/// Who chose a key's points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    /// A ceremony, or the prover's own user.
    Trusted,
    /// Somebody who wants to learn the witness. The bases get masks.
    Opponent,
}

/// A [`Pipeline`] with its back end's type erased.
pub trait AnyPipeline: Send + Sync {
    /// Makes the proof that `s` and `t` blind. `t` must not be zero.
    fn prove(&self, witness: &[Fr], s: Fr, t: Fr) -> Proof;

    /// Builds the tables unless that was done, and gives their bytes.
    fn build_tables(&self, budget: &TableBudget) -> usize;
}

/// [`Quotient::append`], on whichever back end suits the size of the domain.
type AppendQuotient = Box<dyn Fn(&[Line], &mut Vec<Scalar>) + Send + Sync>;

/// A proving key, laid out for one back end.
pub struct Pipeline<B: Backend> {
    alpha: G1Affine,
    beta: G2Affine,
    delta: G2Affine,
    /// The number of variables that have no L point.
    public: usize,
    rows: Rows<B>,
    append_quotient: AppendQuotient,
    plain: Queries<B>,
    tables: OnceLock<Option<(Queries<B>, Lease)>>,
}

/// The bases of a proof's three multi-scalar multiplications.
struct Queries<B> {
    a: Query<g1::Config, B>,
    /// The B points, with delta as the last base.
    b: Query<g2::Config, B>,
    /// The L points and then the H points.
    c: Query<g1::Config, B>,
}

impl<B: Backend> Queries<B> {
    fn new(backend: B, key: &ProvingKey, maker: Maker) -> Self {
        let points = &key.points;
        let a = &points.a_query;
        let b = [&points.b_g2_query[..], &[points.vk.delta_g2]].concat();
        let c = [&points.l_query[..], &points.h_query].concat();
        match maker {
            Maker::Trusted => Self {
                a: Query::plain(backend, a),
                b: Query::plain(backend, &b),
                c: Query::plain(backend, &c),
            },
            Maker::Opponent => {
                let in_a = used_variables(&key.a, a.len());
                let in_b = used_variables(&key.b, b.len());
                Self {
                    a: Query::masked(backend, a, |at| in_a[at]),
                    b: Query::masked(backend, &b, |at| in_b[at]),
                    c: Query::masked(backend, &c, |_| true),
                }
            }
        }
    }
}

impl<B: Backend> Pipeline<B> {
    pub fn new(backend: B, key: &ProvingKey, maker: Maker) -> Self {
        let size = key.points.h_query.len();
        let ((rows, append_quotient), plain) = rayon::join(
            || (Rows::new(backend, &key.a, &key.b, key.variables()), quotient(backend, size)),
            || Queries::new(backend, key, maker),
        );
        Self {
            alpha: key.points.vk.alpha_g1,
            beta: key.points.vk.beta_g2,
            delta: key.points.vk.delta_g2,
            public: key.inputs() + 1,
            rows,
            append_quotient,
            plain,
            tables: OnceLock::new(),
        }
    }
}

/// Prepares the quotient on `backend`, or on the portable one if the domain is too small for lanes.
fn quotient<B: Backend>(backend: B, size: usize) -> AppendQuotient {
    if size >= B::WIDTH * B::WIDTH {
        let quotient = Quotient::new(backend, size);
        return Box::new(move |rows, scalars| quotient.append(rows, scalars));
    }
    let quotient = Quotient::new(Portable, size);
    Box::new(move |rows, scalars| {
        // The rows come from `backend` and may reach 3p, but the portable one takes at most 2p.
        let reduce = |line: &Line| Line(line.0.map(|value| as_element::<FrConfig>(value).0.0));
        quotient.append(&rows.iter().map(reduce).collect::<Vec<_>>(), scalars);
    })
}

impl<B: Backend> AnyPipeline for Pipeline<B> {
    fn prove(&self, witness: &[Fr], s: Fr, t: Fr) -> Proof {
        let tables = self.tables.get().and_then(Option::as_ref);
        let queries = tables.map_or(&self.plain, |(queries, _)| queries);
        let scalars: Vec<Scalar> =
            witness.iter().chain([&s]).map(|value| value.into_bigint()).collect();

        let a_and_b = || {
            let (a, b) = rayon::join(
                || queries.a.multiply(&scalars) + self.alpha,
                || queries.b.multiply(&scalars) + self.beta,
            );
            // Both cases take the same three multiplications, so the time does not tell them apart.
            let (a, b, b_factor) = if a.is_zero() {
                (G1Projective::generator(), self.delta.into(), t * s)
            } else {
                (a, b, t)
            };
            let a_times = |factor| g1::Config::glv_mul_projective(a, factor);
            rayon::join(
                || (a_times(t.inverse().expect("t is not zero")).into_affine(), a_times(s)),
                || g2::Config::glv_mul_projective(b, b_factor).into_affine(),
            )
        };
        let c = || {
            let mut scalars = scalars[self.public..witness.len()].to_vec();
            (self.append_quotient)(&self.rows.evaluate(witness), &mut scalars);
            queries.c.multiply(&scalars)
        };
        let (c, ((a, a_times_s), b)) = rayon::join(c, a_and_b);
        Proof { a, b, c: (c + a_times_s).into_affine() }
    }

    fn build_tables(&self, budget: &TableBudget) -> usize {
        let Queries { a, b, c } = &self.plain;
        let tables = self.tables.get_or_init(|| {
            let bytes = |rows| a.table_bytes(rows) + b.table_bytes(rows) + c.table_bytes(rows);
            let (rows, lease) = budget.lease_table(bytes)?;
            Some((
                Queries { a: a.with_table(rows), b: b.with_table(rows), c: c.with_table(rows) },
                lease,
            ))
        });
        tables.as_ref().map_or(0, |(_, lease)| lease.bytes)
    }
}
