//! The word proof.
//!
//! *My commitment hides a word of this length, from the dictionary with this root.*

use ark_bn254::Fr;

use super::dictionary::Opening;
use super::word::{LETTER_BITS, WORD_BITS, Word};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{enforce_nonzero, is_zero, pack, unpack};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;

const COMMITMENT: Domain = Domain::new("fogbound.hangman.word");

/// The setter's word, with the salt that hides it.
#[derive(Clone, Copy)]
pub struct Secret {
    /// The word to be guessed.
    pub word: Word,
    /// A fresh random field element.
    pub salt: Fr,
}

impl Secret {
    /// Returns a secret from which to take a circuit's shape.
    pub fn example() -> Self {
        Self { word: "fog".parse().expect("it is a word"), salt: Fr::default() }
    }

    /// The commitment to the word, which is one hash of all of it. A hash for each letter would
    /// show which letters repeat.
    pub fn commitment(&self) -> Fr {
        COMMITMENT.hash(self.word.code().into(), self.salt)
    }
}

/// A word in a circuit.
pub(super) struct WordWires {
    pub code: Wire,
    /// The word's 16 letters, with zeros past its end.
    pub letters: Vec<Wire>,
}

impl WordWires {
    pub fn of(cs: &mut Builder<'_>, code: Wire) -> Self {
        let bits = unpack(cs, "a word is 16 letters of 5 bits", &code, WORD_BITS);
        Self { code, letters: bits.chunks(LETTER_BITS).map(pack).collect() }
    }

    pub fn commitment(&self, cs: &mut Builder<'_>, salt: Fr) -> Wire {
        let salt = cs.private("the salt", salt);
        COMMITMENT.hash_wires(cs, &self.code, &salt)
    }
}

/// The statement of the word proof: a committed word is in the dictionary. Its inputs are the
/// challenge, root, commitment and length.
#[derive(Clone)]
pub struct WordProof {
    /// The hash that binds the proof to its match and seat.
    pub challenge: Fr,
    /// The salt of the commitment.
    pub salt: Fr,
    /// The Merkle path that names the word, and shows that the dictionary has it.
    pub opening: Opening,
}

impl WordProof {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let leaf = [Secret::example().word.code(), 0, 0];
        Self {
            challenge: Fr::default(),
            salt: Fr::default(),
            opening: Opening { leaf, ..Opening::default() },
        }
    }
}

impl Statement for WordProof {
    fn build(&self, cs: &mut Builder<'_>) {
        cs.input(self.challenge);
        let (code, root) = self.opening.build(cs);
        cs.output("the word is in the dictionary", &root);
        enforce_nonzero(cs, "an empty slot is no word", &code);

        let word = WordWires::of(cs, code);
        let commitment = word.commitment(cs, self.salt);
        cs.output("the commitment hides the word", &commitment);
        let used = word
            .letters
            .iter()
            .map(|letter| is_zero(cs, "a word ends at its first blank", letter).not());
        let length: Wire = used.sum();
        cs.output("the length is the word's", &length);
    }
}
