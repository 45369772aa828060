//! Bulletproofs through the library.

use ark_ff::Field;
use fogbound_prover::{Bulletproofs, Fr, Options, ProveError, TableBudget};
use rand::Rng;
use verifier_gen::R1cs;
use verifier_gen::checks::first_broken;

use crate::circuit::random_r1cs;
use crate::rng;

#[test]
fn random_circuits_are_proven_and_false_witnesses_are_not() {
    let mut refused = 0;
    for seed in 0..60 {
        let rng = &mut rng(seed);
        let (r1cs, mut witness) = random_r1cs(seed as usize * 3, seed as usize % 4, seed);
        let system = Bulletproofs::new(&r1cs);
        let proof = system.prove(&witness, rng).unwrap();
        assert_eq!(proof.len(), system.proof_bytes());
        assert!(system.verify(&proof, &witness[1..=r1cs.inputs]), "seed {seed}");

        let changed = rng.gen_range(1..witness.len());
        witness[changed] += Fr::ONE;
        let is_true = first_broken(&r1cs, &witness).is_none();
        let proof = system.prove_unchecked(&witness, rng).unwrap();
        assert_eq!(system.verify(&proof, &witness[1..=r1cs.inputs]), is_true, "seed {seed}");
        assert_eq!(system.would_verify(&witness, rng), is_true, "seed {seed}");
        let error = system.prove(&witness, rng).err();
        assert_eq!(error, (!is_true).then_some(ProveError::Unsatisfied));
        refused += usize::from(!is_true);
    }
    assert!(refused > 30);
}

#[test]
fn a_proof_with_any_byte_changed_is_refused() {
    let (r1cs, witness) = random_r1cs(90, 2, 0);
    let system = Bulletproofs::new(&r1cs);
    let inputs = &witness[1..=2];
    let proof = system.prove(&witness, &mut rng(0)).unwrap();
    let other = system.prove(&witness, &mut rng(1)).unwrap();
    assert!(system.verify(&proof, inputs) && system.verify(&other, inputs));

    for at in 0..proof.len() {
        // An item's last byte has the flags of a point, so each of its bits is tried.
        for bit in (0..8).filter(|bit| at % 32 == 31 || *bit == at % 8) {
            let mut changed = proof.clone();
            changed[at] ^= 1 << bit;
            assert!(!system.verify(&changed, inputs), "bit {bit} of byte {at}");
        }
    }
    for item in (0..proof.len()).step_by(32).map(|start| start..start + 32) {
        assert_ne!(proof[item.clone()], other[item.clone()], "{item:?} is not blinded");
        let mut mixed = proof.clone();
        mixed[item.clone()].copy_from_slice(&other[item.clone()]);
        assert!(!system.verify(&mixed, inputs), "{item:?}");
    }
    for length in [0, 1, proof.len() - 32, proof.len() - 1, proof.len() + 1, proof.len() + 64] {
        let mut resized = proof.clone();
        resized.resize(length, 0);
        assert!(!system.verify(&resized, inputs), "{length} bytes");
    }
}

#[test]
fn a_proof_is_bound_to_inputs_that_no_constraint_uses() {
    let (r1cs, witness) = random_r1cs(0, 3, 0);
    let system = Bulletproofs::new(&r1cs);
    let proof = system.prove(&witness, &mut rng(0)).unwrap();
    let inputs = &witness[1..=3];
    assert!(system.verify(&proof, inputs));
    for at in 0..inputs.len() {
        let mut moved = inputs.to_vec();
        moved[at] += Fr::ONE;
        assert!(!system.verify(&proof, &moved), "input {at}");
    }
    assert!(!system.verify(&proof, &inputs[1..]));
    assert!(!system.verify(&proof, &witness[1..=4]));
}

#[test]
fn a_proof_is_bound_to_its_circuit_even_where_another_has_the_same_gates() {
    let (r1cs, witness) = random_r1cs(40, 1, 0);
    let proof = Bulletproofs::new(&r1cs).prove(&witness, &mut rng(0)).unwrap();
    let mut twin = r1cs.clone();
    twin.variables += 1;
    assert!(Bulletproofs::new(&r1cs).verify(&proof, &witness[1..2]));
    assert!(!Bulletproofs::new(&twin).verify(&proof, &witness[1..2]));
}

#[test]
fn a_witness_of_another_length_or_without_its_one_is_an_error() {
    let (r1cs, mut witness) = random_r1cs(0, 1, 0);
    let system = Bulletproofs::new(&r1cs);
    let error = ProveError::WitnessLength { expected: 5, found: 4 };
    assert_eq!(system.prove(&witness[1..], &mut rng(0)), Err(error));
    witness[0] += Fr::ONE;
    assert_eq!(system.prove(&witness, &mut rng(0)), Err(ProveError::Unsatisfied));
}

#[test]
fn tables_come_from_the_budget_and_go_back_to_it() {
    let budget = TableBudget::new(1 << 24);
    let options = Options { budget: budget.clone(), ..Options::default() };
    let system = Bulletproofs::with_options(&random_r1cs(50, 1, 0).0, options);
    let bytes = system.warm_up();
    assert!(bytes > 0);
    assert_eq!(budget.available(), (1 << 24) - bytes);
    drop(system);
    assert_eq!(budget.available(), 1 << 24);
}

/// With the input 49: x·x = 49, and v = x.
fn root_and_copy() -> R1cs {
    let rows = |variables: [usize; 2]| variables.map(|at| vec![(Fr::ONE, at)]).to_vec();
    R1cs { inputs: 1, variables: 4, a: rows([2, 0]), b: rows([2, 2]), c: rows([1, 3]) }
}

#[test]
fn a_wrong_variable_that_no_gate_uses_is_an_error_too() {
    let outcome =
        Bulletproofs::new(&root_and_copy()).prove(&[1, 49, 7, 9].map(Fr::from), &mut rng(0));
    assert_eq!(outcome, Err(ProveError::Unsatisfied));
}

#[test]
fn two_witnesses_share_no_blinding_even_with_the_same_randomness() {
    let system = Bulletproofs::new(&root_and_copy());
    let [one, other] =
        [7, -7].map(|x| system.prove(&[1, 49, x, x].map(Fr::from), &mut rng(0)).unwrap());
    assert!(one.chunks(32).zip(other.chunks(32)).all(|(one, other)| one != other));
}
