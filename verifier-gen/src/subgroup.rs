//! Tests many points of G2's curve for membership of the subgroup at once.

use ark_bn254::{Fr, G2Affine, G2Projective};
use ark_ec::CurveGroup;
use fogbound_prover::columns::dense_g2;
use rand::Rng;
use rayon::prelude::*;

/// The number of random sums. The cofactor of G2 has the prime 10,069, so one random sum hides a point
/// outside the subgroup with odds of 2^-13. This many independent sums make that 2^-131.
const SUMS: usize = 10;

/// Whether all `points`, which are on the curve, are in the subgroup.
pub fn all_in_subgroup(points: &[G2Affine]) -> bool {
    sums_are_in_subgroup(points, &mut rand::thread_rng())
}

fn sums_are_in_subgroup(points: &[G2Affine], rng: &mut impl Rng) -> bool {
    let weights: [Vec<Fr>; SUMS] =
        std::array::from_fn(|_| points.iter().map(|_| Fr::from(rng.r#gen::<u16>())).collect());
    let sums = dense_g2(points, weights.each_ref().map(Vec::as_slice));
    let sums = G2Projective::normalize_batch(&sums);
    sums.par_iter().all(G2Affine::is_in_correct_subgroup_assuming_on_curve)
}

#[cfg(test)]
mod tests {
    use ark_ec::AffineRepr;
    use rand::rngs::mock::StepRng;
    use testkit::maker::{SMALL_ORDER, point_of_small_order};

    use super::*;

    #[test]
    fn each_sum_is_tested_by_itself() {
        let points = [(G2Affine::generator() + point_of_small_order()).into_affine()];
        assert!(sums_are_in_subgroup(&points, &mut StepRng::new(SMALL_ORDER, 0)));

        // Only the first sum hides the point, and then only the last.
        assert!(!sums_are_in_subgroup(&points, &mut StepRng::new(SMALL_ORDER, 1)));
        assert!(!sums_are_in_subgroup(&points, &mut StepRng::new(SMALL_ORDER - 9, 1)));

        // The ten weights add up to a multiple of the order, so the sum of all sums would hide it.
        assert!(!sums_are_in_subgroup(&points, &mut StepRng::new(SMALL_ORDER - 9, 2)));
    }
}
