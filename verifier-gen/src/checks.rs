//! Checks for a circuit's tests to call. They work on raw witnesses, since a test that goes
//! through the honest witness builder cannot find a missing constraint.
//!
//! Each panics if the witness is shorter than the circuit's.

use ark_bn254::Fr;
use ark_ff::Field;
use fogbound_prover::{Proof, Prover};

use crate::R1cs;

/// The first constraint that `witness` breaks.
pub fn first_broken(r1cs: &R1cs, witness: &[Fr]) -> Option<usize> {
    (0..r1cs.constraints()).find(|&row| !holds(r1cs, row, witness))
}

/// The variables of a satisfying `witness` that can be changed alone and break nothing.
///
/// It tries one more and one less, so that a bit which is only required to be a bit shows too.
pub fn unconstrained_variables(r1cs: &R1cs, witness: &[Fr]) -> Vec<usize> {
    let mut rows_using = vec![Vec::new(); r1cs.variables];
    for row in 0..r1cs.constraints() {
        for &(_, variable) in r1cs.a[row].iter().chain(&r1cs.b[row]).chain(&r1cs.c[row]) {
            rows_using[variable].push(row);
        }
    }
    let mut changed = witness.to_vec();
    let mut survives = |variable: usize, change: Fr| {
        changed[variable] += change;
        let satisfied = rows_using[variable].iter().all(|&row| holds(r1cs, row, &changed));
        changed[variable] = witness[variable];
        satisfied
    };
    (1..r1cs.variables).filter(|&at| survives(at, Fr::ONE) || survives(at, -Fr::ONE)).collect()
}

/// The positions in `inputs` at which a valid `proof` still verifies after adding one.
pub fn unbound_inputs(prover: &Prover, proof: &Proof, inputs: &[Fr]) -> Vec<usize> {
    let survives = |&position: &usize| {
        let mut changed = inputs.to_vec();
        changed[position] += Fr::ONE;
        prover.verify(proof, &changed)
    };
    (0..inputs.len()).filter(survives).collect()
}

fn holds(r1cs: &R1cs, row: usize, witness: &[Fr]) -> bool {
    let value = |terms: &[(Fr, usize)]| -> Fr {
        terms.iter().map(|&(coefficient, variable)| coefficient * witness[variable]).sum()
    };
    value(&r1cs.a[row]) * value(&r1cs.b[row]) == value(&r1cs.c[row])
}
