//! Benchmarks of the prover, the ceremony, personal keys and whole games.

pub mod ceremony;
mod circuits;
pub mod games;
pub mod keys;
mod peers;
mod process;
pub mod provers;
mod turn;

pub use peers::Worker;
