//! Where choices come from: a person's lines, or a bot.

use fogbound::game::{Bot, Illegal, Lines, Reply};
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha20Rng;

use crate::circuit::{Code, codes, score};
use crate::{Bulls, View};

/// The game in text.
#[derive(Default)]
pub struct Console;

fn digits(code: Code) -> String {
    code.map(|digit| digit.to_string()).concat()
}

fn scored(guess: &(Code, Option<[u8; 2]>)) -> Option<String> {
    guess.1.map(|[bulls, cows]| format!("{}: bulls {bulls}, cows {cows}", digits(guess.0)))
}

impl Lines<Bulls> for Console {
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
        let code = codes().find(|&code| digits(code) == line);
        code.map(Reply::Chosen).ok_or(Illegal("type four different digits, such as 4071".into()))
    }
}

/// Picks any code that fits the scores so far.
pub struct Sleuth(ChaCha20Rng);

impl Bot<Bulls> for Sleuth {
    fn new(rng: ChaCha20Rng) -> Self {
        Self(rng)
    }

    fn choose(&mut self, view: &View) -> Code {
        let own = &view.guesses[view.seat];
        let fits = |&code: &Code| own.iter().all(|&(guess, got)| got == Some(score(code, guess)));
        codes().filter(fits).choose(&mut self.0).expect("proved scores fit the true code")
    }
}
