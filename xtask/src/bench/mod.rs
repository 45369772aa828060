//! Benchmarks of the prover, the ceremony and whole games.

pub mod ceremony;
mod circuits;
pub mod games;
mod peers;
mod process;
pub mod provers;
mod turn;

pub use peers::Worker;
