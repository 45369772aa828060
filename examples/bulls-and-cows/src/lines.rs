//! The game in lines of text.

use fogbound::game::{Illegal, Lines, Reply};

use crate::circuit::{Code, codes};
use crate::game::Bulls;
use crate::view::View;

/// Tells the game in text, and reads four digits.
#[derive(Default)]
pub struct BullsLines;

/// Writes a code, such as `4071`.
pub fn digits(code: Code) -> String {
    code.map(|digit| digit.to_string()).concat()
}

/// Reads what [`digits`] writes.
pub fn read_code(text: &str) -> Result<Code, Illegal> {
    let code = codes().find(|&code| digits(code) == text);
    code.ok_or(Illegal("type four different digits, such as 4071".into()))
}

fn scored(guess: &(Code, Option<[u8; 2]>)) -> Option<String> {
    guess.1.map(|[bulls, cows]| format!("{}: bulls {bulls}, cows {cows}", digits(guess.0)))
}

impl Lines<Bulls> for BullsLines {
    fn story(views: &[&View], names: &[String]) -> Vec<String> {
        let story = |view: &&View| {
            let turns = view.guesses[0].iter().zip(&view.guesses[1]);
            let guesses = turns.flat_map(|(first, second)| names.iter().zip([first, second]));
            guesses
                .filter_map(|(name, it)| Some(format!("{name} guessed {}.", scored(it)?)))
                .collect()
        };
        views.iter().map(story).max_by_key(Vec::len).unwrap_or_default()
    }

    fn picture(view: &View) -> String {
        let guesses: Vec<String> = view.guesses[view.seat].iter().filter_map(scored).collect();
        format!("Your code: {}\n{}", view.code.map_or("none".into(), digits), guesses.join("\n"))
    }

    fn prompt(&self, view: &View) -> String {
        format!("Your {}, of four different digits:", view.code.map_or("code", |_| "guess"))
    }

    fn read(&mut self, _: &View, line: &str) -> Result<Reply<Code>, Illegal> {
        read_code(line).map(Reply::Chosen)
    }
}
