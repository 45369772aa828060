//! Turns a rank-1 circuit into gates, and linear equations between their wires.
//!
//! Equations are over *values*: first the circuit's variables, and then three wires for each gate.
//! A proof commits to the wires alone. Each private variable has one [`Home`], an equation that
//! defines it. Every other equation is a *tie*, which the verifier checks.

use std::collections::HashMap;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, Zero};

use super::homes::{Home, Homes};
use crate::{Constraints, ProveError};

/// A sum of values with coefficients. It is sorted by value, and no coefficient is zero.
pub type Terms = Vec<(Fr, usize)>;

/// The statement that `terms` add up to a wire, or to zero if there is no wire.
pub struct Equation {
    pub wire: Option<usize>,
    pub terms: Terms,
}

/// One number for each wire of a multiplier.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    pub left: Fr,
    pub right: Fr,
    pub output: Fr,
}

/// All ties as one equation: the wires, each times its weight, add up to `total`.
pub struct Flattened {
    pub weights: Vec<Gate>,
    pub total: Fr,
}

/// A circuit as gates and equations.
pub struct Layout {
    inputs: usize,
    variables: usize,
    /// The number of gates that stand for constraints. Those that hold spare wires follow.
    constraint_gates: usize,
    gates: usize,
    equations: Vec<Equation>,
    /// Each home comes after the homes of the other private variables in its equation.
    homes: Vec<Home>,
    ties: Vec<usize>,
}

impl Layout {
    pub fn of(circuit: Constraints<'_>) -> Self {
        let Constraints { inputs, variables, .. } = circuit;
        assert!(inputs < variables, "the circuit has no room for its inputs");
        let (mut equations, constraint_gates) = equations_of(circuit);
        let private = inputs + 1..variables;
        let Homes { homes, spares } = Homes::find(&equations, private);
        for (at, &variable) in spares.iter().enumerate() {
            let wire = variables + 3 * (constraint_gates + at / 2) + at % 2;
            equations.push(Equation { wire: Some(wire), terms: vec![(Fr::ONE, variable)] });
        }
        let mut is_home = vec![false; equations.len()];
        homes.iter().for_each(|home| is_home[home.equation] = true);
        let ties = (0..equations.len()).filter(|&at| !is_home[at]).collect();
        let gates = constraint_gates + spares.len().div_ceil(2);
        Self { inputs, variables, constraint_gates, gates, equations, homes, ties }
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn gates(&self) -> usize {
        self.gates
    }

    /// Returns the witness, followed by the wires that it gives.
    pub fn values(&self, witness: &[Fr]) -> Result<Vec<Fr>, ProveError> {
        if witness.len() != self.variables {
            let (expected, found) = (self.variables, witness.len());
            return Err(ProveError::WitnessLength { expected, found });
        }
        let mut values = witness.to_vec();
        values.resize(self.variables + 3 * self.gates, Fr::ZERO);
        for equation in &self.equations {
            if let Some(wire) = equation.wire {
                values[wire] = sum(&equation.terms, &values);
            }
        }
        for spare in values[self.variables + 3 * self.constraint_gates..].chunks_exact_mut(3) {
            spare[2] = spare[0] * spare[1];
        }
        Ok(values)
    }

    /// Whether the result of [`Self::values`] satisfies the circuit.
    pub fn is_satisfied(&self, values: &[Fr]) -> bool {
        let mut linear = self.equations.iter().filter(|equation| equation.wire.is_none());
        values[0] == Fr::ONE
            && self.gates_of(values, self.gates).iter().all(Gate::holds)
            && linear.all(|equation| sum(&equation.terms, values).is_zero())
    }

    /// Whether the wires among these values satisfy what a verifier checks with the challenge `z`.
    pub fn would_verify(&self, values: &[Fr], z: Fr) -> bool {
        let gates = self.gates_of(values, self.gates);
        let Flattened { weights, total } = self.flatten(z, &values[1..=self.inputs], self.gates);
        let weighed = |(gate, weight): (&Gate, &Gate)| {
            gate.left * weight.left + gate.right * weight.right + gate.output * weight.output
        };
        gates.iter().all(Gate::holds)
            && gates.iter().zip(&weights).map(weighed).sum::<Fr>() == total
    }

    /// Picks the wires out of a list with one number for each value, and pads them with zeros.
    pub fn gates_of(&self, values: &[Fr], length: usize) -> Vec<Gate> {
        let gate = |wires: &[Fr]| Gate { left: wires[0], right: wires[1], output: wires[2] };
        let mut gates: Vec<Gate> = values[self.variables..].chunks_exact(3).map(gate).collect();
        gates.resize(length, Gate::default());
        gates
    }

    /// Adds up the ties, times the powers of `z`, with each private variable replaced by what its
    /// home makes of it.
    pub fn flatten(&self, z: Fr, inputs: &[Fr], length: usize) -> Flattened {
        let mut weights = vec![Fr::ZERO; self.variables + 3 * self.gates];
        let mut power = z;
        for &tie in &self.ties {
            self.equations[tie].add_to(&mut weights, power);
            power *= z;
        }
        // Adding a multiple of its home takes a variable out. That brings in only earlier ones.
        for home in self.homes.iter().rev() {
            let multiple = weights[home.variable] * home.inverse;
            self.equations[home.equation].add_to(&mut weights, multiple);
        }
        let public = inputs.iter().zip(&weights[1..]).map(|(input, weight)| input * weight);
        let total = -(weights[0] + public.sum::<Fr>());
        Flattened { weights: self.gates_of(&weights, length), total }
    }
}

impl Gate {
    fn holds(&self) -> bool {
        self.left * self.right == self.output
    }
}

impl Equation {
    /// Adds `multiple` times the wire less the terms.
    fn add_to(&self, weights: &mut [Fr], multiple: Fr) {
        if let Some(wire) = self.wire {
            weights[wire] += multiple;
        }
        for &(coefficient, value) in &self.terms {
            weights[value] -= times(coefficient, multiple);
        }
    }
}

/// Returns the equations of a circuit's constraints, and the number of gates that they take.
fn equations_of(circuit: Constraints<'_>) -> (Vec<Equation>, usize) {
    let Constraints { a, b, c, variables, .. } = circuit;
    assert!(a.len() == b.len() && a.len() == c.len(), "the matrices differ in length");
    let mut terms = [a, b, c].into_iter().flatten().flatten();
    assert!(terms.all(|term| term.1 < variables), "a term names no variable");

    let mut equations = Vec::with_capacity(3 * a.len());
    let mut first_wires: HashMap<Terms, usize> = HashMap::new();
    let mut next_wire = variables;
    for row in 0..a.len() {
        let [left, right, output] = [a, b, c].map(|matrix| tidied(matrix[row].clone()));
        let linear = (as_constant(&left).map(|factor| (factor, &right)))
            .or_else(|| as_constant(&right).map(|factor| (factor, &left)));
        if let Some((factor, other)) = linear {
            let product = other.iter().map(|&(coefficient, at)| (factor * coefficient, at));
            let negated = output.iter().map(|&(coefficient, at)| (-coefficient, at));
            equations
                .push(Equation { wire: None, terms: tidied(product.chain(negated).collect()) });
            continue;
        }
        for mut terms in [left, right, output] {
            // Poseidon writes each of its long sums three times. The first wire stands for the rest.
            if terms.len() > 1 {
                let first = *first_wires.entry(terms.clone()).or_insert(next_wire);
                if first != next_wire {
                    terms = vec![(Fr::ONE, first)];
                }
            }
            equations.push(Equation { wire: Some(next_wire), terms });
            next_wire += 1;
        }
    }
    (equations, (next_wire - variables) / 3)
}

/// Sorts terms, adds up those of one variable, and drops zeros.
fn tidied(mut terms: Terms) -> Terms {
    terms.sort_unstable_by_key(|term| term.1);
    terms.dedup_by(|later, kept| {
        let is_same = later.1 == kept.1;
        if is_same {
            kept.0 += later.0;
        }
        is_same
    });
    terms.retain(|term| !term.0.is_zero());
    terms
}

/// The value of a sum that has no variable but the constant one.
fn as_constant(terms: &Terms) -> Option<Fr> {
    match terms[..] {
        [] => Some(Fr::ZERO),
        [(constant, 0)] => Some(constant),
        _ => None,
    }
}

fn sum(terms: &Terms, values: &[Fr]) -> Fr {
    terms.iter().map(|&(coefficient, value)| times(coefficient, values[value])).sum()
}

/// Multiplies by a coefficient, which is most often one.
fn times(coefficient: Fr, value: Fr) -> Fr {
    if coefficient == Fr::ONE { value } else { coefficient * value }
}
