//! Laser puzzles: their files, a solver, and the contract that holds their bounties.
//!
//! The game is not played in the Arena, so it brings its own commands. They use only what this package
//! exports, and so show how another crate can add such a game.

mod catalog;
mod commands;
mod keys;
mod lines;
mod listing;
mod practice;
mod program;
mod proofs;
mod puzzles;
mod screen;
mod solving;

pub use fogbound_games::lasers::*;
pub use listing::listing;
pub use screen::LasersScreen;
