//! Removes one rule at a time, and requires that some test then fails.

mod circuits;
mod command;
mod contracts;
mod edits;
mod tally;
mod testing;

pub use command::{Options, run};
