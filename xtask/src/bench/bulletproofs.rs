//! Times our Bulletproofs on one core: beside dalek's, and on every circuit of the games.

use anyhow::{Result, ensure};
use bulletproofs::{BulletproofGens, PedersenGens, RangeProof};
use curve25519_dalek::Scalar;
use fogbound_circuits::battleship::{Setup, Turn};
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::hangman::{self, WordProof};
use fogbound_circuits::lasers::Solution;
use fogbound_circuits::world::open::{Enrol, Settle, Tell, Walk};
use fogbound_circuits::world::traceless::{self, Stride};
use fogbound_circuits::world::tracks::{self, Arrive, StepProof};
use fogbound_circuits::{Arkworks, Statement};
use fogbound_prover::{Bulletproofs, TableBudget};
use merlin::Transcript;
use rand::Rng;
use rand::rngs::OsRng;
use verifier_gen::{R1cs, witness_of};

use super::circuits::Shape;
use super::timing::best;

/// The flags of the benchmark.
#[derive(clap::Args)]
pub struct Options {
    /// Only the rows whose names hold this text
    #[arg(default_value = "")]
    filter: String,
    /// How often to time each step. The best time counts
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Use no vector instructions in our prover, even if the CPU has them
    #[arg(long)]
    portable: bool,
}

/// The bits of one of dalek's ranges, each of which is a multiplier.
const RANGE_BITS: usize = 64;

pub fn run(options: &Options) -> Result<()> {
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    one_core.install(|| {
        against_dalek(options)?;
        on_the_games(options)
    })
}

fn against_dalek(options: &Options) -> Result<()> {
    println!("Milliseconds on one core, with tables. A ratio above 1 is in our favour.\n");
    println!("| Circuit | Multipliers | Prove | dalek | Ratio | Verify | dalek | Ratio |");
    println!("|---|---|---|---|---|---|---|---|");
    let shapes = [("bit-heavy", Shape::BitHeavy), ("full-width", Shape::FullWidth)];
    for (name, shape) in shapes.into_iter().filter(|shape| shape.0.contains(&options.filter)) {
        for multipliers in [1024, 4096] {
            let ours = Timed::of(&*padded(shape, multipliers), options)?;
            ensure!(ours.system.padded_multipliers() == multipliers, "{name} has another size");
            let [prove, verify] = ours.time(options.repeat)?;
            let [their_prove, their_verify] = time_dalek(multipliers, options.repeat)?;
            println!(
                "| {name} | {multipliers} | {prove:.1} | {their_prove:.1} | {:.2} | {verify:.2} \
                 | {their_verify:.2} | {:.2} |",
                their_prove / prove,
                their_verify / verify,
            );
        }
    }
    Ok(())
}

/// The largest circuit of a shape that has at most so many multipliers.
fn padded(shape: Shape, multipliers: usize) -> Box<dyn Statement> {
    let fits = |circuit: &dyn Statement| {
        let r1cs = R1cs::of(Arkworks(circuit)).expect("the benchmark's circuits build");
        Bulletproofs::new(&r1cs).multipliers() <= multipliers
    };
    let sizes = (0..multipliers + multipliers / 16).rev().step_by(60);
    sizes.map(|size| shape.circuit(size)).find(|it| fits(&**it)).expect("an empty circuit fits")
}

/// Times one aggregated range proof with so many multipliers, and its check.
fn time_dalek(multipliers: usize, repeat: u32) -> Result<[f64; 2]> {
    let ranges = multipliers / RANGE_BITS;
    let (vectors, pedersen) = (BulletproofGens::new(RANGE_BITS, ranges), PedersenGens::default());
    let values: Vec<u64> = (0..ranges).map(|_| OsRng.r#gen()).collect();
    let blindings: Vec<Scalar> = (0..ranges).map(|_| Scalar::random(&mut OsRng)).collect();
    let fresh = || Transcript::new(b"benchmark");
    let ((proof, commitments), prove) = best(repeat, || {
        let transcript = &mut fresh();
        Ok(RangeProof::prove_multiple(
            &vectors, &pedersen, transcript, &values, &blindings, RANGE_BITS,
        )?)
    })?;
    let ((), verify) = best(repeat, || {
        Ok(proof.verify_multiple(&vectors, &pedersen, &mut fresh(), &commitments, RANGE_BITS)?)
    })?;
    Ok([prove, verify])
}

fn on_the_games(options: &Options) -> Result<()> {
    let circuits: [(&str, &dyn Statement); 14] = [
        ("battleship fleet", &Setup::example()),
        ("battleship turn", &Turn::example()),
        ("hangman word", &WordProof::example()),
        ("hangman answer", &hangman::Answer::example()),
        ("lasers", &Solution::example()),
        ("open enrol", &Folded(Enrol::example())),
        ("open walk", &Folded(Walk::example())),
        ("open tell", &Folded(Tell::example())),
        ("open settle", &Folded(Settle::example())),
        ("traceless stride", &Folded(Stride::example())),
        ("traceless answer", &Folded(traceless::Answer::example())),
        ("tracks step", &Folded(StepProof::example())),
        ("tracks answer", &tracks::Answer::example()),
        ("tracks arrive", &Folded(Arrive::example())),
    ];
    println!(
        "\n| Circuit | Constraints | Multipliers | Padded | Bytes | Prepare | Prove | Verify |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (name, statement) in circuits.into_iter().filter(|it| it.0.contains(&options.filter)) {
        let timed = Timed::of(statement, options)?;
        let Timed { r1cs, system, prepare, .. } = &timed;
        // The largest circuits take seconds, and vary less.
        let repeat = if system.multipliers() > 8192 { 1 } else { options.repeat };
        let [prove, verify] = timed.time(repeat)?;
        println!(
            "| {name} | {} | {} | {} | {} | {prepare:.0} | {prove:.1} | {verify:.1} |",
            r1cs.constraints(),
            system.multipliers(),
            system.padded_multipliers(),
            system.proof_bytes(),
        );
    }
    Ok(())
}

/// A circuit that is ready to be timed.
struct Timed {
    r1cs: R1cs,
    witness: Vec<fogbound_prover::Fr>,
    system: Bulletproofs,
    /// The milliseconds that its layout and generators took.
    prepare: f64,
}

impl Timed {
    fn of(statement: &dyn Statement, options: &Options) -> Result<Self> {
        let r1cs = R1cs::of(Arkworks(statement))?;
        let (system, prepare) = best(1, || {
            let (portable, budget) = (options.portable, TableBudget::default());
            Ok(Bulletproofs::with_options(&r1cs, fogbound_prover::Options { portable, budget }))
        })?;
        system.warm_up();
        Ok(Self { witness: witness_of(Arkworks(statement))?, r1cs, system, prepare })
    }

    /// Returns the milliseconds of a proof, and of its check.
    fn time(&self, repeat: u32) -> Result<[f64; 2]> {
        let (proof, prove) = best(repeat, || Ok(self.system.prove(&self.witness, &mut OsRng)?))?;
        let inputs = &self.witness[1..=self.r1cs.inputs];
        let (holds, verify) = best(repeat, || Ok(self.system.verify(&proof, inputs)))?;
        ensure!(holds, "an honest proof was refused");
        Ok([prove, verify])
    }
}
