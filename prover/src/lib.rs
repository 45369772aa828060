//! Groth16 on BN254, with keys and files that snarkjs reads and writes.
//!
//! Keys use circom's QAP reduction, because public ceremony tools handle no other.

mod binfile;
mod error;
pub mod json;
mod key;
mod prover;
mod zkey;

pub use ark_bn254::Fr;
pub use error::{FormatError, ProveError};
pub use key::{Matrix, ProvingKey};
pub use prover::Prover;

/// A Groth16 proof.
pub type Proof = ark_groth16::Proof<ark_bn254::Bn254>;
/// The part of a key that checks proofs.
pub type VerifyingKey = ark_groth16::VerifyingKey<ark_bn254::Bn254>;
