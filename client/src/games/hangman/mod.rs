//! Hangman: find a hidden word, which is proved to be in the dictionary.

mod listing;
mod playable;
mod screen;

pub use fogbound_games::hangman::*;
pub use listing::listing;
pub use playable::{Options, Words};
pub use screen::HangmanScreen;
