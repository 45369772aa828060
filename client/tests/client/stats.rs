//! The record of wins and losses, through the command.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::fog_command;

/// Runs a command on a data folder, and gives both of its outputs.
fn run(arguments: &str, input: &str, home: &Path) -> (String, String) {
    let mut command = fog_command(&format!("{arguments} --data-dir data"), home);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

#[test]
fn a_persons_games_are_counted_by_level_and_a_damaged_line_loses_no_other() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    fs::write(home.join("words"), "fog\n").unwrap();
    let play =
        |flags: &str, input: &str| run(&format!("play hangman --words words{flags}"), input, home);
    assert!(run("stats", "", home).0.contains("finished no match"));

    play(" --level easy", "fog\n");
    // Neither a program's game counts, nor one that was left before its first move.
    play(" --level easy --json", "{\"choice\":{\"guess\":\"fog\"}}\n");
    play(" --level easy", "/resign\n");
    let file = home.join("data/results.jsonl");
    let one = fs::read_to_string(&file).unwrap();
    let newer = one.replace("\"format\":1", "\"format\":2");
    fs::write(&file, format!("\u{feff}{one}\r{one}\r{newer}{}", &one[..40])).unwrap();
    play(" --level easy", "fog\n");
    play("", "x\n/resign\n");

    let (out, err) = run("stats --json", "", home);
    let row = |against, won, lost| json!({"game": "hangman", "against": against, "won": won, "drew": 0, "lost": lost, "streak": won, "best_streak": won});
    let expected = json!([row("easy bots", 2, 0), row("normal bots", 0, 1)]);
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap(), expected);
    assert!(err.contains("left out 2 lines"), "{err}");
    assert!(fs::read_to_string(&file).unwrap().contains(&newer));
}
