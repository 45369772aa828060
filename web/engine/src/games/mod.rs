//! The games that are played in matches.

mod setup;
mod table;

pub use setup::{GameTerms, Setup};
pub use table::{GameInfo, Opening, Table};
