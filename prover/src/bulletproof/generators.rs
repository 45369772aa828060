//! The points that proofs commit with. They come from a hash, so nobody knows a relation between them.

use ark_bn254::{Fq, Fr, G1Affine, G1Projective, g1};
use ark_ec::short_weierstrass::SWCurveConfig;
use ark_ff::{Field, PrimeField};
use blake2::{Blake2b512, Digest};
use rayon::prelude::*;

use super::transcript::reduce;
use crate::backend::Backend;
use crate::msm::{Bases, Scalar};
use crate::roots::roots;
use crate::tables::Tabled;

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
pub trait AnyGenerators: Tabled {
    /// The sum of each generator times its scalar.
    fn sum(&self, combination: &Combination) -> G1Projective;

    /// Computes `value·g + blinding·h`.
    fn commit(&self, value: Fr, blinding: Fr) -> G1Projective;

    /// The sum of other points, each times its scalar.
    fn sum_of(&self, terms: &[(Fr, G1Affine)]) -> G1Projective;
}

/// The points `g, h, G[0], H[0], G[1], H[1]` and so on, laid out for one back end.
pub struct Generators<B> {
    backend: B,
    g_and_h: [G1Projective; 2],
    bases: Bases<g1::Config, B>,
}

impl<B: Backend> Generators<B> {
    /// Derives the generators for vectors of this length.
    pub fn new(backend: B, length: usize) -> Self {
        let mut points = vec![G1Affine::identity(); 2 * length + 2];
        let batches = points.par_chunks_mut(BATCH).enumerate();
        batches.for_each(|(batch, points)| derive(batch * BATCH, points));
        let g_and_h = [points[0].into(), points[1].into()];
        Self { backend, g_and_h, bases: Bases::new(backend, points.iter()) }
    }
}

impl<B: Backend> AnyGenerators for Generators<B> {
    fn sum(&self, combination: &Combination) -> G1Projective {
        self.bases.multiply(&combination.0)
    }

    fn commit(&self, value: Fr, blinding: Fr) -> G1Projective {
        self.g_and_h[0] * value + self.g_and_h[1] * blinding
    }

    fn sum_of(&self, terms: &[(Fr, G1Affine)]) -> G1Projective {
        let scalars: Vec<Scalar> = terms.iter().map(|term| term.0.into_bigint()).collect();
        Bases::new(self.backend, terms.iter().map(|term| &term.1)).multiply(&scalars)
    }
}

impl<B: Backend> Tabled for Generators<B> {
    fn table_bytes(&self, rows: usize) -> usize {
        self.bases.table_bytes(rows)
    }

    fn grow_tables(&self, rows: usize, bases: usize) -> bool {
        self.bases.grow_tables(rows, bases)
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
