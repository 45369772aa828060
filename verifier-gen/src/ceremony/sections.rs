//! Checks the sections that have a point for each variable, without deriving them.
//!
//! Each such section is a matrix times a basis from the powers of tau. Its sum under secret random
//! weights is therefore the basis's sum under the matrix times those weights. A section with any
//! wrong point passes with odds of 2^-128.

use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine, G2Projective};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::AdditiveGroup;
use fogbound_prover::columns::{dense_g1, dense_g2};
use fogbound_prover::{Matrix, ProvingKey};
use rand::Rng;
use rayon::prelude::*;

use super::CeremonyError;
use super::start::Bases;
use super::transcript::same_ratio;

/// The number of random sums that test the B2 section for points outside the subgroup. The cofactor
/// of G2 has the prime 10,069, so one random sum hides a point outside the subgroup with odds of
/// 2^-13. This many independent sums make that 2^-131.
const SUBGROUP_SUMS: usize = 10;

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
    let rng = &mut rand::thread_rng();
    let short_weights: [Vec<Fr>; SUBGROUP_SUMS] =
        std::array::from_fn(|_| points.iter().map(|_| Fr::from(rng.r#gen::<u16>())).collect());
    let columns: [&[Fr]; SUBGROUP_SUMS + 1] =
        std::array::from_fn(|at| short_weights.get(at).map_or(weights, Vec::as_slice));
    let sums = G2Projective::normalize_batch(&dense_g2(points, columns));
    let in_g1 = [G1Affine::generator(), sum_in_g1.into_affine()];
    sums.par_iter().all(G2Affine::is_in_correct_subgroup_assuming_on_curve)
        && same_ratio(in_g1, [G2Affine::generator(), sums[SUBGROUP_SUMS]])
}

/// The matrix times a vector, with zeros added up to `rows`.
fn times(matrix: &Matrix, vector: &[Fr], rows: usize) -> Vec<Fr> {
    let value = |terms: &Vec<(Fr, usize)>| -> Fr {
        terms.iter().map(|&(coefficient, variable)| coefficient * vector[variable]).sum()
    };
    let mut values: Vec<Fr> = matrix.par_iter().map(value).collect();
    values.resize(rows, Fr::ZERO);
    values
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
    use ark_bn254::{Fq2, g2};
    use ark_ec::CurveConfig;
    use ark_ff::PrimeField;
    use ruint::aliases::U256;

    use super::*;

    #[test]
    fn a_point_of_small_order_is_found_even_if_the_main_weights_cancel_it() {
        const ORDER: u64 = 10_069;
        let other_factors = U256::from_limbs_slice(g2::Config::COFACTOR) / U256::from(ORDER);
        let on_curve = (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true));
        let torsion = on_curve.unwrap().mul_bigint(Fr::MODULUS).into_affine();
        let torsion = torsion.mul_bigint(other_factors.as_limbs()).into_affine();
        assert!(!torsion.is_zero() && torsion.mul_bigint([ORDER]).into_affine().is_zero());

        let weights = [Fr::from(ORDER)];
        let honest = G2Affine::generator();
        let sum_in_g1 = G1Affine::generator() * weights[0];
        assert!(matches_in_g2(&[honest], &weights, sum_in_g1));
        assert!(!matches_in_g2(&[(honest + torsion).into_affine()], &weights, sum_in_g1));
    }
}
