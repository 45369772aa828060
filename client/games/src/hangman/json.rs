//! Hangman as programs see it. The doc comments here are the descriptions in its JSON Schemas.

use std::fmt::Display;

use fogbound_circuits::hangman::{Guess, LONGEST};
use fogbound_core::game::{Illegal, Programmable};
use fogbound_core::text::quoted;
use rand::RngCore;
use rand::seq::{IteratorRandom, SliceRandom};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::game::{Hangman, Role};
use super::view::{Choice, View};

/// How many random words a question to the setter lists.
const WORDS_TO_SET: usize = 8;
/// How many random whole words a question to the guesser lists.
const WORDS_TO_GUESS: usize = 4;

/// All that one seat knows of a game of hangman. Its letters and words are in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct HangmanView {
    /// This seat's side.
    pub role: Role,
    /// The number of letters in the word. It is null until the word is set.
    pub length: Option<usize>,
    /// The word with "_" for each letter that no guess has found, such as "_pp__". It is empty until
    /// the word is set.
    pub pattern: String,
    /// The word itself. The setter has it once it is set, and the guesser after the last answer.
    pub word: Option<String>,
    /// Whether the last answer has shown the word to both players.
    pub is_word_shown: bool,
    /// The guesser's lives, from 6. Each wrong guess costs one, and the setter wins when none is left.
    pub lives: usize,
    /// The guesses that have been answered, in order.
    pub guesses: Vec<AnsweredGuess>,
    /// The letters and words among them that were wrong.
    pub misses: Vec<String>,
    /// The guess that awaits its answer, if there is one.
    pub pending: Option<String>,
    /// The number of words in the match's word list.
    pub dictionary_size: usize,
}

/// A guess with its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct AnsweredGuess {
    /// The letter or the whole word that was tried.
    pub guess: String,
    /// The places in the word that it found, counted from 0. A wrong guess has none.
    pub positions: Vec<usize>,
}

/// A choice in hangman, in either case. The setter makes only one, since answers need no choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum HangmanChoice {
    /// Hides a word of 3 to 16 letters from the match's word list. A question lists only a few.
    Set(String),
    /// Tries a letter, or a whole word of the right length from the match's word list. Nothing may be
    /// tried twice. A question lists every untried letter, and then a few random words.
    Guess(String),
}

impl Programmable for Hangman {
    type JsonView = HangmanView;
    type JsonChoice = HangmanChoice;

    fn json_view(view: &View) -> HangmanView {
        let progress = &view.progress;
        let answered = |&(guess, found): &(Guess, u16)| AnsweredGuess {
            guess: lower_case(guess),
            positions: (0..progress.length().min(LONGEST))
                .filter(|at| found >> at & 1 == 1)
                .collect(),
        };
        HangmanView {
            role: if view.is_setter { Role::Setter } else { Role::Guesser },
            length: progress.set.map(|(_, length)| length),
            pattern: lower_case(progress.pattern()),
            word: progress.shown.or(view.word).map(lower_case),
            is_word_shown: progress.shown.is_some(),
            lives: progress.lives(),
            guesses: progress.answers.iter().map(answered).collect(),
            misses: progress.misses().map(lower_case).collect(),
            pending: progress.pending.map(lower_case),
            dictionary_size: view.dictionary.words().len(),
        }
    }

    fn choices(view: &View, rng: &mut dyn RngCore) -> Vec<HangmanChoice> {
        let words = view.dictionary.words();
        if view.is_setter {
            let sample = words.choose_multiple(rng, WORDS_TO_SET);
            return sample.map(|word| HangmanChoice::Set(lower_case(word))).collect();
        }
        let is_untried =
            |guess: &Guess| view.progress.answers.iter().all(|(tried, _)| tried != guess);
        let letters = (1..=26).map(Guess::Letter).filter(is_untried);
        let fitting = words.iter().filter(|word| word.length() == view.progress.length());
        let sample = fitting
            .copied()
            .map(Guess::Word)
            .filter(is_untried)
            .choose_multiple(rng, WORDS_TO_GUESS);
        letters.chain(sample).map(|guess| HangmanChoice::Guess(lower_case(guess))).collect()
    }

    fn read_choice(view: &View, choice: HangmanChoice) -> Result<Choice, Illegal> {
        let (text, parsed) = match &choice {
            HangmanChoice::Set(text) => (text, text.parse().map(Choice::Set)),
            HangmanChoice::Guess(text) => (text, text.parse().map(Choice::Guess)),
        };
        view.allow(
            parsed
                .map_err(|cause| Illegal(format!("{} cannot be played: {cause}", quoted(text))))?,
        )
    }
}

fn lower_case(text: impl Display) -> String {
    text.to_string().to_ascii_lowercase()
}
