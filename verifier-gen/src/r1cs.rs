use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, FftField, Field};
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, OptimizationGoal,
    R1CS_PREDICATE_LABEL, SynthesisError, SynthesisMode,
};
use fogbound_prover::{Constraints, Matrix};
use rayon::prelude::*;

/// Why a circuit cannot be used with Groth16.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CircuitError {
    #[error("the circuit failed to build: {0}")]
    Synthesis(#[from] SynthesisError),
    #[error("the circuit uses the predicate {0:?}, but Groth16 proves only R1CS")]
    ForeignPredicate(String),
    #[error("the circuit has {0} rows, but BN254 allows at most 2^27")]
    TooLarge(usize),
}

/// A circuit as matrices: a witness `w` satisfies it if `(a·w) * (b·w) = c·w` in every row.
///
/// Variable 0 is the constant one, the public inputs follow, and then the private values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct R1cs {
    /// The number of public inputs.
    pub inputs: usize,
    /// The length of a witness.
    pub variables: usize,
    /// The left factors.
    pub a: Matrix,
    /// The right factors.
    pub b: Matrix,
    /// The products.
    pub c: Matrix,
}

impl R1cs {
    /// Builds the matrices of `circuit`. Its values are not needed.
    pub fn of(circuit: impl ConstraintSynthesizer<Fr>) -> Result<Self, CircuitError> {
        let system = new_system(SynthesisMode::Setup);
        circuit.generate_constraints(system.clone())?;
        Self::of_system(&system)
    }

    pub(crate) fn of_system(system: &ConstraintSystemRef<Fr>) -> Result<Self, CircuitError> {
        system.finalize();
        // Constraints under another predicate would silently go unenforced.
        for (label, count) in system.get_all_predicates_num_constraints() {
            if label != R1CS_PREDICATE_LABEL && count > 0 {
                return Err(CircuitError::ForeignPredicate(label));
            }
        }
        let matrices = system.to_matrices()?.remove(R1CS_PREDICATE_LABEL);
        let [a, b, c] = matrices
            .and_then(|matrices| matrices.try_into().ok())
            .ok_or(SynthesisError::PredicateNotFound)?;
        let inputs = system.num_instance_variables() - 1;
        let r1cs = Self { inputs, variables: system.num_variables(), a, b, c };
        if r1cs.is_too_large() {
            return Err(CircuitError::TooLarge(r1cs.constraints()));
        }
        Ok(r1cs)
    }

    /// The number of constraints.
    pub fn constraints(&self) -> usize {
        self.a.len()
    }

    /// The number of rows in a key: the constraints and one for each public variable, up to a power
    /// of two.
    pub fn domain_size(&self) -> usize {
        (self.constraints() + self.inputs + 1).next_power_of_two().max(2)
    }

    /// Whether BN254 has no domain for this circuit. The reduction evaluates on one of twice its
    /// size.
    pub(crate) fn is_too_large(&self) -> bool {
        self.domain_size().ilog2() >= Fr::TWO_ADICITY
    }

    /// The left and right factors as a key holds them.
    pub(crate) fn key_matrices(&self) -> [Matrix; 2] {
        let [a, b] = self.added_rows();
        [[&self.a[..], &a].concat(), [&self.b[..], &b].concat()]
    }

    /// Whether `a` and `b` are what [`Self::key_matrices`] gives. It copies no constraint.
    pub(crate) fn has_key_matrices(&self, a: &Matrix, b: &Matrix) -> bool {
        let [more_a, more_b] = self.added_rows();
        a.iter().eq(self.a.iter().chain(&more_a)) && b.iter().eq(self.b.iter().chain(&more_b))
    }

    /// The rows that a key has after the constraints: one for each public variable, and then empty ones.
    fn added_rows(&self) -> [Matrix; 2] {
        let count = self.domain_size() - self.constraints();
        let mut a: Matrix = (0..=self.inputs).map(|variable| vec![(Fr::ONE, variable)]).collect();
        a.resize(count, Vec::new());
        [a, vec![Vec::new(); count]]
    }

    /// A BLAKE2s hash that changes with any change to the circuit.
    pub fn digest(&self) -> [u8; 32] {
        Constraints::from(self).digest()
    }
}

impl<'a> From<&'a R1cs> for Constraints<'a> {
    fn from(r1cs: &'a R1cs) -> Self {
        let R1cs { inputs, variables, a, b, c } = r1cs;
        Self { inputs: *inputs, variables: *variables, a, b, c }
    }
}

/// The matrix times a vector, with zeros added up to `rows`.
pub(crate) fn times(matrix: &Matrix, vector: &[Fr], rows: usize) -> Vec<Fr> {
    let value = |terms: &Vec<(Fr, usize)>| -> Fr {
        terms.iter().map(|&(coefficient, variable)| coefficient * vector[variable]).sum()
    };
    let mut values: Vec<Fr> = matrix.par_iter().map(value).collect();
    values.resize(rows, Fr::ZERO);
    values
}

/// Computes the values of `circuit` in the order of its [`R1cs`], whether or not they satisfy it.
pub fn witness_of(circuit: impl ConstraintSynthesizer<Fr>) -> Result<Vec<Fr>, CircuitError> {
    let mode = SynthesisMode::Prove { construct_matrices: false, generate_lc_assignments: false };
    let system = new_system(mode);
    circuit.generate_constraints(system.clone())?;
    values_of(&system)
}

pub(crate) fn values_of(system: &ConstraintSystemRef<Fr>) -> Result<Vec<Fr>, CircuitError> {
    Ok([system.instance_assignment()?, system.witness_assignment()?].concat())
}

pub(crate) fn new_system(mode: SynthesisMode) -> ConstraintSystemRef<Fr> {
    let system = ConstraintSystem::new_ref();
    system.set_optimization_goal(OptimizationGoal::Constraints);
    system.set_mode(mode);
    system
}
