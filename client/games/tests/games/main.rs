//! The games' JSON forms, with seeded play and no proofs.

mod battleship;
mod hangman;
mod lasers;
mod support;
mod world;
