//! Development keys. Their trapdoor comes from a public seed, so **anyone can forge their proofs**.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::PrimeField;
use blake2::{Blake2b512, Digest};
use fogbound_prover::generator::{times_g1, times_g2};
use fogbound_prover::{ProvingKey, VerifyingKey};

use crate::R1cs;
use crate::progress::{self, Report};
use crate::trapdoor::Trapdoor;

const SEED: &str = "fogbound development keys v1";

/// The transcript of a development key: a zero circuit hash and a count of zero contributions.
const EMPTY_TRANSCRIPT: [u8; 68] = [0; 68];

fn trapdoor(name: &str) -> Fr {
    Fr::from_le_bytes_mod_order(&Blake2b512::digest(format!("{SEED}: {name}")))
}

/// Whether `key` was made from the public seed, for whichever circuit.
///
/// A later contribution would change delta but keep alpha, and its tau would still be public.
pub fn is_development_key(key: &VerifyingKey) -> bool {
    key.alpha_g1 == G1Affine::generator() * trapdoor("alpha")
        || key.delta_g2 == G2Affine::generator() * trapdoor("delta")
}

/// Derives the development key of a circuit. Anyone can forge its proofs.
pub fn key(r1cs: &R1cs, report: Report<'_>) -> ProvingKey {
    let [tau, alpha, beta, delta] = ["tau", "alpha", "beta", "delta"].map(trapdoor);
    let logs = Trapdoor { tau, alpha, beta, delta }.logarithms(r1cs);
    let total = 4 * r1cs.variables + r1cs.domain_size() + 5;
    let count = progress::counter(report, "making a development key", total);
    let [fixed_g1, gamma_abc_g1, a_query, b_g1_query, l_query, h_query] =
        times_g1([&[alpha, beta, delta], &logs.inputs, &logs.a, &logs.b, &logs.l, &logs.h], &count);
    let [fixed_g2, b_g2_query] = times_g2([&[beta, delta], &logs.b], &count);

    let vk = VerifyingKey {
        alpha_g1: fixed_g1[0],
        beta_g2: fixed_g2[0],
        gamma_g2: G2Affine::generator(),
        delta_g2: fixed_g2[1],
        gamma_abc_g1,
    };
    let points = ark_groth16::ProvingKey {
        vk,
        beta_g1: fixed_g1[1],
        delta_g1: fixed_g1[2],
        a_query,
        b_g1_query,
        b_g2_query,
        h_query,
        l_query,
    };
    let [a, b] = r1cs.key_matrices();
    ProvingKey { points, a, b, transcript: EMPTY_TRANSCRIPT.to_vec() }
}
