//! Two proof systems on BN254, for the same circuits and witnesses.
//!
//! [`Prover`] is Groth16, with keys and files that snarkjs reads and writes. Keys use circom's QAP
//! reduction, because public ceremony tools handle no other. [`Bulletproofs`] needs no keys.

mod backend;
pub mod binfile;
mod budget;
mod bulletproof;
pub mod columns;
pub mod compressed;
mod constraints;
mod error;
pub mod generator;
pub mod json;
mod key;
mod layout;
mod msm;
mod pipeline;
mod prover;
mod query;
mod quotient;
mod roots;
mod rows;
mod tables;
#[cfg(test)]
mod tests;
mod verifier;
pub mod wtns;
mod zkey;

pub use ark_bn254::Fr;
pub use budget::TableBudget;
pub use bulletproof::Bulletproofs;
pub use constraints::Constraints;
pub use error::{FormatError, ProveError};
pub use key::{Matrix, ProvingKey, used_variables};
pub use prover::{Options, Prover};
pub use verifier::Verifier;

/// A Groth16 proof.
pub type Proof = ark_groth16::Proof<ark_bn254::Bn254>;
/// The part of a key that checks proofs.
pub type VerifyingKey = ark_groth16::VerifyingKey<ark_bn254::Bn254>;

#[cfg(test)]
fn main() -> std::process::ExitCode {
    tests::run()
}
