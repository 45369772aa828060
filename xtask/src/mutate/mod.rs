//! Removes one rule at a time, and requires that some test then fails.

mod circuits;
mod contracts;

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use testkit::root;

#[derive(clap::Args)]
pub struct Options {
    what: Target,
    /// Try only the mutants whose names start with one of these
    only: Vec<String>,
}

#[derive(Clone, clap::ValueEnum)]
enum Target {
    /// Each named group of constraints of each circuit
    Circuits,
    /// Each jump to an error in each contract's bytecode
    Contracts,
}

pub fn run(options: &Options) -> Result<()> {
    let mut tally = Tally { only: &options.only, tried: 0, excused: 0, wrong: Vec::new() };
    match options.what {
        Target::Circuits => circuits::run(&mut tally)?,
        Target::Contracts => contracts::run(&mut tally)?,
    }
    let Tally { tried, excused, wrong, .. } = tally;
    ensure!(tried > 0, "no mutant has such a name");
    ensure!(wrong.is_empty(), "of {tried} mutants, these need a look:\n{}", wrong.join("\n"));
    println!("Tests caught {} of {tried} mutants. {excused} change nothing.", tried - excused);
    Ok(())
}

struct Tally<'a> {
    only: &'a [String],
    tried: usize,
    excused: usize,
    wrong: Vec<String>,
}

impl Tally<'_> {
    /// Takes a mutant's name, or the start of one.
    fn wants(&self, name: &str) -> bool {
        let fits = |start: &String| name.starts_with(start) || start.starts_with(name);
        self.only.is_empty() || self.only.iter().any(fits)
    }

    /// `tests` sets up the tests of one circuit or contract, for a mutant or for the original.
    /// `redundant` names the mutants that no input can tell from the original, each with the reason.
    fn try_all<M>(
        &mut self,
        mut mutants: Vec<(String, M)>,
        redundant: &[(&str, &str)],
        mut tests: impl FnMut(Option<&M>) -> Result<Command>,
    ) -> Result<()> {
        mutants.retain(|(name, _)| self.wants(name));
        if !mutants.is_empty() {
            let failure = first_failure(tests(None)?)?;
            ensure!(failure.is_none(), "{} fails without a mutation", failure.unwrap_or_default());
        }
        for (name, mutant) in &mutants {
            let excuse = redundant.iter().find(|(known, _)| known == name);
            self.tried += 1;
            self.excused += usize::from(excuse.is_some());
            let (is_right, verdict) = match (first_failure(tests(Some(mutant))?)?, excuse) {
                (Some(test), None) => (true, format!("caught by {test}")),
                (None, Some((_, reason))) => (true, format!("changes nothing, since {reason}")),
                (Some(test), Some(_)) => (false, format!("LISTED AS REDUNDANT, but fails {test}")),
                (None, None) => (false, "SURVIVES".to_owned()),
            };
            println!("{name}: {verdict}");
            self.wrong.extend((!is_right).then(|| format!("{name}: {verdict}")));
        }
        Ok(())
    }
}

/// Runs Rust's or forge's tests until one fails.
fn first_failure(mut tests: Command) -> Result<Option<String>> {
    let mut child = tests.stdout(Stdio::piped()).spawn().context("cannot run the tests")?;
    let mut passed = 0;
    for line in BufReader::new(child.stdout.take().expect("it is piped")).lines() {
        let line = line?;
        passed += usize::from(line.ends_with("... ok") || line.starts_with("[PASS]"));
        let in_rust = line.strip_suffix(" ... FAILED").and_then(|line| line.strip_prefix("test "));
        let in_forge = || line.strip_prefix("[FAIL")?.rsplit_once("] test")?.1.split('(').next();
        if let Some(test) = in_rust.map(str::to_owned).or(in_forge().map(|it| format!("test{it}")))
        {
            child.kill()?;
            child.wait()?;
            return Ok(Some(test));
        }
    }
    ensure!(child.wait()?.success() && passed > 0, "{tests:?} broke down, or ran no test");
    Ok(None)
}

/// Builds the integration test `name`, and gives its executable.
fn build_tests(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--locked", "--no-run", "--message-format=json", "--test", name]);
    let output = cargo.args(arguments).current_dir(root()).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the tests do not build");
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let executable = messages.find_map(|message| {
        let message = message.ok().filter(|message| message["target"]["name"] == name)?;
        message["executable"].as_str().map(PathBuf::from)
    });
    executable.context("cargo names no executable")
}
