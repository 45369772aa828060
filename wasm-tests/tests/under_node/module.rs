//! Builds the WebAssembly module, and runs its scenarios.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::NamedTempFile;
use wasm_bindgen_cli_support::Bindgen;

/// The first Node that has a WebSocket client without a flag.
const OLDEST_NODE: u32 = 22;
const TIME_LIMIT: Duration = Duration::from_secs(900);

/// The JavaScript file that loads the module, or why the module could not be built.
static LOADER: LazyLock<Result<PathBuf, String>> = LazyLock::new(build);

/// A process that is stopped when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Runs a scenario of `src/entry.rs` in a Node of its own, and gives its report.
pub fn run(scenario: &[&str]) -> Value {
    let mut node = node();
    let loader = LOADER.as_ref().unwrap_or_else(|error| panic!("{error}"));
    let [report, errors] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    node.arg(testkit::root().join("wasm-tests/run.cjs")).arg(loader).args(scenario);
    node.stdout(File::create(&report).unwrap()).stderr(File::create(&errors).unwrap());
    let status = wait(Running(node.spawn().unwrap()));
    let errors = fs::read_to_string(&errors).unwrap();
    let status = status.unwrap_or_else(|| panic!("{scenario:?} did not end in time:\n{errors}"));
    // A panic in a background task leaves only its message.
    assert!(status.success() && !errors.contains("panicked"), "{scenario:?} failed:\n{errors}");
    let report = fs::read_to_string(&report).unwrap();
    serde_json::from_str(&report).unwrap_or_else(|_| panic!("{scenario:?} stalled:\n{errors}"))
}

/// How the process ended, if it did within the time limit.
fn wait(mut process: Running) -> Option<ExitStatus> {
    let deadline = Instant::now() + TIME_LIMIT;
    while Instant::now() < deadline {
        if let Some(status) = process.0.try_wait().unwrap() {
            return Some(status);
        }
        sleep(Duration::from_millis(50));
    }
    None
}

/// A command for the Node that scripts/install-tools fetched, or else the one on the path.
fn node() -> Command {
    let fetched = testkit::root().join(".tools/node/bin/node");
    let program = if fetched.exists() { fetched } else { PathBuf::from("node") };
    let answer =
        Command::new(&program).args(["-p", "process.versions.node.split('.')[0]"]).output();
    let version =
        answer.ok().and_then(|answer| str::from_utf8(&answer.stdout).ok()?.trim().parse().ok());
    assert!(version >= Some(OLDEST_NODE), "{}", testkit::missing(&format!("Node {OLDEST_NODE}")));
    Command::new(program)
}

fn build() -> Result<PathBuf, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("under-node");
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let cargo = Command::new(testkit::root().join("scripts/wasm-cargo"))
        .args(["build", "--locked", "--quiet", "--package", "wasm-tests", "--profile", "wasm-test"])
        .env("CARGO_TARGET_DIR", target)
        .output()
        .map_err(|error| format!("scripts/wasm-cargo does not start: {error}"))?;
    if !cargo.status.success() {
        return Err(String::from_utf8_lossy(&cargo.stderr).into_owned());
    }
    let module = target.join("wasm/wasm32-unknown-unknown/wasm-test/wasm_tests.wasm");
    let bindings =
        Bindgen::new().input_path(module).nodejs(true).and_then(|tool| tool.generate(&folder));
    bindings.map_err(|error| format!("wasm-bindgen failed: {error:#}"))?;
    // Without this, Node would take the kind of module from the checkout's package.json.
    fs::write(folder.join("package.json"), r#"{"type": "commonjs"}"#).unwrap();
    Ok(folder.join("wasm_tests.js"))
}
