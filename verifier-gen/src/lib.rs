//! From an arkworks circuit to Groth16 keys and a Solidity verifier.
//!
//! [`checks::audit`] looks for faults in a circuit. [`R1cs::of`] and [`witness_of`] turn it into
//! matrices and values, which [`files`] writes in circom's formats. [`ceremony`] makes a real key
//! and [`development`] one for tests. [`solidity`] emits the verifier, and [`evm`] its arguments.
//! A [`Project`] keeps a crate's verifiers and their bytecode in step with its circuits.
//!
//! The default feature `cli` holds all that needs an operating system: the command, [`files`],
//! [`Project`], [`progress::with_bar`] and [`ceremony::Powers::open`]. The rest also runs in
//! WebAssembly.
#![cfg_attr(not(feature = "cli"), allow(rustdoc::broken_intra_doc_links))]

pub mod ceremony;
pub mod checks;
#[cfg(feature = "cli")]
pub mod cli;
pub mod development;
pub mod evm;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(feature = "cli")]
mod json;
pub mod progress;
#[cfg(feature = "cli")]
mod project;
mod r1cs;
mod r1cs_file;
pub mod solidity;
mod soundness;

pub use fogbound_prover::{Proof, Prover, ProvingKey, VerifyingKey};
#[cfg(feature = "cli")]
pub use project::Project;
pub use r1cs::{CircuitError, R1cs, witness_of};
pub use soundness::{UnsoundKey, check_key};
