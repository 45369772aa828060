//! Running a statement, for its constraints or for its witness.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError, Variable};

use crate::wire::Wire;

/// Something to prove, with the values that prove it.
pub trait Statement {
    /// Lays out the circuit. Its shape must not depend on the values.
    fn build(&self, cs: &mut Builder<'_>);

    /// Names the circuit in a mutant's name.
    #[cfg(feature = "mutants")]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// The error for a witness that breaks a constraint, with the name of the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the witness breaks the rule that {0}")]
pub struct Unsatisfied(pub &'static str);

/// Computes the full witness of a true statement: a one, the public inputs, then the private
/// values. Fails with the first rule that a false statement breaks.
pub fn witness(statement: &dyn Statement) -> Result<Vec<Fr>, Unsatisfied> {
    let trace = trace(statement, &mut |_, _, value| value);
    trace.broken.map_or(Ok(trace.witness), Err)
}

/// Runs `statement` as a cheater would. `tamper` sees the number, name and honest value of each
/// private variable and returns the value to use; all that follows is computed from that.
pub fn trace(
    statement: &dyn Statement,
    tamper: &mut dyn FnMut(usize, &'static str, Fr) -> Fr,
) -> Trace {
    let builder = Builder::run(statement, ConstraintSystemRef::None, tamper);
    let inputs = builder.public.len();
    let witness = [&[Fr::ONE], &builder.public[..], &builder.private[..]].concat();
    Trace { witness, inputs, broken: builder.broken }
}

/// The outcome of one run of a circuit.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The values of the run: a one, the public inputs, then the private values.
    pub witness: Vec<Fr>,
    /// The first constraint that does not hold.
    pub broken: Option<Unsatisfied>,
    inputs: usize,
}

impl Trace {
    /// The public inputs.
    pub fn inputs(&self) -> &[Fr] {
        &self.witness[1..=self.inputs]
    }
}

/// A [`Statement`] as a circuit for any arkworks tool.
#[derive(Clone, Copy)]
pub struct Arkworks<'a>(pub &'a dyn Statement);

impl ConstraintSynthesizer<Fr> for Arkworks<'_> {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let mut honest = |_, _, value| value;
        Builder::run(self.0, system, &mut honest).failure.map_or(Ok(()), Err)
    }
}

/// Collects a circuit's variables and constraints.
///
/// Unlike arkworks' gadgets it folds no constants away, so an impossible constraint between
/// constants is still a constraint.
pub struct Builder<'a> {
    system: ConstraintSystemRef<Fr>,
    tamper: &'a mut dyn FnMut(usize, &'static str, Fr) -> Fr,
    public: Vec<Fr>,
    private: Vec<Fr>,
    /// The inputs so far, while they are kept private in order to be folded.
    gathered: Option<Vec<Wire>>,
    broken: Option<Unsatisfied>,
    failure: Option<SynthesisError>,
    #[cfg(feature = "mutants")]
    circuit: &'static str,
}

impl<'a> Builder<'a> {
    fn run(
        statement: &dyn Statement,
        system: ConstraintSystemRef<Fr>,
        tamper: &'a mut dyn FnMut(usize, &'static str, Fr) -> Fr,
    ) -> Self {
        let mut builder = Self {
            system,
            tamper,
            public: vec![],
            private: vec![],
            gathered: None,
            broken: None,
            failure: None,
            #[cfg(feature = "mutants")]
            circuit: statement.name(),
        };
        statement.build(&mut builder);
        builder
    }

    /// Lays out `statement` with private variables in place of its public inputs, and returns those.
    /// Nothing binds them until the caller does.
    pub(crate) fn gather_inputs(&mut self, statement: &dyn Statement) -> Vec<Wire> {
        let outer = self.gathered.replace(Vec::new());
        statement.build(self);
        std::mem::replace(&mut self.gathered, outer).unwrap_or_default()
    }

    /// Allocates the next public input.
    pub fn input(&mut self, value: Fr) -> Wire {
        if let Some(mut gathered) = self.gathered.take() {
            let wire = self.private("a folded input", value);
            gathered.push(wire.clone());
            self.gathered = Some(gathered);
            return wire;
        }
        self.public.push(value);
        let variable = self.record(|system| system.new_input_variable(|| Ok(value)));
        Wire::variable(value, variable)
    }

    /// Makes `wire` the next public input.
    pub fn output(&mut self, rule: &'static str, wire: &Wire) {
        let public = self.input(wire.value());
        self.enforce_equal(rule, wire, &public);
    }

    /// Allocates a private variable. The prover can set it to anything that later constraints
    /// allow.
    pub fn private(&mut self, name: &'static str, value: Fr) -> Wire {
        let value = (self.tamper)(self.private.len(), name, value);
        self.private.push(value);
        let variable: Option<Variable> =
            self.record(|system| system.new_witness_variable(|| Ok(value)));
        Wire::variable(value, variable)
    }

    /// Requires `a * b = c`.
    pub fn enforce(&mut self, rule: &'static str, a: &Wire, b: &Wire, c: &Wire) {
        #[cfg(feature = "mutants")]
        if crate::mutants::removes(self.circuit, rule) {
            return;
        }
        if self.broken.is_none() && a.value() * b.value() != c.value() {
            self.broken = Some(Unsatisfied(rule));
        }
        self.record(|system| {
            system.enforce_r1cs_constraint(
                || a.combination(),
                || b.combination(),
                || c.combination(),
            )
        });
    }

    /// Requires `a = b`.
    pub fn enforce_equal(&mut self, rule: &'static str, a: &Wire, b: &Wire) {
        self.enforce(rule, a, &Wire::constant(1), b);
    }

    /// Computes `a * b`, for one constraint.
    pub fn product(&mut self, name: &'static str, a: &Wire, b: &Wire) -> Wire {
        let product = self.private(name, a.value() * b.value());
        self.enforce(name, a, b, &product);
        product
    }

    /// Computes `a / b`, for one constraint. If both can be zero, the result is the prover's
    /// choice.
    pub fn quotient(&mut self, name: &'static str, a: &Wire, b: &Wire) -> Wire {
        self.quotient_by(name, a, b, Fr::ZERO)
    }

    /// Computes `a / b` as [`Self::quotient`] does, but much more quickly if `hint` is the inverse
    /// of `b`.
    pub(crate) fn quotient_by(&mut self, name: &'static str, a: &Wire, b: &Wire, hint: Fr) -> Wire {
        let inverse = Some(hint).filter(|&hint| hint * b.value() == Fr::ONE);
        let inverse = inverse.or_else(|| b.value().inverse()).unwrap_or_default();
        let quotient = self.private(name, a.value() * inverse);
        self.enforce(name, &quotient, b, a);
        quotient
    }

    fn record<T>(
        &mut self,
        action: impl FnOnce(&ConstraintSystemRef<Fr>) -> Result<T, SynthesisError>,
    ) -> Option<T> {
        if self.system.is_none() {
            return None;
        }
        action(&self.system).map_err(|error| self.failure = Some(error)).ok()
    }
}
