//! Makes a personal key.

use std::slice;

use ark_bn254::{Fr, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::UniformRand;
use fogbound_prover::VerifyingKey;
use fogbound_prover::generator::{times_g1, times_g2};
use rand::{CryptoRng, RngCore};
use zeroize::Zeroizing;

use super::knowledge::append_proof;
use super::wire::{Layout, Points};
use crate::R1cs;
use crate::progress::{self, Report};
use crate::trapdoor::Trapdoor;

/// A personal key in its maker's hands.
#[derive(Clone, Debug)]
pub struct MadeKey {
    /// The whole key, to send to whoever will prove under it. It holds no secret.
    pub bytes: Vec<u8>,
    /// The part that checks those proofs.
    pub verifying_key: VerifyingKey,
}

/// Makes a key for `r1cs` from fresh secrets, and wipes them.
///
/// Whoever can repeat `rng` can forge proofs. Use `OsRng`, which keeps no state in the process.
pub fn make(r1cs: &R1cs, rng: &mut (impl RngCore + CryptoRng), report: Report<'_>) -> MadeKey {
    let trapdoor = Trapdoor {
        tau: Fr::rand(rng),
        alpha: Fr::rand(rng),
        beta: Fr::rand(rng),
        delta: Fr::rand(rng),
    };
    let nonce = Zeroizing::new(Fr::rand(rng));
    let logs = trapdoor.logarithms(r1cs);
    let alpha = slice::from_ref(&trapdoor.alpha);
    let basis = &logs.basis[..r1cs.constraints()];
    let in_g1 = [alpha, &logs.inputs, &logs.a, &logs.l, &logs.h, basis];
    let fixed = Zeroizing::new([trapdoor.beta, trapdoor.delta, *nonce]);
    let in_g2 = [&fixed[..], &logs.b];

    let total = in_g1.iter().chain(&in_g2).map(|scalars| scalars.len()).sum();
    let count = progress::counter(report, "making a personal key", total);
    let ([alpha, gamma_abc_g1, a, l, h, e], [fixed, b]) =
        rayon::join(|| times_g1(in_g1, &count), || times_g2(in_g2, &count));

    let verifying_key = VerifyingKey {
        alpha_g1: alpha[0],
        beta_g2: fixed[0],
        gamma_g2: G2Affine::generator(),
        delta_g2: fixed[1],
        gamma_abc_g1,
    };
    let points = Points { verifying_key, a, b, l, h, e };
    let mut bytes = Layout::of(r1cs).write(&points);
    append_proof(&mut bytes, &trapdoor.delta, &nonce, fixed[2]);
    MadeKey { bytes, verifying_key: points.verifying_key }
}
