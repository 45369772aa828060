//! Exports "I know two factors of this number, and neither is 1" for a ceremony.

use ark_bn254::Fr;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use ark_relations::ns;
use verifier_gen::{R1cs, checks, files, witness_of};

#[derive(Clone, Copy)]
struct Factors([u32; 2]);

impl ConstraintSynthesizer<Fr> for Factors {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let [p, q] = self.0.map(Fr::from);
        let product = FpVar::new_input(ns!(cs, "product"), || Ok(p * q))?;
        // Unbounded, a factor could be any field element, and then every number would have two.
        let [p, q] = self.0.map(|factor| {
            let bits = UInt32::new_witness(ns!(cs, "factor"), || Ok(factor))?.to_bits_le()?;
            let factor = Boolean::le_bits_to_fp(&bits)?;
            factor.enforce_not_equal(&FpVar::one()).map(|()| factor)
        });
        p?.mul_equals(&q?, &product)
    }
}

fn main() -> anyhow::Result<()> {
    let circuit = Factors([65_521, 65_537]);
    assert_eq!(checks::audit(circuit)?, []);
    files::write_r1cs("factors.r1cs", &R1cs::of(circuit)?)?;
    files::write_witness("factors.wtns", &witness_of(circuit)?)
}
