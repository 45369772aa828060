//! snarkjs's JSON forms: decimal strings, and points in projective coordinates.

pub mod read;

use ark_bn254::{Bn254, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ec::pairing::Pairing;
use serde_json::{Value, json};

use crate::{Proof, VerifyingKey};

/// Writes a proof as the contents of a `proof.json`.
pub fn proof(proof: &Proof) -> Value {
    json!({
        "pi_a": g1(&proof.a),
        "pi_b": g2(&proof.b),
        "pi_c": g1(&proof.c),
        "protocol": "groth16",
        "curve": "bn128",
    })
}

/// Writes public inputs as the contents of a `public.json`.
pub fn public_inputs(inputs: &[Fr]) -> Value {
    inputs.iter().map(Fr::to_string).collect()
}

/// Writes a key as the contents of a `verification_key.json`.
pub fn verifying_key(key: &VerifyingKey) -> Value {
    let alpha_beta = Bn254::pairing(key.alpha_g1, key.beta_g2).0;
    json!({
        "protocol": "groth16",
        "curve": "bn128",
        "nPublic": key.gamma_abc_g1.len() - 1,
        "vk_alpha_1": g1(&key.alpha_g1),
        "vk_beta_2": g2(&key.beta_g2),
        "vk_gamma_2": g2(&key.gamma_g2),
        "vk_delta_2": g2(&key.delta_g2),
        "vk_alphabeta_12": ([alpha_beta.c0, alpha_beta.c1].map(|c| [c.c0, c.c1, c.c2].map(limbs))),
        "IC": key.gamma_abc_g1.iter().map(g1).collect::<Value>(),
    })
}

fn limbs(value: Fq2) -> [String; 2] {
    [value.c0.to_string(), value.c1.to_string()]
}

fn g1(point: &G1Affine) -> Value {
    match point.xy() {
        Some((x, y)) => json!([x.to_string(), y.to_string(), "1"]),
        None => json!(["0", "1", "0"]),
    }
}

fn g2(point: &G2Affine) -> Value {
    match point.xy() {
        Some((x, y)) => json!([limbs(x), limbs(y), ["1", "0"]]),
        None => json!([["0", "0"], ["1", "0"], ["0", "0"]]),
    }
}
