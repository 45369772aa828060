//! What one seat knows of a match of hangman, and what it may choose.

use std::sync::Arc;

use fogbound_circuits::hangman::{Dictionary, Guess, Word};
use fogbound_core::game::Illegal;

use super::progress::Progress;
use super::spelling;

/// What a player decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The word to hide.
    Set(Word),
    /// What to try next.
    Guess(Guess),
    /// To answer a guess, which leaves nothing to decide.
    Answer,
}

/// All that one seat knows.
#[derive(Clone)]
pub struct View {
    /// Whether this seat sets the word in this leg.
    pub is_setter: bool,
    /// This leg's word, if this seat has set it.
    pub word: Option<Word>,
    /// What everybody knows.
    pub progress: Progress,
    /// The words that may be set.
    pub dictionary: Arc<Dictionary>,
}

impl View {
    /// Reads the choice that some text stands for: a word to set, or a guess. Accents are folded.
    pub fn read(&self, text: &str) -> Result<Choice, Illegal> {
        let choice = if self.is_setter {
            spelling::read(text).map(Choice::Set)
        } else {
            spelling::read(text).map(Choice::Guess)
        };
        self.allow(choice.map_err(|cause| Illegal(cause.to_string()))?)
    }

    /// Refuses a choice that is against the rules, or that could only cost a life.
    pub fn allow(&self, choice: Choice) -> Result<Choice, Illegal> {
        let leg = &self.progress.leg;
        let length = leg.length();
        Err(Illegal(match choice {
            Choice::Guess(_) if self.is_setter => "the other player guesses".to_owned(),
            Choice::Set(_) if !self.is_setter || self.word.is_some() => {
                "the word is not yours to set".to_owned()
            }
            Choice::Guess(guess) if leg.answers.iter().any(|answer| answer.0 == guess) => {
                format!("you already tried {guess}")
            }
            Choice::Guess(Guess::Word(word)) if word.length() != length => {
                format!("the word has {length} letters, not {}", word.length())
            }
            Choice::Set(word) | Choice::Guess(Guess::Word(word))
                if !self.dictionary.contains(word) =>
            {
                format!("{word} is not in the dictionary")
            }
            _ => return Ok(choice),
        }))
    }
}
