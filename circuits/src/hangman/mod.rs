//! Hangman: the plain rules, the word proof and the answer proof.

mod answer;
mod dictionary;
mod secret;
mod word;

pub use answer::{Answer, TAG_BITS};
pub use dictionary::{Dictionary, MOST_WORDS, Opening};
pub use secret::{Secret, WordProof};
pub use word::{BadWord, Guess, LIVES, LONGEST, SHORTEST, Word};
