//! From an arkworks circuit to Groth16 keys and a Solidity verifier.
//!
//! [`checks::audit`] looks for faults in a circuit. [`R1cs::of`] and [`witness_of`] turn it into
//! matrices and values, which [`files`] writes in circom's formats. [`ceremony`] makes a real key
//! and [`development`] one for tests. [`personal`] makes and checks keys that convince only their
//! maker. [`solidity`] emits the verifier, and [`evm`] its arguments.
//! A [`Project`] keeps a crate's verifiers and their bytecode in step with its circuits.
//!
//! The default feature `cli` holds all that needs an operating system: the command, [`files`],
//! [`Project`], [`progress::with_bar`] and [`ceremony::Powers::open`]. The rest also runs in
//! WebAssembly.
//!
//! # Examples
//!
//! From a circuit to a proof and a contract, with a key that is good only for tests:
//!
//! ```
//! use ark_bn254::Fr;
//! use ark_r1cs_std::{fields::fp::FpVar, prelude::*};
//! use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
//! use verifier_gen::{Prover, R1cs, checks, development, solidity, witness_of};
//!
//! /// "I know a square root of the public input."
//! #[derive(Clone, Copy)]
//! struct Root(Fr);
//!
//! impl ConstraintSynthesizer<Fr> for Root {
//!     fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
//!         let square = FpVar::new_input(cs.clone(), || Ok(self.0 * self.0))?;
//!         FpVar::new_witness(cs, || Ok(self.0))?.square_equals(&square)
//!     }
//! }
//!
//! let circuit = Root(Fr::from(3));
//! assert_eq!(checks::audit(circuit)?, []);
//!
//! let prover = Prover::new(development::key(&R1cs::of(circuit)?, &|_| ()));
//! let proof = prover.prove(&witness_of(circuit)?, &mut rand::rngs::OsRng)?;
//! assert!(prover.verify(&proof, &[Fr::from(9)]));
//!
//! let source = solidity::verifier("RootVerifier", prover.verifying_key())?;
//! assert!(source.contains("contract RootVerifier"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![cfg_attr(not(feature = "cli"), allow(rustdoc::broken_intra_doc_links))]

pub mod ceremony;
pub mod checks;
#[cfg(feature = "cli")]
pub mod cli;
pub mod development;
pub mod evm;
#[cfg(feature = "cli")]
pub mod files;
pub mod personal;
pub mod progress;
#[cfg(feature = "cli")]
mod project;
mod r1cs;
mod r1cs_file;
pub mod solidity;
mod soundness;
mod subgroup;
mod trapdoor;

pub use fogbound_prover::{Proof, Prover, ProvingKey, VerifyingKey};
#[cfg(feature = "cli")]
pub use project::Project;
pub use r1cs::{CircuitError, R1cs, witness_of};
pub use soundness::{UnsoundKey, check_key};
