//! `fog-prove`: a Groth16 proof for any circom project, with rapidsnark's arguments.

use std::fs::{self, File};
use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fogbound_prover::{FormatError, Options, Prover, TableBudget, binfile, json, wtns};
use rand::rngs::OsRng;

/// Makes a Groth16 proof on BN254 from snarkjs's files. RAYON_NUM_THREADS limits the cores used.
#[derive(Parser)]
#[command(name = "fog-prove", version)]
struct Arguments {
    /// The proving key
    zkey: PathBuf,
    /// The witness
    wtns: PathBuf,
    /// Where to write the proof
    #[arg(value_name = "PROOF.json")]
    proof: PathBuf,
    /// Where to write the public inputs
    #[arg(value_name = "PUBLIC.json")]
    public: PathBuf,
    /// Then build tables, prove N more times with them, and report the times
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroUsize>,
    /// Use no vector instructions, even if the CPU has them
    #[arg(long)]
    portable: bool,
    /// The most memory that --repeat may use for tables
    #[arg(long, value_name = "MB", default_value_t = 512, requires = "repeat")]
    table_memory: usize,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    check_outputs(arguments)?;
    let started = Instant::now();
    let bytes = arguments.repeat.map_or(0, |_| arguments.table_memory.saturating_mul(1_000_000));
    let options = Options { portable: arguments.portable, budget: TableBudget::new(bytes) };
    let witness = read(&arguments.wtns, |file| wtns::read(&binfile::load(file, "wtns")?))?;
    let prover = read(&arguments.zkey, |file| read_key(file, options))?;
    let inputs = 1..prover.verifying_key().gamma_abc_g1.len();

    let mut times = Vec::new();
    if let Some(repeat) = arguments.repeat {
        let path = prover.instructions();
        println!("path: {path}, threads: {}", rayon::current_num_threads());
        println!("load: {:.2} ms", milliseconds(started));
        let started = Instant::now();
        let megabytes = prover.warm_up() as f64 / 1e6;
        println!("tables: {:.2} ms, {megabytes:.1} MB", milliseconds(started));
        for _ in 0..repeat.get() {
            let started = Instant::now();
            prover.prove_unchecked(&witness, &mut OsRng)?;
            times.push(milliseconds(started));
        }
        times.sort_by(f64::total_cmp);
        let (best, median, worst) = (times[0], times[times.len() / 2], times[times.len() - 1]);
        println!("{repeat} proofs: best {best:.2} ms, median {median:.2} ms, worst {worst:.2} ms");
    }
    let proof = prover.prove(&witness, &mut OsRng)?;
    write(&arguments.public, &json::public_inputs(&witness[inputs]))?;
    write(&arguments.proof, &json::proof(&proof))
}

/// Refuses an output that is an input or the other output. Arguments in the wrong order must not
/// cost anybody a key.
fn check_outputs(arguments: &Arguments) -> Result<()> {
    let Arguments { zkey, wtns, proof, public, .. } = arguments;
    let [zkey, wtns, proof, public] = [zkey, wtns, proof, public]
        .map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));
    for output in [&proof, &public] {
        ensure!(*output != zkey && *output != wtns, "{output:?} is both an input and an output");
    }
    ensure!(proof != public || proof.exists() && !proof.is_file(), "both outputs are {proof:?}");
    Ok(())
}

/// A key that comes through a pipe cannot be read piece by piece, so it is loaded first.
fn read_key(file: File, options: Options) -> Result<Prover, FormatError> {
    if file.metadata()?.is_file() {
        return Prover::read_zkey(file, options);
    }
    Prover::read_zkey(Cursor::new(binfile::load(file, "zkey")?), options)
}

fn read<T>(path: &Path, parse: impl FnOnce(File) -> Result<T, FormatError>) -> Result<T> {
    let read = || Ok::<T, anyhow::Error>(parse(File::open(path)?)?);
    read().with_context(|| format!("cannot read {path:?}"))
}

fn write(path: &Path, value: &serde_json::Value) -> Result<()> {
    fs::write(path, format!("{value}\n")).with_context(|| format!("cannot write {path:?}"))
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}
