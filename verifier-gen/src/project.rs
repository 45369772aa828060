//! Generated files that are committed, so that building a crate needs no Solidity compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{R1cs, files, solidity};

/// A folder with a `foundry.toml`. Each path is relative to it, and a file's stem names its contract.
pub struct Project {
    root: PathBuf,
    check: bool,
}

impl Project {
    /// Names the project at `root`. With `check`, nothing is written, and a stale file is an error.
    pub fn new(root: impl Into<PathBuf>, check: bool) -> Self {
        Self { root: root.into(), check }
    }

    /// Brings the file at `path` up to date with `contents`.
    pub fn emit(&self, path: &str, contents: &str) -> Result<()> {
        let file = self.root.join(path);
        if fs::read_to_string(&file).is_ok_and(|current| current == contents) {
            return Ok(());
        }
        ensure!(!self.check, "{path} is stale: generate it again, without --check");
        println!("writing {path}");
        fs::write(file, contents).with_context(|| format!("cannot write {path}"))
    }

    /// Emits the circuit's verifier, which takes its key in calldata.
    pub fn verifier(&self, path: &str, circuit: &R1cs) -> Result<()> {
        self.emit(path, &solidity::verifier_for_any_key(stem(path)?, circuit.inputs)?)
    }

    /// Compiles `sources`, or with none the whole project, and emits creation code in hex to each of `paths`.
    pub fn bytecode(
        &self,
        forge: &Path,
        sources: &[&str],
        paths: &[impl AsRef<str>],
    ) -> Result<()> {
        let run = |arguments: &[&str], sources: &[&str]| -> Result<Vec<u8>> {
            let mut command = Command::new(forge);
            command.args(arguments).current_dir(&self.root);
            let output = command.args(sources).output();
            let output =
                output.with_context(|| format!("cannot run {forge:?}: install Foundry"))?;
            let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
            ensure!(output.status.success(), "forge {} failed:\n{out}{err}", arguments[0]);
            Ok(output.stdout)
        };
        run(&["build"], sources)?;
        let config: serde_json::Value = serde_json::from_slice(&run(&["config", "--json"], &[])?)?;
        let out = self.root.join(config["out"].as_str().context("forge names no output folder")?);
        for path in paths.iter().map(AsRef::as_ref) {
            let contract = stem(path)?;
            let artifact = files::read_json(out.join(format!("{contract}.sol/{contract}.json")))?;
            let code = artifact["bytecode"]["object"].as_str();
            self.emit(path, code.with_context(|| format!("{contract} has no bytecode"))?)?;
        }
        Ok(())
    }
}

fn stem(path: &str) -> Result<&str> {
    let stem = Path::new(path).file_stem().and_then(|stem| stem.to_str());
    stem.with_context(|| format!("{path:?} names no file"))
}
