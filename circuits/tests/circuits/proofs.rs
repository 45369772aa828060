use fogbound_circuits::battleship::{FleetKind, Setup};
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::hangman::{Answer, WordProof};
use fogbound_circuits::lasers::Solution;
use fogbound_circuits::world::open::{Enrol, Settle, Tell, Walk};
use fogbound_circuits::world::traceless::{self, Stride};
use fogbound_circuits::{Arkworks, Statement, Unsatisfied, witness};
use fogbound_prover::Prover;
use verifier_gen::{checks, development, witness_of};

use crate::setup::random_setup;
use crate::turn::example_turn;
use crate::{Checker, rng};

#[test]
fn proofs_verify_and_bind_every_public_input() {
    let statements: [&dyn Statement; 11] = [
        &random_setup(FleetKind::Classic, 0),
        &example_turn("A1"),
        &WordProof::example(),
        &Answer::example(),
        &Solution::example(),
        &Folded(Stride::example()),
        &Folded(traceless::Answer::example()),
        &Folded(Enrol::example()),
        &Folded(Walk::example()),
        &Folded(Tell::example()),
        &Folded(Settle::example()),
    ];
    for statement in statements {
        let Checker(r1cs, _) = Checker::of(statement);
        let prover = Prover::new(development::key(&r1cs, &|_| ()));
        let witness = witness(statement).unwrap();
        assert_eq!(witness, witness_of(Arkworks(statement)).unwrap());
        let proof = prover.prove(&witness, &mut rng(0)).unwrap();
        assert_eq!(
            checks::unbound_inputs(prover.verifying_key(), &proof, &witness[1..=r1cs.inputs]),
            [0usize; 0]
        );
    }
}

#[test]
fn a_false_statement_is_a_typed_error_that_names_the_rule() {
    struct Absurd;
    impl Statement for Absurd {
        fn build(&self, cs: &mut fogbound_circuits::Builder<'_>) {
            Setup::example().build(cs);
            fogbound_circuits::gadgets::bits::bit(cs, "two is a bit", 2.into());
        }
    }
    assert_eq!(witness(&Absurd), Err(Unsatisfied("two is a bit")));
}
