//! snarkjs's `.zkey` format for Groth16, version 1.

mod format;
mod streaming;
mod whole;

pub use streaming::{Source, ZkeyFile};
