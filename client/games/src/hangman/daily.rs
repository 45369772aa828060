//! The daily word, and the result that a player shares.
//!
//! Anybody can work out the word of any day, so it is for practice alone. No terms can name it: a setter
//! makes it their choice, as they would any word.

use std::sync::LazyLock;

use fogbound_circuits::hangman::{LIVES, Word};
use rand::Rng;

use super::progress::Leg;
use crate::day::Day;
use crate::dice::Dice;

/// Everyday words of the English list that are fit for anybody to see, in the order of the alphabet. A
/// change to them changes the word of every day.
pub(super) static EVERYDAY: LazyLock<Vec<Word>> = LazyLock::new(|| {
    include_str!("everyday.txt")
        .lines()
        .map(|line| line.parse().expect("a test reads them"))
        .collect()
});

/// The word of this day. Each comes once in over five years.
pub fn daily_word(day: Day) -> Word {
    let mut words = EVERYDAY.clone();
    Dice::new("Fogbound hangman 1").shuffle(&mut words);
    words[(day.number() % words.len() as u64) as usize]
}

/// Draws an everyday word, for a setter who cannot think of one.
pub fn everyday_word(rng: &mut impl Rng) -> Word {
    EVERYDAY[rng.gen_range(0..EVERYDAY.len())]
}

/// What the match for a day's word is called.
pub fn daily_title(day: Day) -> String {
    format!("Daily word {day}")
}

/// Tells how a guesser fared, with a square for each guess. It names no letter and no position.
pub fn shared_result(title: &str, leg: &Leg) -> String {
    let verdict = match leg.lives() {
        _ if !leg.is_over() => "Gave up".to_owned(),
        0 => "Hanged".to_owned(),
        lives => format!("Found with {lives} of {LIVES} lives left"),
    };
    let square = |&(_, positions): &(_, u16)| if positions == 0 { '⬛' } else { '🟩' };
    let squares: String = leg.answers.iter().map(square).collect();
    format!("Fogbound hangman: {title}\n{verdict} {squares}").trim_end().to_owned()
}
