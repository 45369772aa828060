//! A Chaum-Pedersen proof that one share multiplied several points.
//!
//! An explorer who shows a room must give the friend its own answer to that query. An answer that it
//! once proved to the Rules anchors the share, so the friend needs no keys.

use ark_babyjubjub::{EdwardsAffine, Fr as Scalar};
use ark_bn254::Fr;
use ark_ec::CurveGroup;
use ark_ff::{BigInteger, PrimeField, UniformRand};
use rand::{CryptoRng, Rng};

use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::poseidon::Domain;

const TRANSCRIPT: Domain = Domain::new("fogbound.traceless.same-share");

/// A proof that the second point of each pair is the same multiple of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SameShare {
    /// The hash of the pairs and of the prover's commitments.
    pub challenge: Fr,
    /// The prover's response to the challenge, which is a scalar of the curve.
    pub response: Fr,
}

impl SameShare {
    /// Proves that the second point of each pair is the first times `share`.
    pub fn prove(
        share: &SecretKey,
        pairs: &[[SubgroupPoint; 2]],
        rng: &mut (impl Rng + CryptoRng),
    ) -> Self {
        let nonce = Scalar::rand(rng);
        let challenge = challenge(pairs, |[base, _]| (base.0 * nonce).into_affine());
        Self {
            challenge,
            response: convert(nonce + convert::<_, Scalar>(challenge) * share.scalar()),
        }
    }

    /// Whether this is a valid proof for these pairs.
    pub fn holds(&self, pairs: &[[SubgroupPoint; 2]]) -> bool {
        let [claimed, response]: [Scalar; 2] = [self.challenge, self.response].map(convert);
        let commitment = |[base, product]: &[SubgroupPoint; 2]| {
            (base.0 * response - product.0 * claimed).into_affine()
        };
        challenge(pairs, commitment) == self.challenge
    }
}

fn challenge(
    pairs: &[[SubgroupPoint; 2]],
    commitment: impl Fn(&[SubgroupPoint; 2]) -> EdwardsAffine,
) -> Fr {
    let points = pairs.iter().flat_map(|pair| [pair[0].x(), pair[1].x(), commitment(pair).x]);
    points.fold(Fr::default(), |so_far, x| TRANSCRIPT.hash(so_far, x))
}

fn convert<From: PrimeField, To: PrimeField>(value: From) -> To {
    To::from_le_bytes_mod_order(&value.into_bigint().to_bytes_le())
}
