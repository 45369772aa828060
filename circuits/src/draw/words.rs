//! Numbers and hashes in the form that the EVM gives them.

use ark_ff::{BigInteger, PrimeField};
use sha3::{Digest, Keccak256};

/// A word of the EVM, with its most significant byte first.
pub(super) type Word = [u8; 32];

/// Hashes the parts, joined.
pub(super) fn keccak(parts: &[&[u8]]) -> Word {
    Keccak256::digest(parts.concat()).into()
}

/// The word of a plain number.
pub(super) fn number_word(number: u64) -> Word {
    let mut word = Word::default();
    word[24..].copy_from_slice(&number.to_be_bytes());
    word
}

/// The words of these field elements, joined.
pub(super) fn field_words(elements: &[impl PrimeField]) -> Vec<u8> {
    elements.iter().flat_map(|element| element.into_bigint().to_bytes_be()).collect()
}
