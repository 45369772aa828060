//! Benchmarks of the prover, the ceremony, personal keys, Bulletproofs and whole games.

pub mod bulletproofs;
pub mod ceremony;
mod circuits;
pub mod games;
pub mod keys;
mod peers;
mod process;
pub mod provers;
mod timing;
mod turn;

pub use peers::Worker;
