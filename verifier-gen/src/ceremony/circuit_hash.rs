//! The hash of a first key, from which its transcript starts. snarkjs takes it over bellman's form
//! of the key, whose H points are tau^i·(tau^n − 1).
//!
//! Every contribution's proof covers this hash, which so ties the contribution to one circuit.

use ark_bn254::{Bn254, G1Affine, G1Projective, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use blake2::{Blake2b512, Digest};
use fogbound_prover::FormatError;
use rayon::prelude::*;

use super::powers::TAU_G1;
use super::{Hash, Powers, overrun};
use crate::evm::{g1, g2};

/// The size of snarkjs's chunks of H points. snarkjs hashes H points in whole chunks of this many,
/// so a larger domain has one point too many.
const CHUNK: usize = 1 << 14;

/// Hashes `key` as it was before any contribution, when its L points were `first_l`.
pub fn circuit_hash(
    key: &ark_groth16::ProvingKey<Bn254>,
    first_l: &[G1Affine],
    powers: &Powers,
) -> Result<Hash, FormatError> {
    let vk = &key.vk;
    let size = key.h_query.len();
    let mut hasher = Blake2b512::new();
    hasher.update([g1(vk.alpha_g1), g1(key.beta_g1)].concat().as_flattened());
    hasher.update([g2(vk.beta_g2), g2(vk.gamma_g2)].concat().as_flattened());
    hasher.update(g1(G1Affine::generator()).as_flattened());
    hasher.update(g2(G2Affine::generator()).as_flattened());
    let mut list = |count: usize, points: &[G1Affine]| {
        hasher.update((count as u32).to_be_bytes());
        points.iter().for_each(|&point| hasher.update(g1(point).as_flattened()));
    };
    list(vk.gamma_abc_g1.len(), &vk.gamma_abc_g1);
    list(size - 1, &h_points(size, powers)?);
    for points in [first_l, &key.a_query, &key.b_g1_query] {
        list(points.len(), points);
    }
    hasher.update((key.b_g2_query.len() as u32).to_be_bytes());
    key.b_g2_query.iter().for_each(|&point| hasher.update(g2(point).as_flattened()));
    Ok(Hash(hasher.finalize().into()))
}

fn h_points(size: usize, powers: &Powers) -> Result<Vec<G1Affine>, FormatError> {
    let past_end = if size > CHUNK { powers.bytes_after(2 * size - 1)? } else { None };
    let count = if size > CHUNK && past_end.is_none() { size } else { size - 1 };
    let tau: Vec<G1Affine> = powers.points(TAU_G1, 0, size + count)?;
    let differences: Vec<_> =
        (0..count).into_par_iter().map(|at| tau[size + at] - tau[at]).collect();
    let mut points = G1Projective::normalize_batch(&differences);
    points.extend(past_end.map(|bytes| overrun::difference(&bytes, tau[size - 1])));
    Ok(points)
}
