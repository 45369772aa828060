//! A value in a circuit, as a linear combination of its variables.

use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use ark_relations::gr1cs::{LinearCombination, Variable};

/// A linear combination of a circuit's variables, with its value. Adding and scaling are free.
///
/// When only a witness is wanted, `terms` stays empty, so that a wire costs little more than
/// its value.
#[derive(Clone, Debug, Default)]
pub struct Wire {
    value: Fr,
    constant: Fr,
    terms: LinearCombination<Fr>,
}

impl Wire {
    /// A wire that the circuit fixes.
    pub fn constant(value: impl Into<Fr>) -> Self {
        let value = value.into();
        Self { value, constant: value, terms: LinearCombination::zero() }
    }

    pub(crate) fn variable(value: Fr, variable: Option<Variable>) -> Self {
        Self { value, constant: Fr::ZERO, terms: variable.map(Into::into).unwrap_or_default() }
    }

    /// The wire's value in this run. Use it to compute hints, and never to choose constraints.
    pub fn value(&self) -> Fr {
        self.value
    }

    /// One minus this wire: for a bit, its opposite.
    pub fn not(&self) -> Self {
        Self::constant(1) - self
    }

    pub(crate) fn combination(&self) -> LinearCombination<Fr> {
        let constant = [(self.constant, Variable::One)];
        let terms = constant.iter().chain(self.terms.iter()).copied();
        LinearCombination(terms.filter(|(coefficient, _)| *coefficient != Fr::ZERO).collect())
    }
}

impl Add<&Wire> for Wire {
    type Output = Wire;

    fn add(mut self, other: &Wire) -> Wire {
        self.value += other.value;
        self.constant += other.constant;
        if !other.terms.is_empty() {
            self.terms = &self.terms + &other.terms;
        }
        self
    }
}

impl Sub<&Wire> for Wire {
    type Output = Wire;

    fn sub(self, other: &Wire) -> Wire {
        -other.clone() + &self
    }
}

impl Neg for Wire {
    type Output = Wire;

    fn neg(self) -> Wire {
        Wire { value: -self.value, constant: -self.constant, terms: -self.terms }
    }
}

impl<Factor: Into<Fr>> Mul<Factor> for Wire {
    type Output = Wire;

    fn mul(mut self, factor: Factor) -> Wire {
        let factor = factor.into();
        self.value *= factor;
        if self.constant != Fr::ZERO {
            self.constant *= factor;
        }
        self.terms *= factor;
        self
    }
}

impl<Factor: Into<Fr>> Mul<Factor> for &Wire {
    type Output = Wire;

    fn mul(self, factor: Factor) -> Wire {
        self.clone() * factor
    }
}

impl Sum for Wire {
    fn sum<I: Iterator<Item = Wire>>(wires: I) -> Wire {
        wires.fold(Wire::default(), Add::add)
    }
}

/// Lets either operand be owned or borrowed, so that formulas read like formulas.
macro_rules! by_value_or_reference {
    ($operation:ident, $method:ident) => {
        impl $operation<Wire> for Wire {
            type Output = Wire;
            fn $method(self, other: Wire) -> Wire {
                self.$method(&other)
            }
        }
        impl $operation<Wire> for &Wire {
            type Output = Wire;
            fn $method(self, other: Wire) -> Wire {
                self.clone().$method(&other)
            }
        }
        impl $operation<&Wire> for &Wire {
            type Output = Wire;
            fn $method(self, other: &Wire) -> Wire {
                self.clone().$method(other)
            }
        }
    };
}

by_value_or_reference!(Add, add);
by_value_or_reference!(Sub, sub);
