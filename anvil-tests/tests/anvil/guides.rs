//! Runs the commands of the guides in `docs/`, with stand-ins only for the internet and for cargo.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use alloy::primitives::utils::parse_ether;
use alloy::primitives::{Address, U256};
use fogbound::chain::development_wallet;
use serde_json::json;

use crate::support::{Anvil, Process, TestPowers};

/// The page's `sh` blocks, in order.
fn blocks(page: &str) -> Vec<String> {
    let page = fs::read_to_string(testkit::root().join("docs").join(page)).unwrap();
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
        [programs, testkit::root().join(".tools")].into_iter().chain(std::env::split_paths(&path));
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
    let anvil = Anvil::start();
    let folder = tempfile::tempdir().unwrap();
    let powers = TestPowers::new(8);
    let output = shell(folder.path(), &[STAND_INS, &blocks("verifier-gen.md").concat()].concat())
        .env("TEST_PTAU", powers.path())
        .env("VERIFIER_GEN_TRUST_PTAU", powers.digest.to_string())
        .env("FOUNDRY_SOLC", testkit::root().join("scripts/solc"))
        .env("FOUNDRY_OFFLINE", "true")
        .env("ETH_RPC_URL", anvil.url.as_str())
        .env("DEPLOYER_KEY", development_wallet(0).to_bytes().to_string())
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{out}{err}");
    assert!(out.contains("3 passed; 0 failed"), "{out}");
    assert!(out.ends_with(&format!("0x{:064}\n", 1)), "{out}");

    let page = fs::read_to_string(testkit::root().join("docs/verifier-gen.md")).unwrap();
    let example =
        fs::read_to_string(testkit::root().join("verifier-gen/examples/factors.rs")).unwrap();
    assert!(page.contains(&example[example.find("fn main").unwrap()..]));
}

/// Each block starts with a comment that says whose it is. The test does the rest of what the page
/// tells them to do: it funds the wallets as `fog setup` advises, and carries the invitation.
#[test]
fn the_testnet_guide_takes_two_strangers_from_nothing_to_a_payout() {
    const STAND_INS: &str = r#"
        cargo() { :; }
        fog() { case $1 in host | join) exec fog "$@" --yes --bot --relay "$TEST_RELAY" ;; lobby) command fog "$@" --relay "$TEST_RELAY" ;; *) command fog "$@" ;; esac; }
    "#;
    let anvil = Anvil::testnet();
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let relay = crate::support::relay();
    let nodes = [anvil.url.to_string(), anvil.url.as_str().replace("http", "ws")];
    let start = |who: usize, script: &str| {
        let script = script.replace("https://sepolia.base.org", &nodes[who]);
        assert!(!script.contains("https:"), "{script}");
        let mut shell = shell(homes[who].path(), &[STAND_INS, &script].concat());
        shell.env("TEST_RELAY", relay.url().as_str()).env("ETH_PASSWORD", "password");
        Process::start(shell)
    };
    for home in &homes {
        fs::write(home.path().join("password"), "correct horse\r\n").unwrap();
    }

    let mut wallets = Vec::new();
    let mut invitation = String::new();
    let mut host = None;
    let mut printed = String::new();
    for block in blocks("testnet.md") {
        let people: &[usize] = match block.lines().next().unwrap() {
            "# Both" => &[0, 1],
            "# Alice" => &[0],
            "# Bob" => &[1],
            other => panic!("whose is {other:?}?"),
        };
        for &who in people {
            let mut process = start(who, &block.replace("INVITATION", &invitation));
            if block.contains("fog host") {
                invitation = process.invitation();
                host = Some(process);
                continue;
            }
            let text = process.succeed();
            let after = |label: &str| {
                Some(text.split_once(label)?.1.split_whitespace().next()?.trim_end_matches('.'))
            };
            if let Some((wallet, amount)) = after("new wallet is ").zip(after("Fund it with ")) {
                let wallet: Address = wallet.parse().unwrap();
                let amount = parse_ether(amount).unwrap();
                anvil.ask("anvil_setBalance", json!([wallet, amount]));
                wallets.push((wallet, amount));
            }
            printed += &text;
        }
    }
    printed += &host.unwrap().succeed();
    assert!(
        printed.contains("from \"Alice\"") && printed.contains("missing contracts"),
        "{printed}"
    );
    assert!(printed.contains("https://sepolia.etherscan.io/tx/0x") && !printed.contains("horse"));
    let stake = parse_ether("0.01").unwrap();
    let mut ends: Vec<U256> =
        wallets.iter().map(|&(wallet, funded)| anvil.wealth(wallet) + stake - funded).collect();
    ends.sort();
    let is_draw = !printed.contains("You won.");
    assert_eq!(ends, if is_draw { [stake; 2] } else { [U256::ZERO, stake + stake] });

    let cast = start(0, "cast wallet address --account fog").succeed();
    assert_eq!(cast.trim(), wallets[0].0.to_string());
}
