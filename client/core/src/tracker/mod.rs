//! Follows the matches that a journal knows, on one node or on several.

mod reopening;
mod tracking;
mod verdict;
mod view;
mod views;

pub use reopening::reopen_forked;
pub use tracking::Tracker;
