use std::fs;

use anyhow::{Context, Result, ensure};
use fogbound_circuits::battleship::{Setup, Turn};
use fogbound_circuits::hangman::{Answer, WordProof};
use fogbound_circuits::lasers::Solution;
use fogbound_circuits::world::open::{Enrol, Settle, Tell, Walk};
use fogbound_circuits::world::traceless::{self, Stride};
use fogbound_circuits::world::tracks::{self, Arrive, Stepping};
use fogbound_circuits::{Arkworks, Statement};
use serde_json::Value;
use verifier_gen::{R1cs, solidity};
use xtask::root;

use crate::battleship;

/// The contracts that Rust code embeds, and the folder that holds each.
const EMBEDDED: [(&str, &str); 22] = [
    ("Arena", "client/src/arena"),
    ("BattleshipRules", "client/src/battleship"),
    ("SetupVerifier", "client/src/battleship"),
    ("TurnVerifier", "client/src/battleship"),
    ("HangmanRules", "client/src/hangman"),
    ("WordVerifier", "client/src/hangman"),
    ("AnswerVerifier", "client/src/hangman"),
    ("PuzzleBoard", "client/src/lasers"),
    ("SolutionVerifier", "client/src/lasers"),
    ("TracelessRules", "client/src/world/traceless"),
    ("StrideVerifier", "client/src/world/traceless"),
    ("QueryVerifier", "client/src/world/traceless"),
    ("TracksRules", "client/src/world/tracks"),
    ("StepVerifier", "client/src/world/tracks"),
    ("EchoVerifier", "client/src/world/tracks"),
    ("ArriveVerifier", "client/src/world/tracks"),
    ("OpenRules", "client/src/world/open"),
    ("EnrolVerifier", "client/src/world/open"),
    ("WalkVerifier", "client/src/world/open"),
    ("TellVerifier", "client/src/world/open"),
    ("SettleVerifier", "client/src/world/open"),
    ("HighCardRules", "anvil-tests/tests/anvil/support"),
];

pub fn run(check: bool) -> Result<()> {
    let emit = |path: &str, contents: &str| -> Result<()> {
        if fs::read_to_string(root().join(path)).is_ok_and(|current| current == contents) {
            return Ok(());
        }
        ensure!(!check, "{path} is stale: run `cargo xtask generate`");
        println!("writing {path}");
        fs::write(root().join(path), contents).with_context(|| format!("cannot write {path}"))
    };

    let circuits: [(&str, &str, &dyn Statement); 14] = [
        ("battleship", "SetupVerifier", &Setup::example()),
        ("battleship", "TurnVerifier", &Turn::example()),
        ("hangman", "WordVerifier", &WordProof::example()),
        ("hangman", "AnswerVerifier", &Answer::example()),
        ("lasers", "SolutionVerifier", &Solution::example()),
        ("world", "StrideVerifier", &Stride::example()),
        ("world", "QueryVerifier", &traceless::Answer::example()),
        ("world", "StepVerifier", &Stepping::example()),
        ("world", "EchoVerifier", &tracks::Answer::example()),
        ("world", "ArriveVerifier", &Arrive::example()),
        ("world", "EnrolVerifier", &Enrol::example()),
        ("world", "WalkVerifier", &Walk::example()),
        ("world", "TellVerifier", &Tell::example()),
        ("world", "SettleVerifier", &Settle::example()),
    ];
    for (game, name, example) in circuits {
        let source = solidity::verifier_for_any_key(name, R1cs::of(Arkworks(example))?.inputs)?;
        emit(&format!("contracts/src/{game}/{name}.sol"), &source)?;
    }
    emit("contracts/test/battleship/game.json", &format!("{:#}\n", battleship::fixture()?))?;

    xtask::run("forge", &["build", "contracts/src", "contracts/test/support/HighCardRules.sol"])?;
    for (contract, folder) in EMBEDDED {
        emit(&format!("{folder}/{contract}.hex"), &creation_code(contract)?)?;
    }
    Ok(())
}

fn creation_code(contract: &str) -> Result<String> {
    let path = root().join(format!("contracts/out/{contract}.sol/{contract}.json"));
    let artifact: Value = serde_json::from_slice(&fs::read(&path)?)?;
    let code = artifact["bytecode"]["object"].as_str();
    Ok(code.with_context(|| format!("{} holds no bytecode", path.display()))?.to_owned())
}
