//! The terminal's part of each game: its flags, its screen and its commands.

pub mod battleship;
pub mod hangman;
pub mod lasers;
pub mod world;
