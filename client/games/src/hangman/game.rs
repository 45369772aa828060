//! Hangman's circuits and terms.

use alloy::primitives::Bytes;
use anyhow::Result;
use fogbound_circuits::Arkworks;
use fogbound_circuits::hangman::{Answer, LIVES, LONGEST, WordProof};
use fogbound_core::game::Circuit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verifier_gen::R1cs;
use verifier_gen::evm::word;

use super::list;

/// The game of hangman. A match's attachment is its [`WordList`](super::WordList).
pub struct Hangman;

/// One line about the game.
pub const ABOUT: &str = "Find a hidden word, which is proved to be in the dictionary";
/// The rules for a newcomer.
pub const HOW_TO_PLAY: &str = "\
One player hides a word from the dictionary, and the other sees only its length.
The guesser names a letter, or tries the whole word. A right letter appears wherever it stands, and a wrong guess costs one of six lives.
The guesser wins by finding the word, and the setter when the last life is lost. With two legs each sets a word, and fewer wrong guesses win.
Every answer is proved, so the word cannot change and cannot be nonsense.";
/// The number of seats in a match.
pub const SEATS: u8 = 2;
/// The most guesses in a leg: one for each letter of the longest word, and five wrong ones.
const MOST_GUESSES: u32 = LONGEST as u32 + LIVES as u32 - 1;
/// The most gas that one seat can need. The longest match has 21 answers and 21 guesses for each, and
/// a million and a half covers the rest. These prices are Amsterdam's, which are the dearest.
pub const MOST_GAS: u64 = 21 * (100_000 + 80_000) + 1_500_000;

/// The word proof.
pub const WORD: Circuit = Circuit {
    name: "word",
    r1cs: || R1cs::of(Arkworks(&WordProof::example())),
    verifier_code: include_str!("WordVerifier.hex"),
};

/// The answer proof.
pub const ANSWER: Circuit = Circuit {
    name: "answer",
    r1cs: || R1cs::of(Arkworks(&Answer::example())),
    verifier_code: include_str!("AnswerVerifier.hex"),
};

/// A side of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The setter hides the word.
    Setter,
    /// The guesser has six lives to find it.
    Guesser,
}

/// The error for a word list that is not the one in a match's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the match uses another word list: get the host's")]
pub struct OtherWordList;

/// How many words a match has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legs {
    /// The guesser wins by finding the one word.
    One = 1,
    /// Each player sets a word in turn, and the one with fewer wrong guesses wins.
    Two = 2,
}

/// The error for a stake on a match of one leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "hangman for a stake needs two legs: in one leg, a guesser who has a computer wins most games"
)]
pub struct OneLeg;

/// The bit of a config's last byte that holds the first setter's seat.
const SETTER_BIT: u8 = 1;
/// The bit of a config's last byte that asks for a second leg.
const TWO_LEGS_BIT: u8 = 2;

impl Legs {
    /// The legs of a match with this config.
    pub fn of(config: &[u8]) -> Self {
        if config.last().is_some_and(|last| last & TWO_LEGS_BIT != 0) {
            Self::Two
        } else {
            Self::One
        }
    }
}

/// The most moves of one seat in a match with this config: a word and its answers, and with two legs
/// as many guesses.
pub fn most_turns(config: &[u8]) -> u32 {
    1 + MOST_GUESSES * Legs::of(config) as u32
}

/// The seat that sets the first word of a match with this config.
pub(super) fn first_setter(config: &[u8]) -> u8 {
    config.last().map_or(0, |last| last & SETTER_BIT)
}

/// Makes the config of a match in which the host starts in this role, and `attachment` is the word list.
pub fn config(host: Role, legs: Legs, attachment: &Bytes) -> Result<Bytes> {
    let root = word(list::root(attachment)?);
    let setter = if host == Role::Setter { 0 } else { SETTER_BIT };
    let two_legs = if legs == Legs::Two { TWO_LEGS_BIT } else { 0 };
    Ok([&root[..], &[setter | two_legs]].concat().into())
}

/// Names the game and its terms in a few words, for a config that its Rules accept.
pub fn describe(config: &[u8]) -> String {
    let role = if first_setter(config) == 0 { "sets" } else { "guesses" };
    match Legs::of(config) {
        Legs::One => format!("hangman with one word, which the host {role},"),
        Legs::Two => format!("hangman with two words, of which the host {role} the first,"),
    }
}
