//! What is known of a game of hangman.

use std::sync::Arc;

use anyhow::{Context, Result};
use fogbound_circuits::hangman::{Dictionary, Guess, LIVES, Word};
use fogbound_core::arena::Played;
use fogbound_core::game::Illegal;

use super::moves::{AnswerMove, WordMove, decode_guess};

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

/// All that is public.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The setter's seat, and the word's length, once the word is set.
    pub set: Option<(u8, usize)>,
    /// Each answered guess, with a bit for each position that it found.
    pub answers: Vec<(Guess, u16)>,
    /// The guess that awaits its answer.
    pub pending: Option<Guess>,
    /// The word, once the last answer has shown it.
    pub shown: Option<Word>,
}

impl Progress {
    /// Takes in a finished round.
    pub fn observe(&mut self, played: &Played) -> Result<()> {
        let [made] = &played.moves[..] else { return Ok(()) };
        let malformed = "a move is malformed";
        match (self.set, self.pending.take()) {
            (None, _) => {
                let length = WordMove::decode(&made.data).context(malformed)?.length;
                self.set = Some((made.seat, length.into()));
            }
            (Some(_), None) => self.pending = Some(decode_guess(&made.data).context(malformed)?),
            (Some(_), Some(guess)) => {
                let answer = AnswerMove::decode(&made.data).context(malformed)?;
                self.answers.push((guess, answer.positions));
                self.shown = Word::from_code(answer.shown);
            }
        }
        Ok(())
    }

    /// The word's length, or zero before it is set.
    pub fn length(&self) -> usize {
        self.set.map_or(0, |(_, length)| length)
    }

    /// The guesses that found nothing.
    pub fn misses(&self) -> impl Iterator<Item = Guess> {
        self.answers.iter().filter(|(_, positions)| *positions == 0).map(|(guess, _)| *guess)
    }

    /// The number of wrong guesses that are left, counting the one that loses.
    pub fn lives(&self) -> usize {
        usize::from(LIVES).saturating_sub(self.misses().count())
    }

    /// Each position's letter, if a guess has found it.
    pub fn found(&self) -> Vec<Option<char>> {
        let letter = |at: usize| {
            let (guess, _) = self
                .answers
                .iter()
                .find(|(_, positions)| positions.unbounded_shr(at as u32) & 1 == 1)?;
            guess.to_string().chars().cycle().nth(at)
        };
        (0..self.length()).map(letter).collect()
    }

    /// The word with a blank for each letter that is not found, such as `_O_`.
    pub fn pattern(&self) -> String {
        self.found().into_iter().map(|letter| letter.unwrap_or('_')).collect()
    }

    /// Whether these answers have decided the game.
    pub fn is_over(&self) -> bool {
        self.lives() == 0 || self.found().iter().all(Option::is_some)
    }

    /// Whether `word` agrees with all that is known.
    pub fn allows(&self, word: Word) -> bool {
        word.length() == self.length()
            && self.answers.iter().all(|&(guess, positions)| word.answer(guess) == positions)
    }
}

/// All that one seat knows.
#[derive(Clone)]
pub struct View {
    /// Whether this seat sets the word.
    pub is_setter: bool,
    /// The word, if this seat has set it.
    pub word: Option<Word>,
    /// What everybody knows.
    pub progress: Progress,
    /// The words that may be set.
    pub dictionary: Arc<Dictionary>,
}

impl View {
    /// Reads the choice that some text stands for: a word to set, or a guess.
    pub fn read(&self, text: &str) -> Result<Choice, Illegal> {
        let choice = if self.is_setter {
            text.parse().map(Choice::Set)
        } else {
            text.parse().map(Choice::Guess)
        };
        self.allow(choice.map_err(|cause| Illegal(cause.to_string()))?)
    }

    /// Refuses a choice that is against the rules, or that could only cost a life.
    pub fn allow(&self, choice: Choice) -> Result<Choice, Illegal> {
        let progress = &self.progress;
        let length = self.progress.length();
        Err(Illegal(match choice {
            Choice::Guess(_) if self.is_setter => "the other player guesses".to_owned(),
            Choice::Set(_) if !self.is_setter || self.word.is_some() => {
                "the word is not yours to set".to_owned()
            }
            Choice::Guess(guess) if progress.answers.iter().any(|answer| answer.0 == guess) => {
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
