//! The game through its own command.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use fogbound::game::Playable;
use liars_dice::Liars;
use serde_json::Value;
use tempfile::TempDir;

fn liars(arguments: &str) -> (Child, TempDir) {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_liars"));
    command.args(arguments.split(' ')).env_clear().env("HOME", home.path()).current_dir(&home);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    (piped.spawn().unwrap(), home)
}

/// The report of a match between bots. The dice are fresh each time, so only what holds of all is checked.
fn demo(seats: u8, flags: &str) -> Value {
    let (child, _home) = liars(&format!("demo liars --json --players {seats}{flags}"));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["winners"].as_array().unwrap().len(), usize::from(seats) - 1);
    let hands = report["proofs"].as_u64().unwrap() / u64::from(seats);
    assert!((5..=4 * u64::from(seats) + 1).contains(&hands), "{hands} hands");
    report
}

fn total_paid(report: &Value) -> u64 {
    let payouts = report["payouts"].as_array().unwrap().iter();
    payouts.map(|wei| wei.as_str().unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn bots_play_on_the_chain_within_the_gas_that_the_game_names() {
    for seats in [2, 8] {
        let report = demo(seats, "");
        assert_eq!(total_paid(&report), u64::from(seats) * 11_000_000_000_000_000);
        let log = report["log"].as_array().unwrap().iter();
        let gas = log.filter(|it| it["seat"] == 0).map(|it| it["gas"].as_u64().unwrap());
        assert!(gas.sum::<u64>() < Liars::most_gas(seats, &[]));
    }
}

#[test]
fn bots_play_in_a_channel() {
    let report = demo(3, " --channel");
    assert_eq!(report["transactions"], 4);
    assert_eq!(total_paid(&report), 33_000_000_000_000_000);
}

#[test]
fn bots_play_a_friendly_match_with_either_kind_of_proof() {
    assert_eq!(demo(3, " --friendly")["proof_system"], "Bulletproofs");
    assert_eq!(demo(2, " --friendly --proofs groth16")["proof_system"], "Groth16");
}

/// The person calls whenever there is a bid, and otherwise bids the least.
#[test]
fn a_person_plays_in_lines() {
    let (mut child, _home) = liars("play liars");
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"11 1\n2 7\nboard\n").unwrap();
    input.write_all("liar\n1 1\n".repeat(40).as_bytes()).unwrap();
    drop(input);
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let text = lines.map(Result::unwrap).collect::<Vec<_>>().join("\n");
    assert!(child.wait().unwrap().success(), "{text}");
    for part in [
        " drew the first bid of a new hand.",
        "Illegal move: bid more dice or a higher face",
        "Dice of each seat: [5, 5]",
        " called that a lie.",
        " lost a die: the table had ",
        " won.",
    ] {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn the_generated_files_are_fresh() {
    let path = env::var_os("PATH").unwrap_or_default();
    let path = [testkit::root().join(".tools")].into_iter().chain(env::split_paths(&path));
    let mut generate = Command::new(env!("CARGO_BIN_EXE_generate-liars"));
    generate.arg("--check").env("PATH", env::join_paths(path).unwrap());
    let output = generate.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
