//! What the tests of all crates share: the pinned tools, fuzzing, forgery, crafted keys, powers of tau and a clock.

#[cfg(feature = "clock")]
mod clock;
pub mod forgery;
pub mod fuzz;
pub mod maker;
pub mod powers;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
#[cfg(feature = "clock")]
pub use clock::ManualClock;

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("testkit is a folder of the workspace")
}

/// A command for `forge`, `anvil`, `cast`, `snarkjs` or `hardhat`, to run in the root: the pinned one, or else the
/// one on the path.
pub fn tool(name: &str) -> Command {
    let pinned = root().join(".tools").join(name);
    let mut command = Command::new(if pinned.exists() { pinned } else { PathBuf::from(name) });
    command.current_dir(root());
    command
}

/// What to say when a tool does not start.
pub fn missing(name: &str) -> String {
    format!("{name} is missing: run scripts/install-tools")
}

/// Runs a tool to its end, and returns what it printed.
pub fn run(name: &str, arguments: &[&str]) -> Result<String> {
    let output = tool(name).args(arguments).output().with_context(|| missing(name))?;
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{name} {} failed:\n{out}{err}", arguments.join(" "));
    Ok(out.into_owned())
}
