//! `fog` itself, with `--rpc-url`.

use std::path::Path;
use std::process::{Command, Output};

use fogbound::chain::development_wallet;
use fogbound::files::open_journal;
use serde_json::Value;

use crate::support::{Anvil, Proxy, Verdict};

fn demo(folder: &Path, url: &str) -> Output {
    let mut fog = Command::new(env!("CARGO_BIN_EXE_fog-under-test"));
    fog.args(["demo", "battleship", "--json", "--seed", "3", "--rpc-url", url]);
    fog.env("FOG_DATA_DIR", folder).current_dir(folder).output().unwrap()
}

#[test]
fn the_demo_reports_what_the_chain_recorded_and_a_turn_meets_its_gas_target() {
    let anvil = Anvil::start();
    let folder = tempfile::tempdir().unwrap();
    let output = demo(folder.path(), anvil.url.as_str());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();

    let gas = anvil.gas_of_calls();
    assert_eq!(report["gas"], gas.iter().sum::<u64>());
    assert_eq!(report["transactions"], gas.len());
    assert_eq!([&report["moves"], &report["proofs"]], [gas.len() - 2; 2]);
    assert_eq!(report["winners"].as_array().unwrap().len(), 1);

    // After the offer, the join and the two fleets. The last turn also pays both players.
    let turns = &gas[4..gas.len() - 1];
    assert!(turns.len() >= 33 && turns.iter().all(|&gas| gas <= 70_000), "{turns:?}");

    let journal = open_journal(&folder.path().join("journal-2.sqlite")).unwrap();
    let entry = journal.entries().unwrap().pop().unwrap();
    assert_eq!(entry.player, development_wallet(1).address());
    assert_eq!(report["match"], entry.invitation.terms.id().to_string());
}

#[test]
fn the_demo_refuses_its_keys_on_another_chain() {
    let anvil = Anvil::with(&["--chain-id", "1"]);
    let folder = tempfile::tempdir().unwrap();
    let output = demo(folder.path(), anvil.url.as_str());
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("error: development keys"));
    assert_eq!(anvil.head().number, 0);
}

#[test]
fn a_failing_node_leaks_no_credential_and_controls_no_terminal() {
    let anvil = Anvil::start();
    let folder = tempfile::tempdir().unwrap();
    let proxy = Proxy::before(&anvil);
    proxy.set(|_, _| Verdict::Refuse("\u{1b}[2Jgo away, hunter2"));
    let output = demo(folder.path(), &format!("{}v2/hunter2?key=hunter2", proxy.url));
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("go away"), "{message}");
    assert!(!message.contains("hunter2") && !message.contains('\u{1b}'), "{message}");
}
