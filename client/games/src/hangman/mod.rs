//! Hangman: find a hidden word, which is proved to be in the dictionary.

mod bot;
mod daily;
mod game;
pub mod json;
mod lines;
mod list;
mod moves;
mod player;
mod progress;
mod showing;
mod spelling;
mod view;

pub use bot::FrequencyBot;
pub use daily::{daily_title, daily_word, everyday_word, shared_result};
pub use game::{
    ABOUT, Hangman, Legs, MOST_GAS, OneLeg, OtherWordList, Role, SEATS, config, describe,
    most_turns,
};
#[cfg(feature = "testing")]
pub use game::{ANSWER, WORD};
pub use lines::{HangmanLines, commentary, gallows, standing};
pub use list::{WordList, english_attachment};
#[cfg(feature = "testing")]
pub use moves::{AnswerMove, WordMove, guess_move};
pub use player::HangmanPlayer;
pub use progress::{Leg, Progress};
pub use spelling::fold;
pub use view::{Choice, View};
