//! Builds a program, times it, and reads its peak memory.

use std::io::read_to_string;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub enum Cores {
    One,
    All,
}

pub struct Run {
    pub milliseconds: f64,
    /// The peak resident memory.
    pub megabytes: f64,
    pub output: String,
}

impl Run {
    /// The best time that the command itself printed, in milliseconds.
    pub fn best_reported(&self) -> Result<f64> {
        let best = self.output.split_once("best ").and_then(|(_, rest)| rest.split(' ').next());
        Ok(best.with_context(|| format!("no time in {:?}", self.output))?.parse()?)
    }
}

/// Builds one of the workspace's programs for release, and gives its path.
pub fn build(program: &str) -> Result<PathBuf> {
    ensure!(
        !cfg!(debug_assertions),
        "run the benchmark by its cargo alias, which builds for release"
    );
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--bin", program]).current_dir(testkit::root());
    ensure!(build.status()?.success(), "{program} did not build");
    Ok(std::env::current_exe()?.with_file_name(program))
}

/// Runs a command under GNU time. Measuring its memory from here would count this process's too,
/// since Linux carries the peak across `exec`.
pub fn time(command: &[PathBuf], cores: Cores) -> Result<Run> {
    time_with(command, cores, Stdio::inherit())
}

/// Runs a command under GNU time, and shows its standard error only if it fails.
pub fn time_quietly(command: &[PathBuf], cores: Cores) -> Result<Run> {
    time_with(command, cores, Stdio::piped())
}

fn time_with(command: &[PathBuf], cores: Cores, errors: Stdio) -> Result<Run> {
    let report = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("time");
    timed.args(["--format=%M", "--output"]).arg(report.path());
    if let Cores::One = cores {
        timed.args(["taskset", "--cpu-list", "0"]);
    }
    let started = Instant::now();
    let run = timed.args(command).stderr(errors).output();
    let milliseconds = started.elapsed().as_secs_f64() * 1e3;
    let run = run.context("the benchmark needs GNU time and taskset")?;
    ensure!(run.status.success(), "{command:?} failed\n{}", String::from_utf8_lossy(&run.stderr));
    let kibibytes: f64 = read_to_string(report)?.trim().parse()?;
    Ok(Run {
        milliseconds,
        megabytes: kibibytes * 1024.0 / 1e6,
        output: String::from_utf8(run.stdout)?,
    })
}
