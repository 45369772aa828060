//! The game as programs see it. The doc comments here are the descriptions in its JSON Schemas.

use fogbound::game::{Illegal, Programmable};
use rand::RngCore;
use rand::seq::IteratorRandom;
use schemars::JsonSchema;
use serde::Serialize;

use crate::circuit::{Code, codes};
use crate::game::Bulls;
use crate::lines::{digits, read_code};
use crate::view::View;

/// How many of the 5,040 codes a question lists.
const CODES_LISTED: usize = 8;

/// All that one seat knows. Its first choice is its code, and each later one is a guess.
#[derive(Serialize, JsonSchema)]
pub struct BullsView {
    /// This seat's four digits, such as "4071", once they are hidden.
    code: Option<String>,
    /// This seat's guesses that have been scored, in order.
    own: Vec<ScoredGuess>,
    /// The other seat's guesses that have been scored, in order.
    other: Vec<ScoredGuess>,
}

/// A guess with its score.
#[derive(Serialize, JsonSchema)]
struct ScoredGuess {
    /// The four digits that were tried.
    guess: String,
    /// How many of them are in the right place.
    bulls: u8,
    /// How many of them belong in another place.
    cows: u8,
}

impl Programmable for Bulls {
    type JsonView = BullsView;
    type JsonChoice = String;

    fn json_view(view: &View) -> BullsView {
        let guesses = |seat: usize| view.guesses[seat].iter().filter_map(scored).collect();
        BullsView {
            code: view.code.map(digits),
            own: guesses(view.seat),
            other: guesses(1 - view.seat),
        }
    }

    fn choices(_: &View, rng: &mut dyn RngCore) -> Vec<String> {
        codes().choose_multiple(rng, CODES_LISTED).into_iter().map(digits).collect()
    }

    fn read_choice(_: &View, choice: String) -> Result<Code, Illegal> {
        read_code(&choice)
    }
}

fn scored(&(guess, score): &(Code, Option<[u8; 2]>)) -> Option<ScoredGuess> {
    score.map(|[bulls, cows]| ScoredGuess { guess: digits(guess), bulls, cows })
}
