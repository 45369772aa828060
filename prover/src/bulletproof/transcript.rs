//! Draws each challenge from the circuit, the public inputs and every message before it.

use ark_bn254::{Fr, G1Affine};
use ark_ff::PrimeField;
use ark_serialize::CanonicalSerialize;
use blake2::{Blake2b512, Digest};

use super::proof::encode;

const LABEL: &[u8] = b"Fogbound Bulletproofs 1: transcript";

/// A running hash. The circuit fixes how many items there are and all have one size, so items need
/// no labels. The prover and the verifier call the same methods, in the order in which they stand.
pub struct Transcript(Blake2b512);

impl Transcript {
    pub fn new(digest: &[u8; 32], inputs: &[Fr]) -> Self {
        let mut transcript = Self(Blake2b512::new_with_prefix(LABEL).chain_update(digest));
        transcript.take(inputs);
        transcript
    }

    /// Takes the commitments to the wires, and returns `y` and `z`.
    pub fn wires(&mut self, commitments: &[G1Affine; 3]) -> [Fr; 2] {
        self.take(commitments);
        [self.challenge(), self.challenge()]
    }

    /// Takes the commitments to the coefficients of `t`, and returns `x`.
    pub fn coefficients(&mut self, commitments: &[G1Affine; 5]) -> Fr {
        self.take(commitments);
        self.challenge()
    }

    /// Takes `t(x)` and the two blindings, and returns `w`.
    pub fn openings(&mut self, openings: &[Fr; 3]) -> Fr {
        self.take(openings);
        self.challenge()
    }

    /// Takes a round's two points, and returns its `u`.
    pub fn round(&mut self, points: &[G1Affine; 2]) -> Fr {
        self.take(points);
        self.challenge()
    }

    /// Takes the tail, and returns the weight with which the verifier joins its two checks.
    pub fn tail(mut self, [left, right]: &[Vec<Fr>; 2]) -> Fr {
        self.take(left);
        self.take(right);
        self.challenge()
    }

    fn take(&mut self, items: &[impl CanonicalSerialize]) {
        items.iter().for_each(|item| self.0.update(encode(item)));
    }

    fn challenge(&mut self) -> Fr {
        let hash = self.0.clone().finalize();
        self.0.update(hash);
        reduce(&hash)
    }
}

/// Reads a hash of 64 bytes as a little-endian number, modulo the field's order. arkworks reduces a
/// byte at a time beyond the first 31, so it is given pieces no longer than that.
pub fn reduce<F: PrimeField>(hash: &[u8]) -> F {
    let radix = F::from(1u128 << 124).square();
    let pieces = hash.chunks(31).rev().map(F::from_le_bytes_mod_order);
    pieces.fold(F::ZERO, |higher, piece| higher * radix + piece)
}
