//! Checks a key's H points, in every direction.
//!
//! No proof depends on their *top component*, `Σ ω^-i·H_i`, where ω generates the domain of n rows.
//! It must be checked all the same, because a contribution divides it by the secret. A cheater who
//! puts an input's point there gets that point over delta, and can then set the input freely.
//!
//! With w as the root of the doubled domain, the component of a first key is one of these:
//!
//! | Value | Where it comes from |
//! |---|---|
//! | `w/2 · (τ^(2n−1) − τ^(n−1))` | Powers of tau that go beyond the circuit's size |
//! | `w/2 · −τ^(n−1)` | The same powers, prepared at just that size, which end at `τ^(2n−2)` |
//! | Zero | A trip through bellman's format, which has no place for it |
//!
//! The first two are the true value, as the files of one ceremony give it. Zero is harmless by
//! itself, but it is also what is left once a cheater has taken a planted point out again.

use ark_bn254::{Bn254, Fr, G2Affine, g1};
use ark_ec::AffineRepr;
use ark_ec::pairing::Pairing;
use ark_ff::{FftField, Zero};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use fogbound_prover::ProvingKey;

use super::powers::{TAU_G1, TAU_G2};
use super::sections::{is_divided_by, random_weights, sum};
use super::{CeremonyError, Powers};

/// What the top component of an H section is, when all else in it is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TopComponent {
    True,
    Zero,
}

/// Checks the H section, by comparing its sum under random weights with that of each whole section
/// that it may be.
pub fn check(key: &ProvingKey, powers: &Powers) -> Result<TopComponent, CeremonyError> {
    let points = &key.points.h_query;
    let delta = key.points.vk.delta_g2;
    let size = points.len();
    let first_points = powers.h_points(size)?;
    let weights = random_weights(size);
    let (now, first) = rayon::join(|| sum(points, &weights), || sum(&first_points, &weights));
    if is_divided_by(delta, now, first) {
        return Ok(TopComponent::True);
    }

    // A component T adds ω^i·T/n to each point, and so `top_weight` times T to the sum.
    let domain = Radix2EvaluationDomain::<Fr>::new(size).expect("the circuit has this domain");
    let top_weight: Fr = domain.elements().zip(&weights).map(|(root, weight)| root * weight).sum();
    let top_weight = top_weight * domain.size_inv;
    let inverse_roots: Vec<Fr> = (0..size).map(|at| domain.element((size - at) % size)).collect();
    let without_top = first - sum(&first_points, &inverse_roots) * top_weight;

    let double_root = Fr::get_root_of_unity(2 * size as u64).expect("the domain can be doubled");
    let factor = top_weight * double_root / Fr::from(2);
    let tau = |power: usize| powers.point::<g1::Config>(TAU_G1, power);
    let at_exact_size = without_top - tau(size - 1)? * factor;
    // A file may end before τ^(2n−1), so a pairing supplies the last factor of τ.
    let is_from_larger_file = Bn254::multi_pairing(
        [-now, at_exact_size, tau(2 * size - 2)? * factor],
        [delta, G2Affine::generator(), powers.point(TAU_G2, 1)?],
    )
    .is_zero();

    if is_from_larger_file || is_divided_by(delta, now, at_exact_size) {
        Ok(TopComponent::True)
    } else if is_divided_by(delta, now, without_top) {
        Ok(TopComponent::Zero)
    } else {
        Err(CeremonyError::Changed("H section"))
    }
}
