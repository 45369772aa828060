//! Words and guesses, and the numbers that stand for them.

use std::fmt;
use std::str::FromStr;

/// The fewest letters in a word.
pub const SHORTEST: usize = 3;
/// The most letters in a word.
pub const LONGEST: usize = 16;
/// The number of wrong guesses that lose a game.
pub const LIVES: u8 = 6;

pub(super) const LETTER_BITS: usize = 5;
pub(super) const WORD_BITS: usize = LONGEST * LETTER_BITS;

/// Why some text is not a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BadWord {
    #[error("only the letters A to Z can be played")]
    Character,
    #[error("a word has {SHORTEST} to {LONGEST} letters")]
    Length,
}

/// A word, packed as five bits for each letter, the first lowest. A is 1, and 0 is past the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(u128);

impl Word {
    /// The word with this code, if there is one.
    pub fn from_code(code: u128) -> Option<Self> {
        let word = Self(code);
        let whole = code.unbounded_shr((LETTER_BITS * word.length()) as u32) == 0;
        (whole && word.length() >= SHORTEST && word.letters().all(|letter| letter <= 26))
            .then_some(word)
    }

    /// The number that stands for the word in circuits and contracts.
    pub fn code(self) -> u128 {
        self.0
    }

    /// The word's letters, from 1 for A.
    pub fn letters(self) -> impl Iterator<Item = u8> {
        (0..LONGEST)
            .map(move |at| (self.0 >> (LETTER_BITS * at)) as u8 & 31)
            .take_while(|&letter| letter != 0)
    }

    /// The number of letters in the word.
    pub fn length(self) -> usize {
        self.letters().count()
    }

    /// Answers `guess` with a bit for each position that it finds, the first lowest. The right word
    /// sets all 16.
    pub fn answer(self, guess: Guess) -> u16 {
        match guess {
            Guess::Letter(guessed) => (0..)
                .zip(self.letters())
                .map(|(at, letter)| u16::from(letter == guessed) << at)
                .sum(),
            Guess::Word(word) => u16::MAX * u16::from(word == self),
        }
    }
}

impl FromStr for Word {
    type Err = BadWord;

    fn from_str(text: &str) -> Result<Self, BadWord> {
        if !text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Err(BadWord::Character);
        }
        if !(SHORTEST..=LONGEST).contains(&text.len()) {
            return Err(BadWord::Length);
        }
        Ok(Self(
            text.bytes().rev().fold(0, |rest, byte| rest << LETTER_BITS | u128::from(byte & 31)),
        ))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letters().try_for_each(|letter| Guess::Letter(letter).fmt(out))
    }
}

/// What the guesser names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// One letter, from 1 for A to 26 for Z.
    Letter(u8),
    /// The whole word.
    Word(Word),
}

impl Guess {
    /// The guess with this code, if there is one.
    pub fn from_code(code: u128) -> Option<Self> {
        if (1..=26).contains(&code) {
            Some(Self::Letter(code as u8))
        } else {
            Word::from_code(code).map(Self::Word)
        }
    }

    /// The number that stands for the guess in circuits and contracts. No letter has the code of a
    /// word.
    pub fn code(self) -> u128 {
        match self {
            Self::Letter(letter) => letter.into(),
            Self::Word(word) => word.code(),
        }
    }
}

impl FromStr for Guess {
    type Err = BadWord;

    fn from_str(text: &str) -> Result<Self, BadWord> {
        match text.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Ok(Self::Letter(letter & 31)),
            _ => text.parse().map(Self::Word),
        }
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(letter) => write!(out, "{}", char::from(b'@' | letter & 31)),
            Self::Word(word) => word.fmt(out),
        }
    }
}
