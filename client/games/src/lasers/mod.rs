//! Laser puzzles: their files, a solver, a generator, a player's progress, and the contract that holds their bounties.

mod attempt;
mod bindings;
mod board;
mod bot;
pub mod drawing;
mod error;
mod file;
mod game;
mod generator;
mod grade;
pub mod json;
mod key;
mod level;
mod name;
pub mod notation;
mod plan;
mod posting;
mod progress;
pub mod rules;
mod solved;
mod text;

pub use attempt::{Attempt, Figures};
pub use bindings::PuzzleBoard;
pub use board::{Board, Claim};
pub use bot::{MOST_TRIES, Search, search, search_within};
pub use error::BoardError;
pub use file::LevelError;
pub use game::{ABOUT, LASERS, MOST_GAS, SOLUTION};
pub use grade::Grade;
pub use key::PuzzleKey;
pub use level::Level;
pub use name::{NameError, PuzzleName};
pub use posting::{Bounty, Posting};
pub use progress::{Listed, Progress, ProgressError, Summary};
pub use solved::{Notary, Solved, SolvedError};
pub use text::TextError;
