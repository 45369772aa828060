//! Times personal keys: making them, checking them, and proving under them.

use anyhow::{Context, Result};
use fogbound_circuits::battleship::{Setup, Turn};
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::hangman::{Answer, WordProof};
use fogbound_circuits::lasers::Solution;
use fogbound_circuits::world::traceless::{self, Stride};
use fogbound_circuits::world::tracks::{self, Arrive, StepProof};
use fogbound_circuits::{Arkworks, Statement};
use fogbound_prover::Prover;
use rand::rngs::OsRng;
use verifier_gen::personal::{self, CheckedKey};
use verifier_gen::{R1cs, development, witness_of};

use super::timing::best;

/// The flags of the benchmark.
#[derive(clap::Args)]
pub struct Options {
    /// Only the games whose names hold this text
    #[arg(default_value = "")]
    filter: String,
    /// How often to time each step. The best time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
}

const STEPS: [&str; 7] = [
    "Build the circuits",
    "Make",
    "Check",
    "Restore",
    "Set up the provers",
    "Prove",
    "Prove under a ceremony's key",
];

pub fn run(options: &Options) -> Result<()> {
    let games: [(&str, &[&dyn Statement]); 5] = [
        ("battleship", &[&Setup::example(), &Turn::example()]),
        ("hangman", &[&WordProof::example(), &Answer::example()]),
        ("lasers", &[&Solution::example()]),
        ("world-traceless", &[&Folded(Stride::example()), &Folded(traceless::Answer::example())]),
        (
            "world-tracks",
            &[
                &Folded(StepProof::example()),
                &tracks::Answer::example(),
                &Folded(Arrive::example()),
            ],
        ),
    ];
    println!("Milliseconds, for all circuits of a game. Proofs are with tables.\n");
    println!("| Game | kB | {} |", STEPS.join(" | "));
    println!("|---|---|{}", "---|".repeat(STEPS.len()));
    for (game, statements) in games.iter().filter(|(game, _)| game.contains(&options.filter)) {
        let mut bytes = 0;
        let mut totals = [0.; STEPS.len()];
        for statement in *statements {
            let (size, times) = time_circuit(*statement, options.repeat)?;
            bytes += size;
            totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        }
        let totals = totals.map(|total| format!("{total:.1}")).join(" | ");
        println!("| {game} | {} | {totals} |", bytes / 1000);
    }
    Ok(())
}

/// Returns the size of a circuit's key, and the milliseconds of each of the [`STEPS`].
fn time_circuit(statement: &dyn Statement, repeat: u32) -> Result<(usize, [f64; STEPS.len()])> {
    let (r1cs, build) = best(repeat, || Ok(R1cs::of(Arkworks(statement))?))?;
    let (made, make) = best(repeat, || Ok(personal::make(&r1cs, &mut OsRng, &|_| ())))?;
    let (checked, check) = best(repeat, || Ok(personal::check(&r1cs, &made.bytes, &|_| ())?))?;
    let mut restored = Vec::new();
    let ((), restore) = best(repeat, || {
        restored.extend(CheckedKey::restore(&r1cs, &made.bytes, checked.receipt()));
        Ok(())
    })?;
    let (hardened, set_up) = best(repeat, || {
        Ok(restored.pop().context("a key was not restored")?.into_prover(Default::default()))
    })?;

    let witness = witness_of(Arkworks(statement))?;
    let time_proofs = |prover: Prover| {
        prover.warm_up();
        best(4 * repeat, || Ok(prover.prove_unchecked(&witness, &mut OsRng)?)).map(|(_, time)| time)
    };
    let prove = time_proofs(hardened)?;
    let prove_plain = time_proofs(Prover::new(development::key(&r1cs, &|_| ())))?;
    Ok((made.bytes.len(), [build, make, check, restore, set_up, prove, prove_plain]))
}
