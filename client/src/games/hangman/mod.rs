//! Hangman: find a hidden word, which is proved to be in the dictionary.

mod playable;
mod screen;

pub use fogbound_games::hangman::*;
pub use playable::{Options, Words};
pub use screen::HangmanScreen;
