//! Laser puzzles: their files, a solver, and the contract that holds their bounties.

mod attempt;
mod bindings;
mod board;
mod bot;
pub mod drawing;
mod error;
mod file;
mod game;
pub mod json;
mod key;
mod level;
pub mod notation;
mod posting;
mod solved;

pub use attempt::Attempt;
pub use bindings::PuzzleBoard;
pub use board::{Board, Claim};
pub use bot::{Search, search};
pub use error::BoardError;
pub use file::LevelError;
pub use game::{ABOUT, LASERS, MOST_GAS, SOLUTION};
pub use key::PuzzleKey;
pub use level::Level;
pub use posting::{Bounty, Posting};
pub use solved::{Notary, Solved, SolvedError};
