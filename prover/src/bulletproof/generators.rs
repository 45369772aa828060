//! The points that proofs commit with. They come from a hash, so nobody knows a relation between them.

use std::sync::OnceLock;

use ark_bn254::{Fq, Fr, G1Affine, G1Projective, g1};
use ark_ec::short_weierstrass::SWCurveConfig;
use ark_ff::{Field, PrimeField};
use blake2::{Blake2b512, Digest};
use rayon::prelude::*;

use super::transcript::reduce;
use crate::TableBudget;
use crate::backend::Backend;
use crate::budget::Lease;
use crate::msm::{Bases, Scalar};
use crate::roots::roots;

const LABEL: &[u8] = b"Fogbound Bulletproofs 1: generator";
/// The number of points in one parallel task.
const BATCH: usize = 256;

/// The scalars of a sum over all generators.
pub struct Combination(Vec<Scalar>);

impl Combination {
    /// Makes the sum of nothing, for vectors of this length.
    pub fn zero(length: usize) -> Self {
        Self(vec![Scalar::zero(); 2 * length + 2])
    }

    /// Sets the scalars of `g`, which takes values, and of `h`, which takes blinding.
    pub fn with(mut self, value: Fr, blinding: Fr) -> Self {
        self.0[0] = value.into_bigint();
        self.0[1] = blinding.into_bigint();
        self
    }

    /// Sets the scalar of `G[at]`, which takes the left vector.
    pub fn set_left(&mut self, at: usize, scalar: Scalar) {
        self.0[2 * at + 2] = scalar;
    }

    /// Sets the scalar of `H[at]`, which takes the right vector.
    pub fn set_right(&mut self, at: usize, scalar: Scalar) {
        self.0[2 * at + 3] = scalar;
    }
}

/// [`Generators`] with the back end's type erased.
pub trait AnyGenerators: Send + Sync {
    /// The sum of each generator times its scalar.
    fn sum(&self, combination: &Combination) -> G1Projective;

    /// Computes `value·g + blinding·h`.
    fn commit(&self, value: Fr, blinding: Fr) -> G1Projective;

    /// The sum of other points, each times its scalar.
    fn sum_of(&self, terms: &[(Fr, G1Affine)]) -> G1Projective;

    /// Builds the tables unless that was done, and gives their bytes.
    fn build_tables(&self, budget: &TableBudget) -> usize;
}

/// The points `g, h, G[0], H[0], G[1], H[1]` and so on, laid out for one back end.
pub struct Generators<B> {
    backend: B,
    g_and_h: [G1Projective; 2],
    plain: Bases<g1::Config, B>,
    tables: OnceLock<Option<(Bases<g1::Config, B>, Lease)>>,
}

impl<B: Backend> Generators<B> {
    /// Derives the generators for vectors of this length.
    pub fn new(backend: B, length: usize) -> Self {
        let mut points = vec![G1Affine::identity(); 2 * length + 2];
        let batches = points.par_chunks_mut(BATCH).enumerate();
        batches.for_each(|(batch, points)| derive(batch * BATCH, points));
        let g_and_h = [points[0].into(), points[1].into()];
        Self {
            backend,
            g_and_h,
            plain: Bases::new(backend, points.iter()),
            tables: OnceLock::new(),
        }
    }
}

impl<B: Backend> AnyGenerators for Generators<B> {
    fn sum(&self, combination: &Combination) -> G1Projective {
        let tables = self.tables.get().and_then(Option::as_ref);
        tables.map_or(&self.plain, |(bases, _)| bases).multiply(&combination.0)
    }

    fn commit(&self, value: Fr, blinding: Fr) -> G1Projective {
        self.g_and_h[0] * value + self.g_and_h[1] * blinding
    }

    fn sum_of(&self, terms: &[(Fr, G1Affine)]) -> G1Projective {
        let scalars: Vec<Scalar> = terms.iter().map(|term| term.0.into_bigint()).collect();
        Bases::new(self.backend, terms.iter().map(|term| &term.1)).multiply(&scalars)
    }

    fn build_tables(&self, budget: &TableBudget) -> usize {
        let tables = self.tables.get_or_init(|| {
            let (rows, lease) = budget.lease_table(|rows| self.plain.table_bytes(rows))?;
            Some((self.plain.with_table(rows), lease))
        });
        tables.as_ref().map_or(0, |(_, lease)| lease.bytes)
    }
}

/// Fills `points` with the generators from number `first` on. About every second x that the hash
/// gives is on the curve, all of whose points are in the group.
fn derive(first: usize, points: &mut [G1Affine]) {
    let mut missing: Vec<usize> = (0..points.len()).collect();
    let mut attempt = 0;
    while !missing.is_empty() {
        let xs: Vec<Fq> = missing.iter().map(|at| candidate(first + at, attempt)).collect();
        let squares: Vec<Fq> = xs.iter().map(|x| g1::Config::add_b(x.square() * x)).collect();
        let ys = roots(&squares);
        let mut still_missing = Vec::new();
        for (tried, at) in missing.into_iter().enumerate() {
            let y = ys[tried];
            if y.square() == squares[tried] {
                points[at] = G1Affine::new_unchecked(xs[tried], y.min(-y));
            } else {
                still_missing.push(at);
            }
        }
        missing = still_missing;
        attempt += 1;
    }
}

fn candidate(number: usize, attempt: u64) -> Fq {
    let hash = Blake2b512::new_with_prefix(LABEL)
        .chain_update((number as u64).to_le_bytes())
        .chain_update(attempt.to_le_bytes());
    reduce(&hash.finalize())
}
