//! The inner-product argument, which halves two vectors in each round.
//!
//! The textbook folds the generators along with the vectors. Here they stay as they are, so that
//! their tables apply in every round, and [`Weights`] says what the folded ones would be.

use ark_bn254::{Fr, G1Affine, G1Projective};
use ark_ec::CurveGroup;
use ark_ff::{AdditiveGroup, Field, PrimeField};

use super::generators::{AnyGenerators, Combination};
use super::transcript::Transcript;
use super::vectors::{inner_product, integer_times, inverse};

/// The folded generators, as sums of the original ones.
///
/// The originals are cut into blocks as long as the vectors are now. Folded generator `i` on the
/// left is the sum of each block's `G[i]` times that block's weight. On the right it is the same
/// with `H`, times `y^-i`.
pub struct Weights<'a> {
    left: Vec<Fr>,
    right: Vec<Fr>,
    /// The powers of `1/y`, one for each original generator.
    y_inverses: &'a [Fr],
}

impl<'a> Weights<'a> {
    /// The weights before the first round.
    pub fn new(y_inverses: &'a [Fr]) -> Self {
        Self { left: vec![Fr::ONE], right: vec![Fr::ONE], y_inverses }
    }

    /// The length of the vectors now.
    fn block_length(&self) -> usize {
        self.y_inverses.len() / self.left.len()
    }

    /// Folds the generators by a round's challenge `u`.
    pub fn fold(&mut self, u: Fr, u_inverse: Fr) {
        let split = |weights: &[Fr], halves: [Fr; 2]| -> Vec<Fr> {
            weights.iter().flat_map(|weight| halves.map(|half| half * weight)).collect()
        };
        let upper = u_inverse * self.y_inverses[self.block_length() / 2];
        self.left = split(&self.left, [u_inverse, u]);
        self.right = split(&self.right, [u, upper]);
    }

    /// The scalars of the original generators that stand for these scalars of the folded ones.
    pub fn unfold(&self, [left, right]: &[Vec<Fr>; 2]) -> [Vec<Fr>; 2] {
        let spread = |weights: &[Fr], scalars: &[Fr]| -> Vec<Fr> {
            weights.iter().flat_map(|weight| scalars.iter().map(move |it| weight * it)).collect()
        };
        [spread(&self.left, left), spread(&self.right, &self.scaled(right, 0))]
    }

    /// Multiplies scalars for the right generators from `first` on by their powers of `1/y`.
    fn scaled(&self, right: &[Fr], first: usize) -> Vec<Fr> {
        right.iter().zip(&self.y_inverses[first..]).map(|(it, power)| it * power).collect()
    }

    /// The sum of `left` on the folded left generators from `left_start` on, of `right` on the right
    /// ones from `right_start` on, and of their inner product on `w·g`.
    fn cross_term(
        &self,
        (left, left_start): (&[Fr], usize),
        (right, right_start): (&[Fr], usize),
        w: Fr,
    ) -> Combination {
        let mut sum = Combination::zero(self.y_inverses.len());
        let scaled = self.scaled(right, right_start);
        for block in 0..self.left.len() {
            let first = block * self.block_length();
            let (left_weight, right_weight) = (self.left[block], self.right[block]);
            let (left_weight, right_weight) =
                (left_weight.into_bigint(), right_weight.into_bigint());
            for at in 0..left.len() {
                sum.set_left(first + left_start + at, integer_times(left_weight, left[at]));
                sum.set_right(first + right_start + at, integer_times(right_weight, scaled[at]));
            }
        }
        sum.with(w * inner_product(left, right), Fr::ZERO)
    }
}

/// Plays one round: halves `vectors`, folds `weights`, and returns the points `L` and `R`.
pub fn play_round(
    generators: &dyn AnyGenerators,
    transcript: &mut Transcript,
    weights: &mut Weights<'_>,
    [left, right]: &mut [Vec<Fr>; 2],
    w: Fr,
) -> [G1Affine; 2] {
    let half = left.len() / 2;
    let (left_low, left_high) = left.split_at(half);
    let (right_low, right_high) = right.split_at(half);
    let (l, r) = rayon::join(
        || generators.sum(&weights.cross_term((left_low, half), (right_high, 0), w)),
        || generators.sum(&weights.cross_term((left_high, 0), (right_low, half), w)),
    );
    let points = normalized([l, r]);
    let u = transcript.round(&points);
    let u_inverse = inverse(u);
    weights.fold(u, u_inverse);
    let halved = |low: &[Fr], high: &[Fr], factors: [Fr; 2]| -> Vec<Fr> {
        let pairs = low.iter().zip(high);
        pairs.map(|(low, high)| Fr::sum_of_products(&[*low, *high], &factors)).collect()
    };
    *left = halved(left_low, left_high, [u, u_inverse]);
    *right = halved(right_low, right_high, [u_inverse, u]);
    points
}

/// Brings some points into affine form, with one inversion.
pub fn normalized<const N: usize>(points: [G1Projective; N]) -> [G1Affine; N] {
    G1Projective::normalize_batch(&points).try_into().expect("there is one for each point")
}
