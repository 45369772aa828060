//! Times whole commands, ours and snarkjs's in turn, on all cores and on the same files.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use fogbound_circuits::Arkworks;
use verifier_gen::ceremony::{CeremonyError, Powers};
use verifier_gen::{R1cs, files};

use super::circuits::Shape;
use super::process::{self, Cores};

/// The flags of the benchmark.
#[derive(clap::Args)]
pub struct Options {
    /// About how many constraints
    #[arg(long, value_delimiter = ',', default_value = "16350")]
    sizes: Vec<usize>,
    /// The kinds of circuit
    #[arg(long, value_delimiter = ',', default_value = "full-width,bit-heavy")]
    shapes: Vec<Shape>,
    /// Leave out snarkjs
    #[arg(long)]
    alone: bool,
}

/// Each step's arguments for us and for snarkjs. Each tool goes on from the other's key.
const STEPS: [[&str; 3]; 4] = [
    [
        "start",
        "ceremony start ./r1cs ./ptau -o ./ours0 TRUST",
        "groth16 setup ./r1cs ./ptau ./theirs0",
    ],
    [
        "first contribution",
        "ceremony contribute ./theirs0 -o ./ours1 --r1cs ./r1cs --ptau ./ptau TRUST",
        "zkey contribute ./ours0 ./theirs1 -e=x",
    ],
    [
        "later contribution",
        "ceremony contribute ./theirs1 -o ./ours2 --r1cs ./r1cs --ptau ./ptau TRUST",
        "zkey contribute ./ours1 ./theirs2 -e=x",
    ],
    [
        "verify",
        "ceremony verify ./r1cs ./ptau ./theirs2 TRUST",
        "zkey verify ./r1cs ./ptau ./ours2",
    ],
];

pub fn run(options: &Options) -> Result<()> {
    let ours = process::build("verifier-gen")?;
    let snarkjs = PathBuf::from(testkit::tool("snarkjs").get_program());
    println!(
        "| Circuit | Step | Seconds | snarkjs | Lead | MB | snarkjs |\n|---|---|---|---|---|---|---|"
    );
    for &shape in &options.shapes {
        for &size in &options.sizes {
            let folder = tempfile::tempdir()?;
            let circuit = R1cs::of(Arkworks(&*shape.circuit(size)))?;
            let ptau = folder.path().join("ptau");
            files::write_r1cs(folder.path().join("r1cs"), &circuit)?;
            fs::write(&ptau, testkit::powers::ptau(circuit.domain_size().ilog2(), 0))?;
            let Err(CeremonyError::UntrustedPowers(digest)) = Powers::open(&ptau, &[], &|_| ())
            else {
                bail!("the powers of tau are malformed");
            };
            let time = |program: &PathBuf, arguments: &str| {
                let argument = |word: &str| {
                    if word == "TRUST" {
                        format!("--trust-ptau={digest}").into()
                    } else if word.starts_with("./") {
                        folder.path().join(word)
                    } else {
                        word.into()
                    }
                };
                let command: Vec<PathBuf> = [program.clone()]
                    .into_iter()
                    .chain(arguments.split(' ').map(argument))
                    .collect();
                process::time(&command, Cores::All)
                    .map(|run| (run.milliseconds / 1e3, run.megabytes))
            };
            for [step, our_arguments, their_arguments] in STEPS {
                let (seconds, memory) = if options.alone {
                    time(&ours, &our_arguments.replace("theirs", "ours"))?
                } else {
                    time(&ours, our_arguments)?
                };
                let (their_seconds, their_memory) = if options.alone {
                    (f64::NAN, f64::NAN)
                } else {
                    time(&snarkjs, their_arguments)?
                };
                let constraints = circuit.constraints();
                let lead = their_seconds / seconds;
                println!(
                    "| {shape:?}, {constraints} | {step} | {seconds:.2} | {their_seconds:.1} | {lead:.1} | {memory:.0} | {their_memory:.0} |"
                );
            }
        }
    }
    Ok(())
}
