//! Hangman: find a hidden word, which is proved to be in the dictionary.

mod bot;
mod game;
pub mod json;
mod lines;
mod list;
mod moves;
mod player;
mod view;

pub use bot::FrequencyBot;
pub use game::{ABOUT, Hangman, MOST_GAS, OtherWordList, Role, SEATS, config, describe};
#[cfg(feature = "testing")]
pub use game::{ANSWER, WORD};
pub use lines::{HangmanLines, commentary, gallows};
pub use list::WordList;
#[cfg(feature = "testing")]
pub use moves::{AnswerMove, WordMove, guess_move};
pub use player::HangmanPlayer;
pub use view::{Choice, Progress, View};
