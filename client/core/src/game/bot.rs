//! Playing without a person.

use rand_chacha::ChaCha20Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::traits::Game;

/// How well a bot plays.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// A newcomer beats it in most games.
    Easy,
    /// It plays as a casual player does.
    Normal,
    /// It plays as well as it can.
    Hard,
}

impl Level {
    /// All levels, from the weakest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// Its name, as a person types it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

/// A player without a person. It sees only its seat's view.
pub trait Bot<G: Game>: Sized {
    /// A bot that plays as well as it can. Its choices depend on nothing but `rng` and the views that it
    /// is shown.
    fn new(rng: ChaCha20Rng) -> Self;

    /// A bot of this level. In a game without levels, all three play as well as they can.
    fn at_level(rng: ChaCha20Rng, _level: Level) -> Self {
        Self::new(rng)
    }

    /// A legal choice. It is asked only when the seat owes one.
    fn choose(&mut self, view: &G::View) -> G::Choice;
}
