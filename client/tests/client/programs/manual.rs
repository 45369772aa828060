//! The manual page's bot and tables.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::process::{TIME_LIMIT, shared_home};

fn page() -> String {
    fs::read_to_string(testkit::root().join("docs/programs.md")).unwrap()
}

/// Runs a script with `fog` on its path, and gives what it printed.
fn run_python(script: &str, arguments: &[&str]) -> String {
    let own = Path::new(env!("CARGO_BIN_EXE_fog")).parent().unwrap().to_owned();
    let others = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap();
    let mut python = Command::new("python3");
    python.args(["-I", "-c", script]).args(arguments);
    python.env("PATH", path).env("FOG_DATA_DIR", shared_home()).stdout(Stdio::piped());
    let mut child = python.spawn().expect("this test needs python3");
    let deadline = Instant::now() + TIME_LIMIT;
    while child.try_wait().unwrap().is_none() {
        if Instant::now() > deadline {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(50));
    }
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_manuals_python_bot_has_under_40_lines_and_plays_better_than_chance() {
    let page = page();
    let script = page.split_once("```python\n").unwrap().1.split_once("```").unwrap().0;
    assert!(script.lines().count() < 40, "{} lines", script.lines().count());
    assert!(script.lines().all(|line| line.len() <= 100));

    // The seeds fix both the script's shots and the fleet that they fall on. Only the game's length varies.
    let script = format!("import random; random.seed(0)\n{script}");
    let mut shots = 0;
    let mut hits = 0;
    for seed in ["1", "2", "3", "4"] {
        let report = run_python(&script, &["play", "battleship", "--seed", seed]);
        assert!(report.starts_with("Won") || report.starts_with("Lost"), "{report}");
        let numbers: Vec<u32> = report.split(' ').filter_map(|word| word.parse().ok()).collect();
        hits += numbers[0];
        shots += numbers[1];
    }
    // A random shot hits 17 times in 100.
    println!("{hits} hits in {shots} shots");
    assert!(hits * 100 > shots * 23, "{hits} hits in {shots} shots");
}

#[test]
fn the_manual_has_a_row_for_every_event_with_all_its_fields() {
    let page = page();
    let schema = fs::read(testkit::root().join("docs/schemas/battleship-events.json")).unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    for event in schema["oneOf"].as_array().unwrap() {
        let fields = event["properties"].as_object().unwrap();
        let name = fields["event"]["const"].as_str().unwrap();
        let row = page.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).expect(name);
        for field in fields.keys().filter(|&field| field != "event") {
            assert!(row.contains(&format!("`{field}`")), "{name} lacks {field}");
        }
    }
}
