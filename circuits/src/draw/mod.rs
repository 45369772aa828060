//! Fair random draws among the seats of a match, which are public or seen by one seat alone.
//!
//! This is the players' side of `Draws.sol`. Each seat commits to a [`DrawKey`] once. For each draw, all
//! seats then sign the history in [`Draws`], and their signatures hash to a [`Seed`]. Public numbers follow
//! from the seed alone. A seat's secret [`Dice`] follow from the seed and its key.

mod dice;
mod key;
mod state;
mod words;

pub use dice::{Dice, Roll, ShownDice};
pub use key::DrawKey;
pub use state::{Draws, NoDraws, Seed, Stage};
