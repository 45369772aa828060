//! Moves as the Rules contract reads them.

use alloy::primitives::Bytes;
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use fogbound_circuits::hangman::Guess;
use verifier_gen::evm::{Word, word};

const CODE_BYTES: usize = 10;

/// The setter's first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordMove {
    /// The word proof.
    pub proof: [Word; 8],
    /// The commitment that hides the word.
    pub commitment: Fr,
    /// The number of letters in the word.
    pub length: u8,
}

/// Each later move of the setter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnswerMove {
    /// The answer proof.
    pub proof: [Word; 8],
    /// A bit for each position that the guess found.
    pub positions: u16,
    /// The word's code in the last answer, and zero before.
    pub shown: u128,
}

impl WordMove {
    /// The move's bytes.
    pub fn encode(&self) -> Bytes {
        [self.proof.as_flattened(), &word(self.commitment), &[self.length]].concat().into()
    }

    /// Reads a move that the Rules accepted.
    pub fn decode(data: &[u8]) -> Option<Self> {
        let ([proof @ .., commitment], &[length]) = data.as_chunks::<32>() else { return None };
        Some(Self {
            proof: proof.try_into().ok()?,
            commitment: Fr::from_be_bytes_mod_order(commitment),
            length,
        })
    }
}

impl AnswerMove {
    /// The move's bytes.
    pub fn encode(&self) -> Bytes {
        [self.proof.as_flattened(), &self.positions.to_be_bytes(), &guess_move(self.shown)]
            .concat()
            .into()
    }

    /// Reads a move that the Rules accepted.
    pub fn decode(data: &[u8]) -> Option<Self> {
        let (proof, rest) = data.as_chunks::<32>();
        let (positions, shown) = rest.split_first_chunk()?;
        Some(Self {
            proof: proof.try_into().ok()?,
            positions: u16::from_be_bytes(*positions),
            shown: code(shown)?,
        })
    }
}

/// The move that guesses the letter or word with this code.
pub fn guess_move(code: u128) -> Bytes {
    Bytes::copy_from_slice(&code.to_be_bytes()[size_of::<u128>() - CODE_BYTES..])
}

pub(super) fn decode_guess(data: &[u8]) -> Option<Guess> {
    Guess::from_code(code(data)?)
}

fn code(bytes: &[u8]) -> Option<u128> {
    (bytes.len() == CODE_BYTES)
        .then(|| bytes.iter().fold(0, |high, &byte| high << 8 | u128::from(byte)))
}
