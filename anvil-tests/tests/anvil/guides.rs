//! Runs the commands of the guides in `docs/`, with stand-ins only for the internet and for cargo.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use fogbound::chain::development_wallet;

use crate::support::{Anvil, TestPowers};

/// The page's `sh` blocks, in order.
fn blocks(page: &str) -> Vec<String> {
    let page = fs::read_to_string(xtask::root().join("docs").join(page)).unwrap();
    page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// A shell in `folder` that stops at the first failure, with this build's programs on its path.
fn shell(folder: &Path, script: &str) -> Command {
    let programs = folder.join(".bin");
    if fs::create_dir(&programs).is_ok() {
        for (name, built) in [
            ("fog", env!("CARGO_BIN_EXE_fog-under-test")),
            ("fog-prove", env!("CARGO_BIN_EXE_fog-prove-under-test")),
            ("verifier-gen", env!("CARGO_BIN_EXE_verifier-gen-under-test")),
            ("factors", env!("CARGO_BIN_EXE_factors-under-test")),
        ] {
            symlink(built, programs.join(name)).unwrap();
        }
    }
    let path = std::env::var_os("PATH").unwrap();
    let path =
        [programs, xtask::root().join(".tools")].into_iter().chain(std::env::split_paths(&path));
    let mut shell = Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", script]).current_dir(folder).env_clear();
    shell.env("PATH", std::env::join_paths(path).unwrap()).env("HOME", folder);
    shell
}

#[test]
fn the_verifier_guide_ends_with_a_deployed_verifier_that_accepts_the_proof() {
    const STAND_INS: &str = r#"
        cargo() { [ "$1" != run ] || "${@: -1}"; }
        curl() { cp "$TEST_PTAU" "$(basename "${@: -1}")"; }
    "#;
    let (anvil, folder, powers) =
        (Anvil::start(), tempfile::tempdir().unwrap(), TestPowers::new(8));
    let output = shell(folder.path(), &[STAND_INS, &blocks("verifier-gen.md").concat()].concat())
        .env("TEST_PTAU", powers.path())
        .env("VERIFIER_GEN_TRUST_PTAU", powers.digest.to_string())
        .env("FOUNDRY_SOLC", xtask::root().join("scripts/solc"))
        .env("FOUNDRY_OFFLINE", "true")
        .env("ETH_RPC_URL", anvil.url.as_str())
        .env("DEPLOYER_KEY", development_wallet(0).to_bytes().to_string())
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{out}{err}");
    assert!(out.contains("3 passed; 0 failed"), "{out}");
    assert!(out.ends_with(&format!("0x{:064}\n", 1)), "{out}");

    let page = fs::read_to_string(xtask::root().join("docs/verifier-gen.md")).unwrap();
    let example =
        fs::read_to_string(xtask::root().join("verifier-gen/examples/factors.rs")).unwrap();
    assert!(page.contains(&example[example.find("fn main").unwrap()..]));
}
