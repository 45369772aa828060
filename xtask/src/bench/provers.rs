//! Times our prover and its peers on the same key and witness files, in one run.
//!
//! Every measurement is a process of its own, so that its cores can be limited and its peak memory
//! read. Cold is the whole process for one proof. Warm is the best of several proofs within one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fogbound_circuits::{Arkworks, witness};
use fogbound_prover::wtns;
use verifier_gen::{R1cs, development};

use super::circuits::Shape;
use super::process::{self, Cores};
use super::{peers, turn};

const ROUNDS: usize = 4;
/// The time after which a contender sits out the remaining rounds.
const TIME_EACH: Duration = Duration::from_secs(25);

/// The flags of the benchmark.
#[derive(clap::Args)]
pub struct Options {
    /// About how many constraints
    #[arg(long, value_delimiter = ',', default_value = "1000,4100,16350,130000")]
    sizes: Vec<usize>,
    /// The kinds of witness
    #[arg(long, value_delimiter = ',', default_value = "full-width,bit-heavy")]
    shapes: Vec<Shape>,
    /// In place of those, circuits of your own: NAME stands for NAME.zkey and NAME.wtns
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    circuits: Vec<String>,
    /// Only these provers, such as fog,taceo-groth16
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// The path of rapidsnark's `prover` binary
    #[arg(long)]
    rapidsnark: Option<PathBuf>,
    /// Keep the keys and witnesses in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
}

/// A command that takes rapidsnark's four arguments.
struct Contender {
    name: &'static str,
    command: Vec<PathBuf>,
    /// Whether it takes `--repeat`, and then prints its best time as `fog-prove` does.
    repeats: bool,
}

/// A contender's best times in milliseconds, and its peak memory in megabytes.
#[derive(Clone, Copy)]
struct Figures {
    cold: f64,
    cold_memory: f64,
    warm: f64,
    warm_memory: f64,
}

pub fn run(options: &Options) -> Result<()> {
    let contenders = contenders(options)?;
    let scratch = tempfile::tempdir()?;
    let folder = options.keep.as_deref().unwrap_or(scratch.path());
    fs::create_dir_all(folder)?;

    for name in &options.circuits {
        let [zkey, wtns] = ["zkey", "wtns"].map(|ending| format!("{name}.{ending}").into());
        let files = [zkey, wtns, folder.join("proof.json"), folder.join("public.json")];
        print_table(name, &contenders, &files)?;
    }
    if options.circuits.is_empty() {
        turn::run()?;
        for &shape in &options.shapes {
            for &size in &options.sizes {
                let (constraints, files) = prepare(shape, size, folder)?;
                print_table(&format!("{shape:?}, {constraints} constraints"), &contenders, &files)?;
            }
        }
    }
    println!(
        "\nTimes are in ms. The warm lead is over the faster of ark-groth16 and taceo-groth16."
    );
    println!("The cold lead is over rapidsnark, on all cores.");
    Ok(())
}

fn print_table(title: &str, contenders: &[Contender], files: &[PathBuf; 4]) -> Result<()> {
    let results: Vec<_> = contenders.iter().zip(measure_in_turn(contenders, files)?).collect();
    let best_of = |is_peer: fn(&str) -> bool, figure: fn(&[Figures; 2]) -> f64| {
        let peers = results.iter().filter(|(contender, _)| is_peer(contender.name));
        peers.map(|(_, figures)| figure(figures)).fold(f64::NAN, f64::min)
    };
    let warm_peer = best_of(|name| name.ends_with("-groth16"), |[one, _]| one.warm);
    let cold_peer = best_of(|name| name == "rapidsnark", |[_, all]| all.cold);

    println!("\n{title}\n");
    println!(
        "| Prover | Warm, 1 core | Lead | Warm, all | Scaling | Cold, 1 core | Cold, all | Lead | MB cold | MB warm |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (contender, [one, all]) in &results {
        let lead = |ratio: f64| if contender.name.starts_with("fog") { ratio } else { f64::NAN };
        let figures = [
            one.warm,
            lead(warm_peer / one.warm),
            all.warm,
            one.warm / all.warm,
            one.cold,
            all.cold,
            lead(cold_peer / all.cold),
            all.cold_memory,
            all.warm_memory,
        ];
        println!("| {} | {} |", contender.name, figures.map(cell).join(" | "));
    }
    Ok(())
}

/// Writes a figure with about three digits, or nothing if it was not measured.
fn cell(figure: f64) -> String {
    if figure.is_nan() {
        return String::new();
    }
    match figure {
        ..10.0 => format!("{figure:.2}"),
        ..100.0 => format!("{figure:.1}"),
        _ => format!("{figure:.0}"),
    }
}

fn contenders(options: &Options) -> Result<Vec<Contender>> {
    let xtask = std::env::current_exe()?;
    let fog = process::build("fog-prove")?;
    let snarkjs = testkit::root().join("xtask/src/bench/snarkjs.cjs");

    let repeating = |name, command| Contender { name, command, repeats: true };
    let mut all = vec![
        repeating("ark-groth16", vec![xtask.clone(), "peer".into(), "ark".into()]),
        repeating("taceo-groth16", vec![xtask, "peer".into(), "taceo".into()]),
        repeating("fog", vec![fog.clone()]),
        repeating("fog-portable", vec![fog, "--portable".into()]),
        repeating("snarkjs", vec!["node".into(), snarkjs]),
    ];
    let rapidsnark = options.rapidsnark.clone();
    all.extend(rapidsnark.map(|path| Contender {
        name: "rapidsnark",
        command: vec![path],
        repeats: false,
    }));
    for name in &options.only {
        ensure!(all.iter().any(|known| known.name == name), "no prover is called {name:?}");
    }
    all.retain(|known| {
        options.only.is_empty() || options.only.iter().any(|name| name == known.name)
    });
    Ok(all)
}

/// Writes a key and a witness, and names the two output files.
fn prepare(shape: Shape, size: usize, folder: &Path) -> Result<(usize, [PathBuf; 4])> {
    let circuit = shape.circuit(size);
    let r1cs = R1cs::of(Arkworks(&*circuit))?;
    let files = ["zkey", "wtns", "proof.json", "public.json"]
        .map(|ending| folder.join(format!("{shape:?}-{size}.{ending}").to_lowercase()));
    fs::write(&files[0], development::key(&r1cs, &|_| ()).to_zkey())?;
    fs::write(&files[1], wtns::write(&witness(&*circuit)?))?;
    Ok((r1cs.constraints(), files))
}

/// Finds each contender's best figures on one core and on all. They take turns, so that a busy spell
/// of the machine does not fall on one of them.
fn measure_in_turn(contenders: &[Contender], files: &[PathBuf; 4]) -> Result<Vec<[Figures; 2]>> {
    let unknown =
        Figures { cold: f64::NAN, cold_memory: 0.0, warm: f64::NAN, warm_memory: f64::NAN };
    let mut results = vec![([unknown; 2], Duration::ZERO); contenders.len()];
    for round in 1..=ROUNDS {
        for (contender, ([one, all], spent)) in contenders.iter().zip(&mut results) {
            if *spent < TIME_EACH {
                eprint!("{:40}\r", format!("round {round} of {ROUNDS}: {}", contender.name));
                let started = Instant::now();
                measure(contender, files, Cores::One, one)?;
                measure(contender, files, Cores::All, all)?;
                peers::verify(files)?;
                *spent += started.elapsed();
            }
        }
    }
    eprint!("{:40}\r", "");
    Ok(results.into_iter().map(|(figures, _)| figures).collect())
}

fn measure(
    contender: &Contender,
    files: &[PathBuf; 4],
    cores: Cores,
    best: &mut Figures,
) -> Result<()> {
    let command = [&contender.command[..], files].concat();
    let cold = process::time(&command, cores)?;
    best.cold = best.cold.min(cold.milliseconds);
    // A single short run is too noisy.
    for _ in 0..(200.0 / cold.milliseconds) as usize {
        best.cold = best.cold.min(process::time(&command, cores)?.milliseconds);
    }
    best.cold_memory = cold.megabytes;
    if contender.repeats {
        let repeats = ((1000.0 / cold.milliseconds) as usize).clamp(2, 100);
        let warm = process::time(
            &[command, vec!["--repeat".into(), repeats.to_string().into()]].concat(),
            cores,
        )?;
        best.warm = best.warm.min(warm.best_reported()?);
        best.warm_memory = warm.megabytes;
    }
    Ok(())
}
