//! The games' circuits in WebAssembly: times what the engine does with them, and hands out their keys.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, reason = "exports and imports need it")]

use fogbound_circuits::battleship::{MatchKey, Salt, Setup, Turn};
use fogbound_circuits::hangman::WordProof;
use fogbound_circuits::{Arkworks, Fr, Statement, witness};
use fogbound_prover::{Bulletproofs, Prover, wtns};
use rand::Rng;
use rand::rngs::OsRng;
use verifier_gen::{R1cs, development, personal};

#[link(wasm_import_module = "bench")]
unsafe extern "C" {
    /// The time in milliseconds.
    safe fn now() -> f64;
    fn take_time(name: *const u8, length: usize, milliseconds: f64);
    fn take_file(name: *const u8, length: usize, file: *const u8, file_length: usize);
    fn fill_with_randomness(target: *mut u8, length: usize);
}

getrandom::register_custom_getrandom!(fill);

fn fill(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    // SAFETY: the host writes only within the slice.
    unsafe { fill_with_randomness(bytes.as_mut_ptr(), bytes.len()) };
    Ok(())
}

/// Runs `work` so many times, reports the median time, and gives the last result.
fn time<T>(name: &str, runs: usize, mut work: impl FnMut() -> T) -> T {
    let mut times = Vec::new();
    loop {
        let started = now();
        let result = work();
        times.push(now() - started);
        if times.len() == runs {
            times.sort_by(f64::total_cmp);
            // SAFETY: the host only reads the name.
            unsafe { take_time(name.as_ptr(), name.len(), times[runs / 2]) };
            return result;
        }
    }
}

/// A turn with secrets as wide as a real one's.
fn turn() -> Turn {
    let rng = &mut OsRng;
    Turn {
        challenge: rng.r#gen(),
        key: MatchKey(rng.r#gen()),
        received_nonce: rng.r#gen(),
        salt: Salt::random(rng),
        next_salt: Salt::random(rng),
        ..Turn::example()
    }
}

fn circuit_of(statement: &dyn Statement) -> R1cs {
    R1cs::of(Arkworks(statement)).expect("a game's circuit builds")
}

fn witness_of(statement: &dyn Statement) -> Vec<Fr> {
    witness(statement).expect("an example is true")
}

/// Times a battleship match's work in the order in which a fresh page meets it.
#[unsafe(no_mangle)]
pub extern "C" fn time_battleship() {
    let turn = turn();
    let circuits = [circuit_of(&Setup::example()), circuit_of(&turn)];
    let made = time("Making the personal keys", 1, || {
        circuits.each_ref().map(|circuit| personal::make(circuit, &mut OsRng, &|_| ()))
    });
    let [_, checked] = time("Checking them", 1, || {
        [0, 1].map(|at| {
            personal::check(&circuits[at], &made[at].bytes, &|_| ()).expect("it is honest")
        })
    });
    let prover: Prover = checked.into_prover(Default::default());
    let checked_turn = || prover.prove(&witness_of(&turn), &mut OsRng).expect("the turn is true");
    time("A turn without tables, verified", 5, checked_turn);
    time("Its tables", 1, || prover.warm_up());
    time("A turn with its witness", 21, || {
        prover.prove_unchecked(&witness_of(&turn), &mut OsRng).is_ok()
    });
    time("The same, verified", 21, checked_turn);

    let system = time("Preparing its Bulletproofs", 1, || Bulletproofs::new(&circuits[1]));
    let bulletproof = || system.prove(&witness_of(&turn), &mut OsRng).expect("the turn is true");
    time("A turn as a Bulletproof, without tables", 3, bulletproof);
    time("Their tables", 1, || system.warm_up());
    let proof = time("A turn as a Bulletproof", 9, bulletproof);
    let inputs = &witness_of(&turn)[1..=circuits[1].inputs];
    assert!(time("Verifying that", 9, || system.verify(&proof, inputs)));
}

/// Hands out a key and a witness of some of the games' circuits.
#[unsafe(no_mangle)]
pub extern "C" fn write_files() {
    let statements: [(&str, &dyn Statement); 3] = [
        ("battleship-turn", &turn()),
        ("battleship-fleet", &Setup::example()),
        ("hangman-word", &WordProof::example()),
    ];
    for (name, statement) in statements {
        let key = development::key(&circuit_of(statement), &|_| ()).to_zkey();
        for (ending, file) in [("zkey", key), ("wtns", wtns::write(&witness_of(statement)))] {
            let name = format!("{name}.{ending}");
            // SAFETY: the host only reads the name and the file.
            unsafe { take_file(name.as_ptr(), name.len(), file.as_ptr(), file.len()) };
        }
    }
}
