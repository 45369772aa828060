//! Laser puzzles: their files, a solver, and the contract that holds their bounties.
//!
//! The game is not played in the Arena, so it brings its own commands. They use only what this package
//! exports, and so show how another crate can add such a game.

mod board_panel;
mod catalog;
mod chooser;
mod commands;
mod editor;
mod keys;
mod lines;
mod link;
mod listing;
mod offline;
mod practice;
mod program;
mod proofs;
mod puzzles;
mod saving;
mod screen;
mod sitting;
mod solving;
mod tour;

pub use fogbound_games::lasers::*;
pub use listing::listing;
pub use saving::{ProgressFile, summary};
pub use screen::{LasersScreen, Surroundings};
pub use sitting::{Reward, Sitting};
pub use tour::Tour;
