//! Checks Groth16 proofs.

use ark_bn254::{Bn254, Fq12, Fr, G1Projective};
use ark_ec::CurveGroup;
use ark_ec::pairing::{MillerLoopOutput, Pairing};
use ark_ff::{AdditiveGroup, BigInteger, PrimeField, Zero};

use crate::{Proof, VerifyingKey};

type Lines = <Bn254 as Pairing>::G2Prepared;

/// A verifying key, with the part of the pairings done that no proof changes.
pub struct Verifier {
    key: VerifyingKey,
    /// The Miller loop of alpha and beta. It shares each proof's final exponentiation.
    alpha_beta: Fq12,
    gamma: Lines,
    delta: Lines,
}

impl Verifier {
    /// Prepares a key.
    pub fn new(key: VerifyingKey) -> Self {
        let alpha_beta = Bn254::multi_miller_loop([key.alpha_g1], [Lines::from(key.beta_g2)]).0;
        Self { alpha_beta, gamma: key.gamma_g2.into(), delta: key.delta_g2.into(), key }
    }

    /// Whether `proof` is valid for these public inputs. Its points must be in their groups, which
    /// the readers of proofs check.
    pub fn verify(&self, proof: &Proof, inputs: &[Fr]) -> bool {
        if inputs.len() + 1 != self.key.gamma_abc_g1.len() {
            return false;
        }
        let public = || self.weigh(inputs).into_affine();
        let [gamma, delta] = [self.gamma.clone(), self.delta.clone()];
        // One loop shares its squarings among all pairs. Two do not, but can run side by side.
        let product = if rayon::current_num_threads() > 1 {
            let (own, fixed) = rayon::join(
                || Bn254::multi_miller_loop([-proof.a], [Lines::from(proof.b)]),
                || Bn254::multi_miller_loop([public(), proof.c], [gamma, delta]),
            );
            own.0 * fixed.0
        } else {
            Bn254::multi_miller_loop([-proof.a, public(), proof.c], [proof.b.into(), gamma, delta])
                .0
        };
        let product = product * self.alpha_beta;
        Bn254::final_exponentiation(MillerLoopOutput(product)).is_some_and(|sum| sum.is_zero())
    }

    /// Sums each input times its point. All inputs share the doublings.
    fn weigh(&self, inputs: &[Fr]) -> G1Projective {
        let points = &self.key.gamma_abc_g1;
        let integers: Vec<_> = inputs.iter().map(|input| input.into_bigint()).collect();
        let mut sum = G1Projective::ZERO;
        for bit in (0..Fr::MODULUS_BIT_SIZE as usize).rev() {
            sum.double_in_place();
            let terms = integers.iter().zip(&points[1..]);
            terms.filter(|(integer, _)| integer.get_bit(bit)).for_each(|(_, point)| sum += point);
        }
        sum + points[0]
    }
}
