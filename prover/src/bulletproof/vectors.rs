//! Arithmetic on scalars that the prover and the verifier share.

use std::iter;

use ark_bn254::Fr;
use ark_ff::Field;

use crate::msm::Scalar;

/// The first `count` powers of `base`, from one on.
pub fn powers(base: Fr, count: usize) -> Vec<Fr> {
    iter::successors(Some(Fr::ONE), |power| Some(base * power)).take(count).collect()
}

pub fn inner_product(left: &[Fr], right: &[Fr]) -> Fr {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Inverts a challenge.
pub fn inverse(challenge: Fr) -> Fr {
    challenge.inverse().expect("nobody can find a transcript whose hash is zero")
}

/// Multiplies an integer by a scalar, and gives an integer, in one multiplication. Read as
/// Montgomery digits, an integer is divided by the radix, and so is the product.
pub fn integer_times(integer: Scalar, factor: Fr) -> Scalar {
    (Fr::new_unchecked(integer) * factor).0
}
