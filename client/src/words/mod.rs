//! What the engine reports, in the command's words.

mod advice;
pub mod ending;
pub mod guard_log;
pub mod report;
pub mod retelling;
pub mod warnings;

pub use advice::{EARLIER_RELEASE, amount, explain};
