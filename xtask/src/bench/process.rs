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
    pub fn best_reported(&self) -> Result<f64> {
        let best = self.output.split_once("best ").and_then(|(_, rest)| rest.split(' ').next());
        Ok(best.with_context(|| format!("no time in {:?}", self.output))?.parse()?)
    }
}

/// Runs a command under GNU time. Measuring its memory from here would count this process's too,
/// since Linux carries the peak across `exec`.
pub fn time(command: &[PathBuf], cores: Cores) -> Result<Run> {
    time_with(command, cores, Stdio::inherit())
}

/// Likewise, and shows its standard error only if it fails.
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
