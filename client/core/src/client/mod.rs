//! One account, ready to host, join and resume matches of one game.

mod account;
mod checks;
mod reviewing;
mod seating;

pub use account::Client;
pub use seating::Seating;
