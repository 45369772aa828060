//! The games' JSON forms, with seeded play and no proofs.

mod battleship;
mod daily_word;
mod generator;
mod hangman;
mod lasers;
mod puzzle_names;
mod support;
mod world;
