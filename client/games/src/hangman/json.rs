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
use super::progress::{Leg, Progress};
use super::spelling;
use super::view::{Choice, View};

/// How many random words a question to the setter lists.
const WORDS_TO_SET: usize = 8;
/// How many random whole words a question to the guesser lists.
const WORDS_TO_GUESS: usize = 4;

/// All that one seat knows of a match of hangman. Its letters and words are in lower case. The role,
/// the word and the guesses are those of the leg that is being played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct HangmanView {
    /// This seat's side in this leg.
    pub role: Role,
    /// The number of words in the match's word list.
    pub dictionary_size: usize,
    /// The rest, which stands beside these fields.
    #[serde(flatten)]
    pub position: HangmanPosition,
}

/// How a match of hangman stands. This is what a spectator gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct HangmanPosition {
    /// The number of letters in the word. It is null until the word is set.
    pub length: Option<usize>,
    /// The word with "_" for each letter that no guess has found, such as "_pp__". It is empty until
    /// the word is set.
    pub pattern: String,
    /// The word itself. The setter has it once it is set, and others after the last answer, or
    /// when the setter shows it after a match that ended early.
    pub word: Option<String>,
    /// Whether the last answer has shown the word to both players.
    pub is_word_shown: bool,
    /// The guesser's lives. Each wrong guess costs one, and the leg ends when none is left. A guesser starts
    /// with 6, but in a second leg with no more than one above the first leg's wrong guesses.
    pub lives: usize,
    /// The guesses that have been answered, in order.
    pub guesses: Vec<AnsweredGuess>,
    /// The letters and words among them that were wrong.
    pub misses: Vec<String>,
    /// The guess that awaits its answer, if there is one.
    pub pending: Option<String>,
    /// The number of legs in the match, 1 or 2. With two the roles are swapped after the first, fewer wrong
    /// guesses win, and as many are a draw.
    pub legs: u8,
    /// The leg that is being played, from 1.
    pub leg: u8,
    /// The first leg, once the second has begun. It is null until then.
    pub first_leg: Option<FinishedLeg>,
}

/// A leg that is over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct FinishedLeg {
    /// The word that its last answer showed.
    pub word: String,
    /// Its guesses, in order.
    pub guesses: Vec<AnsweredGuess>,
    /// The letters and words among them that were wrong. A guesser who was hanged has six.
    pub misses: Vec<String>,
}

/// A guess with its answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct AnsweredGuess {
    /// The letter or the whole word that was tried.
    pub guess: String,
    /// The places in the word that it found, counted from 0. A wrong guess has none.
    pub positions: Vec<usize>,
}

/// A choice in hangman, in either case and with or without accents. A setter makes only one in a leg, since answers need no choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum HangmanChoice {
    /// Hides a word of 3 to 16 letters from the match's word list. A question lists only a few.
    Set(String),
    /// Tries a letter, or a whole word of the right length from the match's word list. Nothing may be
    /// tried twice. A question lists every untried letter, and then a few random words.
    Guess(String),
}

impl HangmanPosition {
    /// The position as it is public.
    pub fn of(progress: &Progress) -> Self {
        let leg = &progress.leg;
        let finished = |first: &Leg| FinishedLeg {
            word: first.shown.map(lower_case).unwrap_or_default(),
            guesses: guesses(first),
            misses: first.misses().map(lower_case).collect(),
        };
        Self {
            length: leg.set.map(|(_, length)| length),
            pattern: lower_case(leg.pattern()),
            word: leg.word().map(lower_case),
            is_word_shown: leg.shown.is_some(),
            lives: leg.lives(),
            guesses: guesses(leg),
            misses: leg.misses().map(lower_case).collect(),
            pending: leg.pending.map(lower_case),
            legs: progress.legs as u8,
            leg: progress.number(),
            first_leg: progress.first.as_ref().map(finished),
        }
    }
}

impl Programmable for Hangman {
    type JsonView = HangmanView;
    type JsonChoice = HangmanChoice;

    fn json_view(view: &View) -> HangmanView {
        let mut position = HangmanPosition::of(&view.progress);
        position.word = position.word.or(view.word.map(lower_case));
        HangmanView {
            role: if view.is_setter { Role::Setter } else { Role::Guesser },
            dictionary_size: view.dictionary.words().len(),
            position,
        }
    }

    fn choices(view: &View, rng: &mut dyn RngCore) -> Vec<HangmanChoice> {
        let words = view.dictionary.words();
        if view.is_setter {
            let sample = words.choose_multiple(rng, WORDS_TO_SET);
            return sample.map(|word| HangmanChoice::Set(lower_case(word))).collect();
        }
        let leg = &view.progress.leg;
        let is_untried = |guess: &Guess| leg.answers.iter().all(|(tried, _)| tried != guess);
        let letters = (1..=26).map(Guess::Letter).filter(is_untried);
        let fitting = words.iter().filter(|word| word.length() == leg.length());
        let sample = fitting
            .copied()
            .map(Guess::Word)
            .filter(is_untried)
            .choose_multiple(rng, WORDS_TO_GUESS);
        letters.chain(sample).map(|guess| HangmanChoice::Guess(lower_case(guess))).collect()
    }

    fn read_choice(view: &View, choice: HangmanChoice) -> Result<Choice, Illegal> {
        let (text, parsed) = match &choice {
            HangmanChoice::Set(text) => (text, spelling::read(text).map(Choice::Set)),
            HangmanChoice::Guess(text) => (text, spelling::read(text).map(Choice::Guess)),
        };
        view.allow(
            parsed
                .map_err(|cause| Illegal(format!("{} cannot be played: {cause}", quoted(text))))?,
        )
    }
}

fn guesses(leg: &Leg) -> Vec<AnsweredGuess> {
    let answered = |&(guess, found): &(Guess, u16)| AnsweredGuess {
        guess: lower_case(guess),
        positions: (0..leg.length().min(LONGEST)).filter(|at| found >> at & 1 == 1).collect(),
    };
    leg.answers.iter().map(answered).collect()
}

fn lower_case(text: impl Display) -> String {
    text.to_string().to_ascii_lowercase()
}
