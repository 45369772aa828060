//! Times every game and mode through the `fog` command: on the embedded chain, on anvil and in a channel.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use serde_json::Value;

use super::process::{self, Cores};

/// The flags of the benchmark.
#[derive(clap::Args)]
pub struct Options {
    /// Only the cases whose flags hold this text
    #[arg(default_value = "")]
    filter: String,
}

/// Each game at its usual size, and at ten times that where it has a size, with the places to play it
/// in. A world's usual size is cut to a few moves. A puzzle has one move, and no channel.
const CASES: [(&str, &[&str]); 11] = [
    ("battleship", EVERYWHERE),
    ("hangman", EVERYWHERE),
    ("hangman --words WORDS", &["channel"]),
    ("lasers 1", &["embedded", "anvil"]),
    ("lasers 16", &["embedded"]),
    ("world --mode traceless --players 3 --moves 2", EVERYWHERE),
    ("world --mode traceless --players 3 --moves 20", &["channel"]),
    ("world --mode open --players 3 --moves 3", EVERYWHERE),
    ("world --mode open --players 3 --moves 30", &["channel"]),
    ("world --mode tracks --players 3 --moves 1", EVERYWHERE),
    ("world --mode tracks --players 3 --moves 10", &["channel"]),
];
const EVERYWHERE: &[&str] = &["embedded", "anvil", "channel"];
/// The length of the large word list.
const WORDS: usize = 390_000;

/// A process that is ended when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Running {
    /// Starts a command, and waits for the first line of its output in which `find` finds something.
    fn until<T>(command: &mut Command, find: impl Fn(String) -> Option<T>) -> Result<(Self, T)> {
        let mut running = Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let mut output = BufReader::new(running.0.stdout.take().context("no output")?);
        let found = (&mut output).lines().map_while(Result::ok).find_map(find);
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Ok((running, found.with_context(|| format!("{command:?} ended early"))?))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let fog = process::build("fog")?;
    let folder = tempfile::tempdir()?;
    let words = folder.path().join("words");
    let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(0);
    let word = |_| (0..8).map(|_| rng.gen_range('a'..='z')).chain(['\n']).collect::<String>();
    fs::write(&words, (0..WORDS).map(word).collect::<String>())?;

    println!(
        "| Game | First run, s | First screen, ms | Where | Whole game, s | Moves | A move, ms | Gas | Peak MB |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (case, places) in CASES.iter().filter(|(case, _)| case.contains(&options.filter)) {
        // A game's second size finds the keys of its first.
        let data = folder.path().join("data");
        let flags =
            case.split(' ').map(|flag| if flag == "WORDS" { words.clone() } else { flag.into() });
        let flags: Vec<PathBuf> = flags.chain(["--data-dir".into(), data]).collect();
        let first_run = first_screen(&fog, &flags)?;
        let later = (0..5).map(|_| first_screen(&fog, &flags)).collect::<Result<Vec<_>>>()?;
        let start = later.into_iter().fold(f64::MAX, f64::min);
        let mut heading = format!("`{case}` | {:.2} | {start:.0}", first_run / 1e3);

        let mut anvil = testkit::tool("anvil");
        let listening =
            |line: String| Some(format!("http://{}", line.strip_prefix("Listening on ")?));
        let (_anvil, url) =
            Running::until(anvil.args(["--host", "127.0.0.1", "--port", "0"]), listening)?;
        let choices = [
            ("embedded", vec![]),
            ("anvil", vec!["--rpc-url", &url]),
            ("channel", vec!["--channel"]),
        ];
        for (place, choice) in choices.iter().filter(|(place, _)| places.contains(place)) {
            let tail = choice.iter().chain(&["--seed", "1", "--json"]).map(PathBuf::from);
            let command: Vec<PathBuf> =
                [fog.clone(), "demo".into()].into_iter().chain(flags.clone()).chain(tail).collect();
            let run = process::time_quietly(&command, Cores::All)?;
            let report: Value = serde_json::from_str(&run.output)?;
            let moves = report["moves"].as_f64().unwrap_or(1.);
            let seconds = run.milliseconds / 1e3;
            let each = (run.milliseconds - start) / moves;
            println!(
                "| {heading} | {place} | {seconds:.2} | {moves} | {each:.0} | {} | {:.0} |",
                report["gas"], run.megabytes
            );
            heading = " | |".to_owned();
        }
    }
    Ok(())
}

/// The milliseconds until `fog play` has started the match and prints its first line.
fn first_screen(fog: &Path, flags: &[PathBuf]) -> Result<f64> {
    let started = Instant::now();
    let elapsed = |_| Some(started.elapsed().as_secs_f64() * 1e3);
    Ok(Running::until(Command::new(fog).arg("play").args(flags).stderr(Stdio::null()), elapsed)?.1)
}
