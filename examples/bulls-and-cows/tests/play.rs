//! The game through its own command.

use std::io::Write;
use std::process::{Command, Stdio};

use bulls_and_cows::circuit::codes;
use serde_json::{Value, json};

fn run(arguments: &str, input: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bulls"));
    command
        .args(arguments.split(' '))
        .env_clear()
        .env("FOG_DATA_DIR", home.path())
        .current_dir(&home);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn bots_play_the_same_game_on_the_chain_and_in_a_channel() {
    let [on_chain, in_channel] = ["", " --channel"].map(|flag| {
        let report = run(&format!("demo bulls --seed 1 --json{flag}"), "");
        serde_json::from_str::<Value>(&report).unwrap()
    });
    for key in ["moves", "proofs", "winners", "payouts"] {
        assert_eq!(on_chain[key], in_channel[key], "{key}");
    }
    let number = |key: &str| on_chain[key].as_u64().unwrap();
    assert_eq!(number("moves"), 2 + 2 * number("proofs"));
    assert!(number("proofs") >= 4 && number("transactions") > number("moves"));
    assert_eq!(in_channel["transactions"], 3);
    let paid = on_chain["payouts"].as_array().unwrap().iter();
    let paid: u64 = paid.map(|wei| wei.as_str().unwrap().parse::<u64>().unwrap()).sum();
    assert_eq!(paid, 22_000_000_000_000_000);
}

#[test]
fn bots_play_the_same_game_as_a_friendly_match_with_either_kind_of_proof() {
    let flags = ["", " --friendly", " --friendly --proofs groth16"];
    let [staked, friendly, on_keys] = flags.map(|flag| {
        serde_json::from_str::<Value>(&run(&format!("demo bulls --seed 1 --json{flag}"), ""))
            .unwrap()
    });
    for key in ["moves", "proofs", "winners"] {
        assert_eq!([&friendly[key], &on_keys[key]], [&staked[key]; 2], "{key}");
    }
    assert_eq!([&friendly["proof_system"], &on_keys["proof_system"]], ["Bulletproofs", "Groth16"]);
}

#[test]
fn a_person_plays_in_lines() {
    let guesses = codes().take(10).map(|code| code.map(|digit| digit.to_string()).concat() + "\n");
    let script = format!("1123\n9876\nboard\n{}", guesses.collect::<String>());
    let mut rest = &*run("play bulls --seed 1", &script);
    for part in [
        "Illegal move: type four different digits",
        "Your code: 9876",
        "You guessed 0123: bulls ",
        "Bot guessed 9876: bulls 4, cows 0.",
        "Bot won.",
        "got 0.021 ETH",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in:\n{rest}")).1;
    }
}

#[test]
fn a_program_plays_in_json() {
    let guesses = codes().take(10).map(|code| code.map(|digit| digit.to_string()).concat());
    let choices = ["1123".to_owned(), "9876".to_owned()].into_iter().chain(guesses);
    let answers: String =
        choices.map(|choice| format!("{}\n", json!({"choice": choice}))).collect();
    let output = run("play bulls --seed 1 --json", &answers);
    let events: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let named = |name: &str| -> Vec<&Value> {
        events.iter().filter(|event| event["event"] == name).collect()
    };

    let [refusal] = named("refused")[..] else { panic!("{output}") };
    assert_eq!(refusal["reason"], "type four different digits, such as 4071");
    let asks = named("ask");
    for ask in &asks[..2] {
        assert_eq!(ask["view"], json!({"code": null, "own": [], "other": []}));
    }
    assert_eq!(asks[2]["view"]["code"], "9876");
    assert_eq!(asks[3]["view"]["own"][0]["guess"], "0123");
    assert!(asks.iter().all(|ask| ask["choices"].as_array().unwrap().len() == 8));

    let end = events.last().unwrap();
    assert_eq!(end["event"], "end");
    assert_eq!(end["winners"], json!([1]));
    let winning_guess = end["view"]["other"].as_array().unwrap().last().unwrap();
    assert_eq!(*winning_guess, json!({"guess": "9876", "bulls": 4, "cows": 0}));
}

#[test]
fn the_schema_has_the_doc_comments() {
    assert!(run("schema bulls events", "").contains("How many of them belong in another place."));
}

#[test]
fn a_new_player_has_no_keys() {
    assert_eq!(
        run("keys list", ""),
        "You have no keys yet. Personal keys are made when a match first needs them.\n"
    );
}
