//! The bases of one of a proof's sums, which are masked if an opponent chose them.
//!
//! Adding equal or opposite points takes a slow path. A key's maker knows the bases' logarithms, so it
//! could make that happen for one value of a secret bit, and time the proofs. A mask is a private
//! random `ρ·G` that is added to a base. One more term, `−(Σ z·ρ)·G`, takes all masks out of a sum.

use ark_bn254::Fr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, UniformRand};
use rayon::prelude::*;

use crate::backend::Backend;
use crate::msm::{Bases, GeneratorTable, Group, Scalar};
use crate::tables::Tabled;

/// The points of one multi-scalar multiplication.
pub struct Query<G, B> {
    bases: Bases<G, B>,
    /// The logarithm of each base's mask. With masks, the last base is `−G`.
    masks: Option<Vec<Fr>>,
}

impl<G: Group, B: Backend> Query<G, B> {
    /// Prepares bases as they are.
    pub fn plain(bases: Bases<G, B>) -> Self {
        Self { bases, masks: None }
    }

    /// Prepares bases with masks. The identity gets one too, unless `is_used` says that it is the
    /// identity in every key of the circuit.
    pub fn masked(backend: B, bases: &[Affine<G>], is_used: impl Fn(usize) -> bool) -> Self {
        let rng = &mut rand::thread_rng();
        let mask = |(at, base): (usize, &Affine<G>)| {
            if is_used(at) || !base.is_zero() { Fr::rand(rng) } else { Fr::ZERO }
        };
        let masks: Vec<Fr> = bases.iter().enumerate().map(mask).collect();
        let offsets = GeneratorTable::<G, B>::new(backend).multiply(&masks, &|_| ());
        let sums: Vec<_> = bases.par_iter().zip(offsets).map(|(base, mask)| *base + mask).collect();
        let mut masked = Projective::normalize_batch(&sums);
        masked.push(-G::GENERATOR);
        Self { bases: Bases::new(backend, masked.iter()), masks: Some(masks) }
    }

    /// The bases, as the owner of a table.
    pub fn tabled(&self) -> &dyn Tabled {
        &self.bases
    }

    /// The sum of each base times its scalar. Scalars past the last base are ignored.
    pub fn multiply(&self, scalars: &[Scalar]) -> Projective<G> {
        let Some(masks) = &self.masks else { return self.bases.multiply(scalars) };
        // Read as Montgomery digits, an integer is divided by R, and so is each product. The digits
        // of their sum are therefore the plain integer.
        let term = |(scalar, mask): (&Scalar, &Fr)| Fr::new_unchecked(*scalar) * mask;
        let correction: Fr = scalars.iter().zip(masks.iter()).map(term).sum();
        self.bases.multiply(&[&scalars[..masks.len()], &[correction.0]].concat())
    }
}
