//! What holds of every circuit: a prover chooses its secrets and nothing else.

use std::collections::BTreeMap;

use fogbound_circuits::battleship::{Setup, Turn};
use fogbound_circuits::draw::ShownDice;
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::hangman::{Answer, WordProof};
use fogbound_circuits::lasers::Solution;
use fogbound_circuits::world::open::{Enrol, Settle, Tell, Walk};
use fogbound_circuits::world::traceless::{Answer as TracelessAnswer, Stride};
use fogbound_circuits::world::tracks::{Answer as TracksAnswer, Arrive, StepProof};
use fogbound_circuits::{Fr, Statement, Unsatisfied, trace};
use verifier_gen::checks::unconstrained_variables;

use crate::{Checker, INVERSE_HINT};

/// The variables that are neither bits nor computed. The tests of each game try false ones.
const CHOSEN: [&str; 21] = [
    INVERSE_HINT,
    "a beam",
    "a face",
    "a folded input",
    "a listed tag",
    "a salt",
    "a seal's key",
    "a ship's column",
    "a ship's row",
    "a sibling",
    "a target gets every part of its colour",
    "an answer's tag",
    "the draw's key",
    "the explorer's key",
    "the match key",
    "the memory's digest",
    "the nonce received",
    "the ordinate",
    "the salt",
    "the shot",
    "the word",
];

/// Checks that the first variable of each name cannot be changed, unless the prover is to choose
/// it. A sum of bits holds one field of a packed input. Were they any numbers, it could spill into
/// the next.
fn bits_and_computed_values_are_fixed(statement: &dyn Statement) {
    let mut firsts = BTreeMap::new();
    let honest = trace(statement, &mut |at, name, value| {
        firsts.entry(name).or_insert(at);
        value
    });
    assert_eq!(honest.broken, None);
    firsts.retain(|name, _| !CHOSEN.contains(name));
    let checker = Checker::of(statement);
    for (name, first) in firsts {
        let cheat = checker
            .trace(statement, &mut |at, _, value| value + Fr::from(2 * u8::from(at == first)));
        assert_eq!(cheat.broken, Some(Unsatisfied(name)));
    }
}

/// The public inputs that can change while all else stays.
fn free_inputs(statement: &dyn Statement) -> Vec<usize> {
    let Checker(circuit, _) = Checker::of(statement);
    let free = unconstrained_variables(&circuit, &trace(statement, &mut |_, _, it| it).witness);
    free.into_iter().filter(|&at| at <= circuit.inputs).map(|at| at - 1).collect()
}

/// Makes the two tests of each circuit. Each module has the name of the one that holds the
/// circuit's other tests.
macro_rules! circuits {
    ($($module:ident: $($statement:expr => $free:expr),+;)+) => {$(
        mod $module {
            use super::*;

            #[test]
            fn a_prover_chooses_only_its_secrets() {
                $(bits_and_computed_values_are_fixed(&$statement);)+
            }

            #[test]
            fn constraints_fix_each_input_that_a_prover_supplies() {
                $(assert_eq!(free_inputs(&$statement), Vec::<usize>::from($free));)+
            }
        }
    )+};
}

// The contract supplies the free ones, and Groth16 itself binds them: a challenge, or the query and
// answers for the three doors that a stride does not read. Folding binds even those.
circuits! {
    setup: Setup::example() => [];
    turn: Turn::example() => [];
    hangman: WordProof::example() => [0], Answer::example() => [];
    draw: ShownDice::example() => [];
    lasers: Solution::example() => [0];
    open:
        Enrol::example() => [], Folded(Enrol::example()) => [],
        Walk::example() => [], Folded(Walk::example()) => [],
        Tell::example() => [], Folded(Tell::example()) => [],
        Settle::example() => [], Folded(Settle::example()) => [];
    traceless:
        Stride::example() => [3, 4, 5, 9, 10, 11, 15, 16, 17, 21, 22, 23],
        Folded(Stride::example()) => [],
        TracelessAnswer::example() => [], Folded(TracelessAnswer::example()) => [];
    tracks:
        StepProof::example() => [], Folded(StepProof::example()) => [],
        Arrive::example() => [], Folded(Arrive::example()) => [],
        TracksAnswer::example() => [];
}
