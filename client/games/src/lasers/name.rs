//! What a person, a link and the saved progress call a puzzle.

use std::fmt;

use super::generator::{daily_title, generated_title};
use super::grade::Grade;
use super::level::Level;
use super::text::TextError;
use crate::day::{Day, NotADay};

/// A puzzle, by the shortest text from which it can be had again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PuzzleName {
    /// One of the game's own, by its number from 1 to [`Level::CAMPAIGN`]: `12`.
    Campaign(usize),
    /// The puzzle of a day: `2027-03-01`.
    Daily(Day),
    /// The puzzle of a grade and a seed: `hard-7`.
    Generated(Grade, u64),
    /// Any other puzzle, by [its text](Level::to_text).
    Custom(Box<Level>),
}

/// Why some text names no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum NameError {
    #[error(
        "a puzzle is a number, daily, a date, a grade and a seed such as hard-7, or a puzzle's text"
    )]
    Unknown,
    #[error("the game's own puzzles are numbered 1 to {}", Level::CAMPAIGN)]
    NoSuchNumber,
    #[error(transparent)]
    Date(NotADay),
    #[error("that day's puzzle is not out yet: in UTC, today is {0}")]
    NotOutYet(Day),
    #[error(transparent)]
    Text(TextError),
}

impl PuzzleName {
    /// Reads a name as it is displayed, or `daily` for the puzzle of `today`.
    pub fn read(text: &str, today: Day) -> Result<Self, NameError> {
        let word = text.trim();
        let (head, tail) = word.split_once('-').unwrap_or((word, ""));
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        if word.eq_ignore_ascii_case("daily") {
            return Ok(Self::Daily(today));
        }
        if let Ok(number) = word.parse() {
            let is_there = (1..=Level::CAMPAIGN).contains(&number);
            return is_there.then_some(Self::Campaign(number)).ok_or(NameError::NoSuchNumber);
        }
        if let (Some(grade), Ok(seed)) = (Grade::named(head), tail.parse()) {
            return Ok(Self::Generated(grade, seed));
        }
        if word.split('-').count() == 3 && word.split('-').all(is_digits) {
            let day = word.parse().map_err(NameError::Date)?;
            return (day <= today).then_some(Self::Daily(day)).ok_or(NameError::NotOutYet(today));
        }
        match Level::from_text(text) {
            Ok(level) => Ok(Self::Custom(Box::new(level))),
            Err(TextError::Missing) => Err(NameError::Unknown),
            Err(error) => Err(NameError::Text(error)),
        }
    }

    /// The puzzle. One from a seed or a date is generated, which can take a second.
    ///
    /// # Panics
    ///
    /// If the campaign has no puzzle of that number.
    pub fn level(&self) -> Level {
        match self {
            Self::Campaign(number) => Level::of_campaign(*number),
            Self::Daily(day) => Level::daily(*day),
            Self::Generated(grade, seed) => Level::generated(*grade, *seed),
            Self::Custom(level) => Level::clone(level),
        }
    }

    /// The puzzle's title, for which nothing is generated.
    pub fn title(&self) -> String {
        match self {
            Self::Daily(day) => daily_title(*day),
            Self::Generated(grade, seed) => generated_title(*grade, *seed),
            Self::Campaign(_) | Self::Custom(_) => self.level().title,
        }
    }

    /// The puzzle before this one in its series, if there is one.
    pub fn previous(&self) -> Option<Self> {
        match *self {
            Self::Campaign(1) | Self::Custom(_) => None,
            Self::Campaign(number) => Some(Self::Campaign(number - 1)),
            Self::Daily(day) => day.previous().map(Self::Daily),
            Self::Generated(grade, seed) => Some(Self::Generated(grade, seed.checked_sub(1)?)),
        }
    }

    /// The puzzle after this one in its series, if there is one by `today`.
    pub fn following(&self, today: Day) -> Option<Self> {
        match *self {
            Self::Campaign(Level::CAMPAIGN) | Self::Custom(_) => None,
            Self::Campaign(number) => Some(Self::Campaign(number + 1)),
            Self::Daily(day) => (day < today).then(|| Self::Daily(day.next())),
            Self::Generated(grade, seed) => Some(Self::Generated(grade, seed.checked_add(1)?)),
        }
    }
}

impl fmt::Display for PuzzleName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Campaign(number) => write!(out, "{number}"),
            Self::Daily(day) => write!(out, "{day}"),
            Self::Generated(grade, seed) => write!(out, "{grade}-{seed}"),
            Self::Custom(level) => out.write_str(&level.to_text()),
        }
    }
}
