//! Decides by the dice what goes wrong, and keeps that within the soak's bounds.

mod chain;
mod channel;
mod machines;
mod nodes;
mod state;
mod turn;

pub use state::{Challenge, Schedule};
