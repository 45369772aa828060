//! Checks for a circuit's tests to call. [`audit`] is the one to start with.
//!
//! The others work on raw witnesses, since a test that goes through the honest witness builder
//! cannot find a missing constraint. They panic if the witness is shorter than the circuit's.

mod zero_test;

use std::fmt;

use ark_bn254::{Bn254, Fr};
use ark_ff::{AdditiveGroup, Field};
use ark_groth16::Groth16;
use ark_relations::gr1cs::{
    ConstraintLayer, ConstraintSynthesizer, R1CS_PREDICATE_LABEL, SynthesisMode,
};
use fogbound_prover::{Proof, VerifyingKey};
use tracing_subscriber::layer::SubscriberExt;

use crate::r1cs::{new_system, values_of};
use crate::{CircuitError, R1cs};

/// Something wrong with a circuit, or with the values that it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The values break this constraint, and perhaps later ones.
    Broken {
        /// The constraint's row.
        constraint: usize,
        /// The `ns!` namespaces and gadgets that made the constraint, outermost first.
        path: Vec<String>,
    },
    /// The public input at this position can change alone, so a proof says nothing about it.
    FreeInput(usize),
    /// The private value at this position of the witness can change alone.
    FreeVariable(usize),
    /// The constraints differ with and without values, so no key fits the circuit's proofs.
    ShapeDependsOnValues,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Broken { constraint, path } if path.is_empty() => {
                write!(out, "constraint {constraint} does not hold")
            }
            Self::Broken { constraint, path } => {
                write!(out, "constraint {constraint} does not hold, in {}", path.join(" > "))
            }
            Self::FreeInput(at) => write!(out, "no constraint fixes public input {at}"),
            Self::FreeVariable(at) => write!(out, "no constraint fixes variable {at}"),
            Self::ShapeDependsOnValues => write!(out, "the constraints depend on the values"),
        }
    }
}

/// Finds the faults that show in `circuit` with its present values. Finding none does not prove it
/// sound.
pub fn audit(circuit: impl ConstraintSynthesizer<Fr> + Clone) -> Result<Vec<Fault>, CircuitError> {
    let system = new_system(SynthesisMode::Prove {
        construct_matrices: true,
        generate_lc_assignments: true,
    });
    let tracer = tracing_subscriber::registry().with(ConstraintLayer::default());
    // The registry closes a span through the current subscriber, so the traces must end in here.
    tracing::subscriber::with_default(tracer, move || {
        circuit.clone().generate_constraints(system.clone())?;
        let r1cs = R1cs::of_system(&system)?;
        let mut faults = audit_witness(&r1cs, &values_of(&system)?);
        if let [Fault::Broken { constraint, path }] = &mut faults[..]
            && let Some(system) = system.borrow()
            && let Some(trace) = &system.predicate_traces[R1CS_PREDICATE_LABEL][*constraint]
        {
            let steps = trace.path().into_iter().map(|step| {
                if step.module_path.starts_with("ark_") {
                    step.name.to_owned()
                } else {
                    format!("{} ({}:{})", step.name, step.file, step.line)
                }
            });
            *path = steps.collect();
        }
        if r1cs != R1cs::of(circuit)? {
            faults.push(Fault::ShapeDependsOnValues);
        }
        Ok(faults)
    })
}

/// Finds the first constraint that `witness` breaks, or else every value that can change alone.
///
/// It leaves out the helper of a zero test, such as `inv` in circomlib's `IsZero`, provided that the
/// test has both its constraints and the helper is private and has no other use.
pub fn audit_witness(r1cs: &R1cs, witness: &[Fr]) -> Vec<Fault> {
    if let Some(constraint) = first_broken(r1cs, witness) {
        return vec![Fault::Broken { constraint, path: Vec::new() }];
    }
    let fault =
        |at| if at <= r1cs.inputs { Fault::FreeInput(at - 1) } else { Fault::FreeVariable(at) };
    let free = unconstrained_variables(r1cs, witness);
    let helpers = zero_test::helpers(r1cs, &free);
    free.into_iter().filter(|at| !helpers.contains(at)).map(fault).collect()
}

/// Finds the row of the first constraint that `witness` breaks.
pub fn first_broken(r1cs: &R1cs, witness: &[Fr]) -> Option<usize> {
    (0..r1cs.constraints()).find(|&row| !holds(sides(r1cs, row, witness)))
}

/// Finds the variables of a satisfying `witness` that can be changed alone and break nothing.
///
/// It tries one more and one less, so that a bit which is only required to be a bit shows too.
/// Unlike [`audit_witness`], it lists the helpers of zero tests.
pub fn unconstrained_variables(r1cs: &R1cs, witness: &[Fr]) -> Vec<usize> {
    let mut can_rise = vec![true; r1cs.variables];
    let mut can_fall = can_rise.clone();
    let mut terms = Vec::new();
    for row in 0..r1cs.constraints() {
        // A row is summed once and then adjusted, since summing it for each variable is quadratic.
        let [a, b, c] = sides(r1cs, row, witness);
        terms.clear();
        for (side, matrix) in [&r1cs.a, &r1cs.b, &r1cs.c].into_iter().enumerate() {
            terms.extend(matrix[row].iter().map(|&(coefficient, at)| (at, side, coefficient)));
        }
        terms.sort_unstable_by_key(|term| term.0);
        for uses in terms.chunk_by(|one, other| one.0 == other.0) {
            let variable = uses[0].0;
            let mut step = [Fr::ZERO; 3];
            uses.iter().for_each(|&(_, side, coefficient)| step[side] += coefficient);
            can_rise[variable] &= holds([a + step[0], b + step[1], c + step[2]]);
            can_fall[variable] &= holds([a - step[0], b - step[1], c - step[2]]);
        }
    }
    (1..r1cs.variables).filter(|&at| can_rise[at] || can_fall[at]).collect()
}

/// Finds the positions in `inputs` at which a valid `proof` still verifies after adding one.
pub fn unbound_inputs(key: &VerifyingKey, proof: &Proof, inputs: &[Fr]) -> Vec<usize> {
    let key = key.clone().into();
    let survives = |&position: &usize| {
        let mut changed = inputs.to_vec();
        changed[position] += Fr::ONE;
        Groth16::<Bn254>::verify_proof(&key, proof, &changed) == Ok(true)
    };
    (0..inputs.len()).filter(survives).collect()
}

/// Evaluates the two factors of a constraint, and its product.
fn sides(r1cs: &R1cs, row: usize, witness: &[Fr]) -> [Fr; 3] {
    [&r1cs.a, &r1cs.b, &r1cs.c].map(|matrix| {
        matrix[row].iter().map(|&(coefficient, variable)| coefficient * witness[variable]).sum()
    })
}

fn holds([a, b, c]: [Fr; 3]) -> bool {
    a * b == c
}
