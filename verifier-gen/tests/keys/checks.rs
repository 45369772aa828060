use ark_bn254::{Fr, G1Affine};
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use ark_relations::ns;
use fogbound_prover::{ProveError, Prover};
use verifier_gen::checks::{Fault, audit, first_broken, unbound_inputs, unconstrained_variables};
use verifier_gen::{R1cs, development, witness_of};

use crate::{CUBE, Cube, key, rng, witness};

const FAULTY: Cube = Cube { forget_the_sum: true, ..CUBE };

#[test]
fn a_forgotten_constraint_is_found() {
    assert_eq!(unconstrained_variables(&R1cs::of(CUBE).unwrap(), &witness()), [0usize; 0]);
    let r1cs = R1cs::of(FAULTY).unwrap();
    let witness = witness_of(FAULTY).unwrap();
    assert_eq!(unconstrained_variables(&r1cs, &witness), [2]);
}

#[test]
fn an_input_is_bound_even_if_no_constraint_uses_it_but_not_if_the_key_drops_it() {
    let mut key = development::key(&R1cs::of(FAULTY).unwrap(), &|_| ());
    let mut witness = witness_of(FAULTY).unwrap();
    witness[2] = Fr::from(0);
    let prover = Prover::new(key.clone());
    let proof = prover.prove(&witness, &mut rng()).unwrap();
    assert_eq!(unbound_inputs(prover.verifying_key(), &proof, &witness[1..3]), [0usize; 0]);

    key.points.vk.gamma_abc_g1[2] = G1Affine::identity();
    assert_eq!(unbound_inputs(&key.points.vk, &proof, &witness[1..3]), [1]);
}

#[test]
fn a_bad_witness_is_a_typed_error() {
    let r1cs = R1cs::of(CUBE).unwrap();
    let prover = Prover::new(key());
    let mut witness = witness();
    assert_eq!(first_broken(&r1cs, &witness), None);
    witness[2] += Fr::from(1);
    assert_eq!(first_broken(&r1cs, &witness), Some(r1cs.constraints() - 1));
    assert_eq!(prover.prove(&witness, &mut rng()), Err(ProveError::Unsatisfied));
    let too_short = ProveError::WitnessLength { expected: witness.len(), found: 0 };
    assert_eq!(prover.prove(&[], &mut rng()), Err(too_short));
}

#[test]
fn two_proofs_of_one_witness_share_no_point() {
    let prover = Prover::new(key());
    let rng = &mut rng();
    let [first, second] = [(); 2].map(|()| prover.prove(&witness(), rng).unwrap());
    assert!(first.a != second.a && first.b != second.b && first.c != second.c);
    assert!(!prover.verify(&first, &witness()[1..2]), "an input is missing");
}

#[derive(Clone, Copy)]
enum Flawed {
    WrongSquare,
    UnusedValue,
    BranchOnValue,
}

impl ConstraintSynthesizer<Fr> for Flawed {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let root = FpVar::new_witness(cs.clone(), || Ok(Fr::from(3)))?;
        let square = FpVar::new_input(cs.clone(), || Ok(Fr::from(9)))?;
        root.square_equals(&square)?;
        match self {
            Self::WrongSquare => {
                let _namespace = ns!(cs, "the square's square");
                square.square_equals(&root)
            }
            Self::UnusedValue => FpVar::new_witness(cs, || Ok(Fr::from(1))).map(drop),
            Self::BranchOnValue if root.value().is_ok() => root.square_equals(&square),
            Self::BranchOnValue => Ok(()),
        }
    }
}

#[test]
fn an_audit_names_each_kind_of_fault() {
    assert_eq!(audit(CUBE).unwrap(), []);
    assert_eq!(audit(FAULTY).unwrap(), [Fault::FreeInput(1)]);
    assert_eq!(audit(Flawed::UnusedValue).unwrap(), [Fault::FreeVariable(3)]);
    assert_eq!(audit(Flawed::BranchOnValue).unwrap(), [Fault::ShapeDependsOnValues]);
    let broken = audit(Flawed::WrongSquare).unwrap()[0].to_string();
    assert!(broken.starts_with("constraint 1 does not hold, in the square's square ("), "{broken}");
    assert!(broken.contains("checks.rs:") && broken.ends_with("square_equals"), "{broken}");
}
