//! Every circuit against its plain rules, and against cheaters who set any witness they like.

mod all;
mod bulletproofs;
mod draw;
mod fleet_rules;
mod gadgets;
mod hangman;
mod lasers;
mod proofs;
mod setup;
mod turn;
mod world;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use bulletproofs::Refuser;
use fogbound_circuits::{Arkworks, Builder, Fr, Statement, Trace, trace};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use verifier_gen::{R1cs, checks};

/// The name of a zero test's helper variable, which is free when the tested wire is zero.
const INVERSE_HINT: &str = "a zero test's inverse";

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

/// A statement made of one closure, for testing a gadget alone.
struct Gadget<F: Fn(&mut Builder<'_>)>(F);

impl<F: Fn(&mut Builder<'_>)> Statement for Gadget<F> {
    fn build(&self, cs: &mut Builder<'_>) {
        self.0(cs)
    }
}

/// A circuit's real matrices, against which these tests check every witness. Bulletproofs must
/// refuse each one that breaks them.
struct Checker(R1cs, OnceLock<Arc<Refuser>>);

impl Checker {
    fn of(example: &dyn Statement) -> Self {
        Self(R1cs::of(Arkworks(example)).unwrap(), OnceLock::new())
    }

    fn refuse(&self, witness: &[Fr]) {
        self.1.get_or_init(|| Refuser::of(&self.0)).refuse(witness);
    }

    /// The first constraint that `witness` breaks.
    fn first_broken(&self, witness: &[Fr]) -> Option<usize> {
        checks::first_broken(&self.0, witness).inspect(|_| self.refuse(witness))
    }

    /// Runs `statement` with each variable set to what `tamper` makes of its number, name and value.
    fn trace(
        &self,
        statement: &dyn Statement,
        tamper: &mut dyn FnMut(usize, &'static str, Fr) -> Fr,
    ) -> Trace {
        let trace = trace(statement, tamper);
        if trace.broken.is_some() {
            self.refuse(&trace.witness);
        }
        trace
    }

    /// The honest witness of a statement that may be false.
    fn witness(&self, statement: &dyn Statement) -> Option<Vec<Fr>> {
        let trace = self.trace(statement, &mut |_, _, value| value);
        trace.broken.is_none().then_some(trace.witness)
    }

    /// Runs `statement` with the `n`th variable of each given name forced, and all that follows
    /// recomputed.
    fn force(&self, statement: &dyn Statement, forced: &[(&str, usize, Fr)]) -> Trace {
        let mut seen = Vec::new();
        let mut applied = 0;
        let trace = trace(statement, &mut |_, name, honest| {
            if !forced.iter().any(|entry| entry.0 == name) {
                return honest;
            }
            let n = seen.iter().filter(|&&earlier| earlier == name).count();
            seen.push(name);
            let hit = forced.iter().find(|entry| (entry.0, entry.1) == (name, n));
            applied += usize::from(hit.is_some());
            hit.map_or(honest, |entry| entry.2)
        });
        assert_eq!(applied, forced.len(), "a forced variable does not exist");
        assert_eq!(self.first_broken(&trace.witness).is_some(), trace.broken.is_some());
        trace
    }

    /// The rule that the forced witness breaks first.
    fn broken_rule(&self, statement: &dyn Statement, forced: &[(&str, usize, Fr)]) -> &'static str {
        self.force(statement, forced).broken.expect("the cheat satisfies the circuit").0
    }

    /// The names of the variables that can change alone.
    fn unconstrained(&self, statement: &dyn Statement) -> BTreeSet<&'static str> {
        let mut names = vec!["a public input"; 1 + self.0.inputs];
        let trace = trace(statement, &mut |_, name, value| {
            names.push(name);
            value
        });
        let free = checks::unconstrained_variables(&self.0, &trace.witness);
        free.into_iter().map(|variable| names[variable]).collect()
    }

    fn digest(&self) -> String {
        self.0.digest()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
