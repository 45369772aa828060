//! Builds tests, and runs them until one fails.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use testkit::root;

/// Runs Rust's or forge's tests until one fails, and gives its name.
pub fn first_failure(mut tests: Command) -> Result<Option<String>> {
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

/// Builds the integration test `name` of the crate in `folder`, and gives its executable.
pub fn build_tests(folder: &str, name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--locked", "--no-run", "--message-format=json", "--test", name]);
    let output = cargo.args(arguments).current_dir(root()).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the tests do not build");
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let is_wanted = |message: &Value| {
        let manifest = Path::new(message["manifest_path"].as_str().unwrap_or_default());
        message["target"]["name"] == name && manifest.ends_with(format!("{folder}/Cargo.toml"))
    };
    let executable = messages.find_map(|message| {
        let message = message.ok().filter(is_wanted)?;
        message["executable"].as_str().map(PathBuf::from)
    });
    executable.context("cargo names no executable")
}
