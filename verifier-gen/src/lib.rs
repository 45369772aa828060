//! From an arkworks circuit to Groth16 keys and a Solidity verifier.
//!
//! [`R1cs::of`] turns a circuit into matrices, [`checks`] looks for faults in them,
//! [`development`] makes a key for testing, and [`solidity`] emits the verifier.

pub mod checks;
pub mod development;
pub mod evm;
mod r1cs;
pub mod solidity;
mod soundness;

pub use r1cs::{CircuitError, R1cs, witness_of};
pub use soundness::{UnsoundKey, check_key};
