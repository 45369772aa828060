//! Keys, key files, proofs and circuit checks, on a small circuit written with stock arkworks.

mod by_hand;
mod ceremony;
mod checks;
mod command;
mod forgery;
mod fuzz;
mod gate;
mod listing;
mod patterns;
mod personal;
mod snarkjs;
mod soundness;
mod zero_tests;
mod zkey;

use std::fs;
use std::path::Path;

use ark_bn254::Fr;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use fogbound_prover::ProvingKey;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use verifier_gen::ceremony::{CeremonyError, Hash, Powers, VerifiedKey, contribute, start};
use verifier_gen::{R1cs, development, witness_of};

/// The circuit for "I know a cube root of the first input, and the second input is that root plus
/// five."
#[derive(Clone, Copy)]
struct Cube {
    root: u64,
    /// Whether to compute the sum and never constrain it, which is a fault.
    forget_the_sum: bool,
}

const CUBE: Cube = Cube { root: 3, forget_the_sum: false };

impl ConstraintSynthesizer<Fr> for Cube {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let cube = FpVar::new_input(cs.clone(), || Ok(Fr::from(self.root.pow(3))))?;
        let sum = FpVar::new_input(cs.clone(), || Ok(Fr::from(self.root + 5)))?;
        let root = FpVar::new_witness(cs, || Ok(Fr::from(self.root)))?;
        (root.square()? * &root).enforce_equal(&cube)?;
        if self.forget_the_sum { Ok(()) } else { (root + Fr::from(5)).enforce_equal(&sum) }
    }
}

fn key() -> ProvingKey {
    development::key(&R1cs::of(CUBE).unwrap(), &|_| ())
}

/// The digest that the refusal of an unknown `.ptau` tells its user to trust.
fn digest_of(ptau: &Path) -> Hash {
    match Powers::open(ptau, &[], &|_| ()) {
        Err(CeremonyError::UntrustedPowers(digest)) => digest,
        other => panic!("{:?}", other.err()),
    }
}

fn powers(power: u32, seed: u64) -> Powers {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, testkit::powers::ptau(power, seed)).unwrap();
    Powers::open(file.path(), &[digest_of(file.path())], &|_| ()).unwrap()
}

fn ceremony_key(contributors: &[&str]) -> ProvingKey {
    verified_key(contributors).into_key()
}

fn verified_key(contributors: &[&str]) -> VerifiedKey {
    let mut key = start(&R1cs::of(CUBE).unwrap(), &powers(4, 0), &|_| ()).unwrap();
    let rng = &mut rng();
    for name in contributors {
        contribute(&mut key, name, rng, &|_| ()).unwrap();
    }
    key
}

fn witness() -> Vec<Fr> {
    witness_of(CUBE).unwrap()
}

fn rng() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(0)
}
