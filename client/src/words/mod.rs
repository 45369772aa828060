//! What the engine reports, in the command's words.

mod advice;
pub mod report;

pub use advice::{amount, explain};
