//! Proofs and keys as the 32-byte words that verifiers take.
//!
//! As in EIP-197, the imaginary part of a G2 coordinate comes first and the identity is all zeros.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::AffineRepr;
use ark_ff::{BigInt, BigInteger, PrimeField};
use fogbound_prover::{Proof, VerifyingKey};
use sha3::{Digest, Keccak256};

use crate::{UnsoundKey, check_key};

/// A big-endian `uint256`.
pub type Word = [u8; 32];

/// Encodes a field element as a word.
pub fn word(value: impl PrimeField<BigInt = BigInt<4>>) -> Word {
    value.into_bigint().to_bytes_be().try_into().expect("four limbs are 32 bytes")
}

/// Encodes a proof as the arguments `a`, `b` and `c` of `verifyProof`.
pub fn proof_words(proof: &Proof) -> [Word; 8] {
    let [ax, ay] = g1(proof.a);
    let [b0, b1, b2, b3] = g2(proof.b);
    let [cx, cy] = g1(proof.c);
    [ax, ay, b0, b1, b2, b3, cx, cy]
}

/// Encodes a whole call of `verifyProof` by the ABI.
pub fn calldata(proof: &Proof, inputs: &[Fr]) -> Vec<u8> {
    let last =
        if inputs.is_empty() { String::new() } else { format!(",uint256[{}]", inputs.len()) };
    let hash = Keccak256::digest(format!("verifyProof(uint256[2],uint256[2][2],uint256[2]{last})"));
    hash[..4].iter().copied().chain(argument_words(proof, inputs).into_iter().flatten()).collect()
}

/// Writes the arguments of `verifyProof` as text, in the layout of
/// `snarkjs zkey export soliditycalldata`.
pub fn arguments(proof: &Proof, inputs: &[Fr]) -> String {
    let quoted = |word| format!("{:?}", const_hex::encode_prefixed(word));
    let words: Vec<String> = argument_words(proof, inputs).into_iter().map(quoted).collect();
    let [a, b0, b1, c] = [0, 2, 4, 6].map(|at| words[at..at + 2].join(", "));
    let last =
        if inputs.is_empty() { String::new() } else { format!(",[{}]", words[8..].join(",")) };
    format!("[{a}],[[{b0}],[{b1}]],[{c}]{last}")
}

pub(crate) fn argument_words(proof: &Proof, inputs: &[Fr]) -> Vec<Word> {
    proof_words(proof).into_iter().chain(inputs.iter().copied().map(word)).collect()
}

/// Encodes a key as verifiers take it: alpha, −beta, −gamma, −delta and the input
/// points.
///
/// Negating these once saves negating a point of every proof.
pub fn key_words(key: &VerifyingKey) -> Result<Vec<Word>, UnsoundKey> {
    check_key(key)?;
    let mut words = g1(key.alpha_g1).to_vec();
    words.extend([key.beta_g2, key.gamma_g2, key.delta_g2].into_iter().flat_map(|p| g2(-p)));
    words.extend(key.gamma_abc_g1.iter().copied().flat_map(g1));
    Ok(words)
}

pub(crate) fn g1(point: G1Affine) -> [Word; 2] {
    let (x, y) = point.xy().unwrap_or_default();
    [x, y].map(word)
}

pub(crate) fn g2(point: G2Affine) -> [Word; 4] {
    let (x, y) = point.xy().unwrap_or_default();
    [x.c1, x.c0, y.c1, y.c0].map(word)
}
