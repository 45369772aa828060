//! A Schnorr proof that a key's maker knows delta, over a hash of the whole key.
//!
//! With delta the maker could have made any proof under the key alone, so proofs teach it nothing.
//! The proof is a challenge `c` and a response `s`, where `c` is the hash of the key and `s·G − c·δ`.

use ark_bn254::{Fr, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::PrimeField;
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use blake2::{Blake2b512, Digest};

/// The size of a proof.
pub const PROOF_BYTES: usize = 64;

const DOMAIN: &str = "fogbound personal key: knowledge of delta";

/// Appends the proof to `key`. `commitment` is the generator times `nonce`, a fresh secret.
pub fn append_proof(key: &mut Vec<u8>, delta: &Fr, nonce: &Fr, commitment: G2Affine) {
    let challenge = challenge(key, commitment);
    let response = challenge * delta + nonce;
    (challenge, response).serialize_compressed(key).expect("a vector takes any bytes");
}

/// Whether `key` ends with a valid proof for `delta`, which is in the subgroup and in those bytes.
pub fn has_proof(key: &[u8], delta: G2Affine) -> bool {
    let Some((points, proof)) = key.split_last_chunk::<PROOF_BYTES>() else { return false };
    let Ok((claimed, response)) = <(Fr, Fr)>::deserialize_compressed(&proof[..]) else {
        return false;
    };
    let commitment = G2Affine::generator() * response - delta * claimed;
    challenge(points, commitment.into_affine()) == claimed
}

fn challenge(points: &[u8], commitment: G2Affine) -> Fr {
    let mut encoded = Vec::new();
    commitment.serialize_compressed(&mut encoded).expect("a vector takes any bytes");
    let hash = Blake2b512::new_with_prefix(DOMAIN).chain_update(points).chain_update(encoded);
    Fr::from_le_bytes_mod_order(&hash.finalize())
}
