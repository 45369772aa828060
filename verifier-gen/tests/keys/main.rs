//! Keys, key files, proofs and circuit checks, on a small circuit written with stock arkworks.

mod checks;
mod snarkjs;
mod soundness;
mod zkey;

use ark_bn254::Fr;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use fogbound_prover::ProvingKey;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use verifier_gen::{R1cs, development, witness_of};

/// "I know a cube root of the first input, and the second input is that root plus five."
#[derive(Clone, Copy)]
struct Cube {
    root: u64,
    /// The fault of computing a value and never constraining it.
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
    development::key(&R1cs::of(CUBE).unwrap(), &mut |_, _| ())
}

fn witness() -> Vec<Fr> {
    witness_of(CUBE).unwrap()
}

fn rng() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(0)
}
