//! What everybody knows of a match of hangman.

use anyhow::{Context, Result};
use fogbound_circuits::Fr;
use fogbound_circuits::hangman::{Guess, LIVES, Word};
use fogbound_core::arena::Played;

use super::game::Legs;
use super::moves::{AnswerMove, WordMove, decode_guess};

/// All that is public about a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How many legs the match has.
    pub legs: Legs,
    /// The first leg, once the second has begun.
    pub first: Option<Leg>,
    /// The leg that is being played, or that ended the match.
    pub leg: Leg,
}

impl Progress {
    /// A match before its first round.
    pub fn new(legs: Legs) -> Self {
        Self { legs, first: None, leg: Leg::default() }
    }

    /// A match after these rounds.
    pub fn after(legs: Legs, played: &[Played]) -> Result<Self> {
        let mut progress = Self::new(legs);
        played.iter().try_for_each(|round| progress.observe(round))?;
        Ok(progress)
    }

    /// Takes in a finished round.
    pub fn observe(&mut self, played: &Played) -> Result<()> {
        self.leg.observe(played)?;
        if self.leg.is_over() && self.legs == Legs::Two && self.first.is_none() {
            let second = Leg { mark: Some(self.leg.misses().count()), ..Leg::default() };
            self.first = Some(std::mem::replace(&mut self.leg, second));
        }
        Ok(())
    }

    /// The number of the leg that is being played, from 1.
    pub fn number(&self) -> u8 {
        1 + u8::from(self.first.is_some())
    }
}

/// All that is public about one word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Leg {
    /// The setter's seat, and the word's length, once the word is set.
    pub set: Option<(u8, usize)>,
    /// What hides the word, once it is set.
    pub commitment: Option<Fr>,
    /// Each answered guess, with a bit for each position that it found.
    pub answers: Vec<(Guess, u16)>,
    /// The guess that awaits its answer.
    pub pending: Option<Guess>,
    /// The word, once the last answer has shown it.
    pub shown: Option<Word>,
    /// The word, if the match ended before the leg did and its setter has shown it since.
    pub revealed: Option<Word>,
    /// In a second leg, the number of wrong guesses in the first.
    pub mark: Option<usize>,
}

impl Leg {
    /// Takes in a finished round.
    fn observe(&mut self, played: &Played) -> Result<()> {
        let [made] = &played.moves[..] else { return Ok(()) };
        let malformed = "a move is malformed";
        match (self.set, self.pending.take()) {
            (None, _) => {
                let word = WordMove::decode(&made.data).context(malformed)?;
                self.set = Some((made.seat, word.length.into()));
                self.commitment = Some(word.commitment);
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

    /// The word, once everybody knows it.
    pub fn word(&self) -> Option<Word> {
        self.shown.or(self.revealed)
    }

    /// The word's length, or zero before it is set.
    pub fn length(&self) -> usize {
        self.set.map_or(0, |(_, length)| length)
    }

    /// The guesses that found nothing.
    pub fn misses(&self) -> impl Iterator<Item = Guess> {
        self.answers.iter().filter(|(_, positions)| *positions == 0).map(|(guess, _)| *guess)
    }

    /// The number of wrong guesses that are left, counting the one that ends the leg. A second
    /// guesser has lost with one more than the first made.
    pub fn lives(&self) -> usize {
        let all = usize::from(LIVES);
        let allowed = self.mark.map_or(all, |mark| all.min(mark + 1));
        allowed.saturating_sub(self.misses().count())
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

    /// Whether these answers have ended the leg.
    pub fn is_over(&self) -> bool {
        self.set.is_some() && (self.lives() == 0 || self.found().iter().all(Option::is_some))
    }

    /// Whether `word` agrees with all that is known.
    pub fn allows(&self, word: Word) -> bool {
        word.length() == self.length()
            && self.answers.iter().all(|&(guess, positions)| word.answer(guess) == positions)
    }
}
