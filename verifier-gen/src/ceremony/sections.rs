//! Checks the sections that have a point for each variable, without deriving them.
//!
//! Each such section is a matrix times a basis from the powers of tau. Its sum under secret random
//! weights is therefore the basis's sum under the matrix times those weights. A section with any
//! wrong point passes with odds of 2^-128.

use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::AdditiveGroup;
use fogbound_prover::columns::{dense_g1, dense_g2};
use fogbound_prover::{Matrix, ProvingKey};
use rand::Rng;

use super::CeremonyError;
use super::start::Bases;
use super::transcript::same_ratio;
use crate::r1cs::times;
use crate::subgroup::all_in_subgroup;

/// The number of parts of the work that [`check`] reports.
pub const PARTS: usize = 2;

/// Checks the A, B1, B2, IC and L sections of `key`, whose matrices and lengths are known to be right.
/// `products` is the circuit's third matrix.
pub fn check(
    key: &ProvingKey,
    products: &Matrix,
    bases: &Bases,
    done: &(dyn Fn(usize) + Sync),
) -> Result<(), CeremonyError> {
    let matrices = [&key.a, &key.b, products];
    let weights = random_weights(key.variables());
    let by_row = matrices.map(|matrix| times(matrix, &weights, bases.plain.len()));

    let (factors, mixed_follow) = rayon::join(
        || check_factors(key, bases, &weights, &by_row).inspect(|()| done(1)),
        || mixed_points_follow(key, bases, &weights, &by_row),
    );
    factors?;
    if !mixed_follow {
        // The same check without the private variables tells which of the two sections is wrong.
        let mut public = weights;
        public[key.inputs() + 1..].fill(Fr::ZERO);
        let by_row = matrices.map(|matrix| times(matrix, &public, bases.plain.len()));
        require("IC section", mixed_points_follow(key, bases, &public, &by_row))?;
        return Err(CeremonyError::Changed("L section"));
    }
    done(1);
    Ok(())
}

/// Checks the sections of the left and right factors.
fn check_factors(
    key: &ProvingKey,
    bases: &Bases,
    weights: &[Fr],
    [a, b, _]: &[Vec<Fr>; 3],
) -> Result<(), CeremonyError> {
    let points = &key.points;
    let [true_a, true_b] = dense_g1(&bases.plain, [a, b]);
    require("A section", sum(&points.a_query, weights) == true_a)?;
    require("B1 section", sum(&points.b_g1_query, weights) == true_b)?;
    require("B2 section", matches_in_g2(&points.b_g2_query, weights, true_b))
}

/// Whether the IC points, and the L points times delta, sum to what beta·A + alpha·B + C does.
fn mixed_points_follow(
    key: &ProvingKey,
    bases: &Bases,
    weights: &[Fr],
    [a, b, c]: &[Vec<Fr>; 3],
) -> bool {
    let (public, private) = weights.split_at(key.inputs() + 1);
    let whole = sum(&bases.times_beta, a) + sum(&bases.times_alpha, b) + sum(&bases.plain, c);
    let first_l = whole - sum(&key.points.vk.gamma_abc_g1, public);
    is_divided_by(key.points.vk.delta_g2, sum(&key.points.l_query, private), first_l)
}

/// Whether all `points` are in G2's subgroup, and their weighted sum has the logarithm of
/// `sum_in_g1`.
fn matches_in_g2(points: &[G2Affine], weights: &[Fr], sum_in_g1: G1Projective) -> bool {
    let (are_in_subgroup, [sum]) =
        rayon::join(|| all_in_subgroup(points), || dense_g2(points, [weights]));
    let in_g1 = [G1Affine::generator(), sum_in_g1.into_affine()];
    are_in_subgroup && same_ratio(in_g1, [G2Affine::generator(), sum.into_affine()])
}

fn require(section: &'static str, follows: bool) -> Result<(), CeremonyError> {
    follows.then_some(()).ok_or(CeremonyError::Changed(section))
}

/// Whether `now` is `first` divided by delta.
pub fn is_divided_by(delta: G2Affine, now: G1Projective, first: G1Projective) -> bool {
    same_ratio([now.into_affine(), first.into_affine()], [G2Affine::generator(), delta])
}

/// The sum of each point times its weight.
pub fn sum(points: &[G1Affine], weights: &[Fr]) -> G1Projective {
    let [sum] = dense_g1(points, [weights]);
    sum
}

/// Draws independent weights of 128 bits, which the maker of a key cannot foresee.
pub fn random_weights(count: usize) -> Vec<Fr> {
    let rng = &mut rand::thread_rng();
    (0..count).map(|_| Fr::from(rng.r#gen::<u128>())).collect()
}

#[cfg(test)]
mod tests {
    use testkit::maker::{SMALL_ORDER, point_of_small_order};

    use super::*;

    #[test]
    fn a_point_of_small_order_is_found_even_if_the_main_weights_cancel_it() {
        let torsion = point_of_small_order();
        let weights = [Fr::from(SMALL_ORDER)];
        let honest = G2Affine::generator();
        let sum_in_g1 = G1Affine::generator() * weights[0];
        assert!(matches_in_g2(&[honest], &weights, sum_in_g1));
        assert!(!matches_in_g2(&[(honest + torsion).into_affine()], &weights, sum_in_g1));
    }
}
