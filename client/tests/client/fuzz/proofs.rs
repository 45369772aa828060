//! The keys and the proofs that come from other players.

use fogbound::lasers::{Level, Notary, Solved};
use fogbound_prover::{Bulletproofs, Fr};
use testkit::fuzz;
use testkit::maker::Maker;
use verifier_gen::{R1cs, personal};

use super::is_printable;
use crate::support::rng;

/// The circuit for "I know two factors of the input", and a witness.
fn factors() -> (R1cs, [Fr; 4]) {
    let [a, b, c] = [2, 3, 1].map(|variable| vec![vec![(Fr::from(1), variable)]]);
    (R1cs { inputs: 1, variables: 4, a, b, c }, [1, 15, 3, 5].map(Fr::from))
}

pub fn personal_keys(cases: u64) {
    let (r1cs, _) = factors();
    let maker = Maker::honest([&r1cs.a, &r1cs.b, &r1cs.c], r1cs.inputs, r1cs.variables, 0);
    let is_taken = |key: &[u8]| personal::check(&r1cs, key, &|_| ()).is_ok();
    let (key, points) = (maker.bytes(), maker.points());
    fuzz::run("personal keys", cases, std::slice::from_ref(&key), |damaged| {
        assert_eq!(is_taken(damaged), damaged == key);
        damaged == key
    });
    // A maker can prove knowledge of its secrets for any points.
    fuzz::run("personal keys' points", cases, std::slice::from_ref(&points), |damaged| {
        assert_eq!(is_taken(&maker.sign(damaged.to_vec())), damaged == points);
        damaged == points
    });
}

pub fn bulletproofs(cases: u64) {
    let (r1cs, witness) = factors();
    let system = Bulletproofs::new(&r1cs);
    let proofs = [0, 1].map(|seed| system.prove(&witness, &mut rng(seed)).unwrap());
    fuzz::run("Bulletproofs", cases, &proofs, |proof| {
        let holds = system.verify(proof, &witness[1..2]);
        assert_eq!(holds, proofs.iter().any(|honest| honest == proof));
        holds
    });
}

pub fn solved_puzzles(cases: u64) {
    let notary = Notary::default();
    let level = &Level::built_in()[0];
    let (puzzle, solution) = (&level.puzzle, level.check_solution("mirror D3 nw").unwrap());
    let solved = notary.prove(puzzle, &solution, "Zoë", &|_| ()).unwrap();
    fuzz::run("solved puzzles", cases, &[solved.to_string().into()], |text| {
        let read = String::from_utf8_lossy(text).parse::<Solved>();
        read.inspect(|read| assert_eq!(*read, solved)).is_ok()
    });
    // Whoever writes one can also write its checksum.
    fuzz::run("solved puzzles' fields", cases, &[alloy_rlp::encode(&solved)], |fields| {
        let text = format!("lasers1{}", bs58::encode(fields).with_check().into_string());
        let Ok(read) = text.parse::<Solved>() else { return false };
        assert!(is_printable(&read.name));
        assert_eq!(notary.verify(puzzle, &read).is_ok(), read == solved);
        read == solved
    });
}
