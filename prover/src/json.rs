//! snarkjs's JSON forms: decimal strings, and points in projective coordinates.

use ark_bn254::{Fq2, Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use serde_json::{Value, json};

use crate::Proof;

/// A `proof.json`.
pub fn proof(proof: &Proof) -> Value {
    json!({
        "pi_a": g1(&proof.a),
        "pi_b": g2(&proof.b),
        "pi_c": g1(&proof.c),
        "protocol": "groth16",
        "curve": "bn128",
    })
}

/// A `public.json`.
pub fn public_inputs(inputs: &[Fr]) -> Value {
    inputs.iter().map(Fr::to_string).collect()
}

fn g1(point: &G1Affine) -> Value {
    match point.xy() {
        Some((x, y)) => json!([x.to_string(), y.to_string(), "1"]),
        None => json!(["0", "1", "0"]),
    }
}

fn g2(point: &G2Affine) -> Value {
    let limbs = |value: Fq2| [value.c0.to_string(), value.c1.to_string()];
    match point.xy() {
        Some((x, y)) => json!([limbs(x), limbs(y), ["1", "0"]]),
        None => json!([["0", "0"], ["1", "0"], ["0", "0"]]),
    }
}
