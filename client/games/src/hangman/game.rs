//! Hangman's circuits and terms.

use alloy::primitives::Bytes;
use anyhow::Result;
use fogbound_circuits::Arkworks;
use fogbound_circuits::hangman::{Answer, WordProof};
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
/// The number of seats in a match.
pub const SEATS: u8 = 2;
/// The most gas that one seat can need. The longest game has 21 answers, and a million covers the rest.
pub const MOST_GAS: u64 = 21 * 260_000 + 1_000_000;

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

/// Makes the config of a match in which the host has this role, and `attachment` is the word list.
pub fn config(host: Role, attachment: &Bytes) -> Result<Bytes> {
    let root = word(list::root(attachment)?);
    let setter = u8::from(host == Role::Guesser);
    Ok([&root[..], &[setter]].concat().into())
}

/// Names the game and its terms in a few words, for a config that its Rules accept.
pub fn describe(config: &[u8]) -> String {
    let role = if config.last() == Some(&0) { "sets" } else { "guesses" };
    format!("hangman in which the host {role} the word,")
}
