//! The answer proof.
//!
//! *This guess finds exactly these positions in the word that my commitment hides. If the game is
//! over, that word is this one.*
//!
//! A public input costs 6,350 gas, so there are two: the commitment, and this claim, lowest bits first.
//!
//! | Bits | Value |
//! |---|---|
//! | 80 | The guess |
//! | 16 | The positions |
//! | 1 | Whether the game is over, which the Rules contract works out from the positions |
//! | 80 | The word if it is, or else zero |
//! | 76 | A hash of the match, round and seat |
//!
//! That hash is short, but a proof is of no use without its commitment, and only somebody who knows
//! the word can bring that into another match.

use ark_bn254::Fr;
use ark_ff::Field;

use super::secret::{Secret, WordWires};
use super::word::{Guess, LONGEST, WORD_BITS};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{bit, is_zero, pack, private_bits};

/// The number of bits in [`Answer::tag`].
pub const TAG_BITS: usize = 76;

/// The statement of the answer proof: the setter's true answer to one guess, with the secret word.
#[derive(Clone)]
pub struct Answer {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The setter's word and its salt.
    pub secret: Secret,
    /// The guess that is being answered.
    pub guess: Guess,
    /// Whether the game is over, so that the answer shows the word.
    pub is_last: bool,
}

impl Answer {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        Self { tag: 0, secret: Secret::example(), guess: Guess::Letter(1), is_last: false }
    }
}

impl Statement for Answer {
    fn build(&self, cs: &mut Builder<'_>) {
        let code = cs.private("the word", self.secret.word.code().into());
        let word = WordWires::of(cs, code);
        let commitment = word.commitment(cs, self.secret.salt);
        cs.output("the word is the one committed to", &commitment);

        // The Rules allow only a letter or a word, so a guess never equals a blank.
        let guess = pack(&private_bits(cs, "the guess", self.guess.code().into(), WORD_BITS));
        let found = |letter| {
            is_zero(cs, "a position is found when it holds the letter", &(letter - &guess))
        };
        let found: Vec<_> = word.letters.iter().map(found).collect();
        let solved = is_zero(cs, "the word is found when it is the guess", &(&word.code - &guess));
        let positions = pack(&found) + solved * u16::MAX;

        let is_last = bit(cs, "the game is over or not", self.is_last.into());
        let shown = cs.product("the last answer shows the word", &is_last, &word.code);
        let tag = pack(&private_bits(cs, "the tag", self.tag.into(), TAG_BITS));
        let fields = [(shown, WORD_BITS), (is_last, 1), (positions, LONGEST), (guess, WORD_BITS)];
        let claim = fields
            .into_iter()
            .fold(tag, |high, (field, bits)| high * Fr::from(2).pow([bits as u64]) + field);
        cs.output("the claim is true", &claim);
    }
}
