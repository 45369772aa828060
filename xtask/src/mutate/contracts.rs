//! Mutants of the contracts, each without one check.
//!
//! Compiling once for each mutant would take hours. A contract's code stands as hex in forge's
//! artifacts and in Rust's test executable, so copies of those are patched.
//!
//! A check is a conditional jump to one of the contract's errors, or past one. A condition with
//! several parts goes as a whole, so `edits` takes the Arena's apart. Mutants of one error are
//! numbered in the order of the code.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use alloy_primitives::{U256, hex, keccak256};
use anyhow::{Context, Result, ensure};
use testkit::root;
use verifier_gen::files::read_json;

use super::edits::EDITS;
use super::tally::Tally;
use super::testing::build_tests;

enum Tests {
    /// A folder of `contracts/test`.
    Forge(&'static str),
    /// Filters for the client's tests.
    Client(&'static [&'static str]),
    /// The tests of liar's dice, whose Rules have the checks of `Draws.sol` compiled in.
    LiarsDice,
}

const CONTRACTS: [(&str, Tests); 8] = [
    ("Arena", Tests::Forge("arena")),
    ("BattleshipRules", Tests::Forge("battleship")),
    ("HangmanRules", Tests::Client(&["hangman::cheats", "hangman::endings"])),
    ("PuzzleBoard", Tests::Client(&["lasers::", "--skip", "in_lines"])),
    ("OpenRules", Tests::Client(&["in_the_open_mode", "world::open::", "refuse_other_terms"])),
    (
        "TracelessRules",
        Tests::Client(&["in_the_traceless_mode", "world::traceless::", "refuse_other_terms"]),
    ),
    (
        "TracksRules",
        Tests::Client(&["in_the_tracks_mode", "world::tracks::cheats", "refuse_other_terms"]),
    ),
    ("LiarsRules", Tests::LiarsDice),
];

const LIARS_DICE: &str = "examples/liars-dice";

const PROOF_LENGTH: &str = "the move's length has fixed the proof's";
const NO_EARLY_SEED: &str =
    "these Rules read no seed during a draw, so Draws.t.sol tests this check";
/// The mutants that no input can tell from the original, each with the reason.
const REDUNDANT: &[(&str, &str)] = &[
    ("Arena UnderChallenge 3", "justifyAndResign has refused a challenged round before it resigns"),
    ("Arena ClockRanOut 5", "justifyAndResign never gets to a channel, whose rounds have no doubt"),
    ("OpenRules MalformedMove 5", PROOF_LENGTH),
    ("TracelessRules MalformedMove 3", PROOF_LENGTH),
    ("TracksRules MalformedMove 5", PROOF_LENGTH),
    ("TracksRules MalformedMove 7", PROOF_LENGTH),
    ("LiarsRules NothingDrawn 1", NO_EARLY_SEED),
    ("LiarsRules NothingDrawn 2", NO_EARLY_SEED),
    ("LiarsRules InvalidShare 3", "a failed MODEXP gives no bytes, which cannot be decoded"),
];

const POP: u8 = 0x50;
const JUMP: u8 = 0x56;
const JUMPI: u8 = 0x57;
const JUMPDEST: u8 = 0x5b;
const PUSH1: u8 = 0x60;
const PUSH2: u8 = 0x61;
const PUSH32: u8 = 0x7f;
const REVERT: u8 = 0xfd;
/// The other opcodes that end a call: STOP, RETURN and INVALID.
const OTHER_ENDS: [u8; 3] = [0x00, 0xf3, 0xfe];

pub fn run(tally: &mut Tally<'_>) -> Result<()> {
    for (contract, tests) in CONTRACTS {
        if !tally.wants(contract) {
            continue;
        }
        let copy = tempfile::tempdir()?;
        let mut out = root().join("contracts/out");
        let holders = match tests {
            Tests::Forge(folder) => {
                testkit::run("forge", &["build", &format!("contracts/test/{folder}")])?;
                let mut cp = Command::new("cp");
                cp.args(["-Rp", "contracts", "foundry.toml"]).arg(copy.path()).current_dir(root());
                ensure!(cp.status()?.success(), "cannot copy the contracts");
                artifacts(&copy.path().join("contracts/out"))?
            }
            Tests::Client(_) => {
                testkit::run("forge", &["build", "contracts/src"])?;
                vec![copy_tests("client", "client", copy.path())?]
            }
            Tests::LiarsDice => {
                out = copy.path().join("out");
                let out = out.to_string_lossy();
                testkit::run(
                    "forge",
                    &["build", "--root", LIARS_DICE, "--no-cache", "--out", &out],
                )?;
                vec![copy_tests(LIARS_DICE, "game", copy.path())?]
            }
        };
        let (code, mutants) = mutants(&out, contract)?;
        let sites = Sites::find(&holders, &code)?;
        tally.try_all(mutants, REDUNDANT, |mutant| {
            sites.write(mutant.unwrap_or(&code))?;
            Ok(command(&tests, copy.path()))
        })?;
        if contract == "Arena" {
            sites.write(&code)?;
            try_edits(tally, &tests, copy.path())?;
        }
    }
    Ok(())
}

/// Builds the test `name` of the crate in `folder`, and copies its executable into the folder `copy`.
fn copy_tests(folder: &str, name: &str, copy: &Path) -> Result<PathBuf> {
    let executable = copy.join("tests");
    fs::copy(build_tests(folder, name, &["--workspace"])?, &executable)?;
    Ok(executable)
}

/// The tests deploy the Arena from its artifact, so they need not be compiled again.
fn try_edits(tally: &mut Tally<'_>, tests: &Tests, copy: &Path) -> Result<()> {
    let path = copy.join("contracts/out/Arena.sol/Arena.json");
    let mut artifact = read_json(&path)?;
    let edits = EDITS.iter().map(|(fault, edit)| (format!("Arena {fault}"), edit));
    tally.try_all(edits.collect(), REDUNDANT, |edit| {
        if let Some(edit) = edit {
            artifact["bytecode"] = edit.compile()?["bytecode"].take();
            fs::write(&path, artifact.to_string())?;
        }
        Ok(command(tests, copy))
    })
}

fn command(tests: &Tests, copy: &Path) -> Command {
    let in_rust = |filters: &[&str]| {
        let mut tests = Command::new(copy.join("tests"));
        tests.args(filters).arg("--test-threads=1");
        tests
    };
    match tests {
        Tests::Forge(folder) => {
            let mut forge = testkit::tool("forge");
            forge.args(["test", "--no-match-contract", "SeatsTest", "--root"]).arg(copy);
            forge.args(["--match-path", &format!("contracts/test/{folder}/*")]);
            forge.env("FOUNDRY_FUZZ_RUNS", "16");
            forge
        }
        Tests::Client(filters) => in_rust(filters),
        // The tests that are skipped start the game's own command, which is not patched.
        Tests::LiarsDice => in_rust(&["--skip", "play::"]),
    }
}

fn artifacts(out: &Path) -> Result<Vec<PathBuf>> {
    let folders = fs::read_dir(out)?.map(|folder| fs::read_dir(folder?.path()));
    let files = folders.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
    files.map(|file| Ok(file?.path())).collect()
}

/// The files that hold a contract's code.
struct Sites(Vec<Site>);

/// A file that holds a contract's code in hex.
struct Site {
    path: PathBuf,
    original: Vec<u8>,
    /// The offsets at which the code starts.
    offsets: Vec<usize>,
}

impl Sites {
    fn find(files: &[PathBuf], code: &[u8]) -> Result<Self> {
        let text = hex::encode(code);
        let mut sites = Vec::new();
        for path in files {
            let contents = fs::read(path)?;
            let windows = contents.windows(text.len()).enumerate();
            let offsets: Vec<usize> =
                windows.filter(|(_, it)| *it == text.as_bytes()).map(|(at, _)| at).collect();
            if !offsets.is_empty() {
                sites.push(Site { path: path.clone(), original: contents, offsets });
            }
        }
        ensure!(!sites.is_empty(), "the tests have other bytecode: run `cargo xtask generate`");
        Ok(Self(sites))
    }

    fn write(&self, code: &[u8]) -> Result<()> {
        let text = hex::encode(code);
        for Site { path, original, offsets } in &self.0 {
            let mut contents = original.clone();
            for &at in offsets {
                contents[at..at + text.len()].copy_from_slice(text.as_bytes());
            }
            fs::write(path, contents)?;
        }
        Ok(())
    }
}

type Mutants = Vec<(String, Vec<u8>)>;

/// Gives the deployed code from forge's folder `out`, and a copy of it without each check.
fn mutants(out: &Path, contract: &str) -> Result<(Vec<u8>, Mutants)> {
    let artifact = read_json(out.join(format!("{contract}.sol/{contract}.json")))?;
    let code = hex::decode(artifact["deployedBytecode"]["object"].as_str().unwrap_or_default())?;
    let items = artifact["abi"].as_array().into_iter().flatten();
    let names = items.filter(|item| item["type"] == "error").filter_map(|it| it["name"].as_str());
    let errors: BTreeMap<U256, &str> =
        names.map(|name| (odd_part(&keccak256(format!("{name}()"))[..4]), name)).collect();
    let error_at = |start| {
        let mut error = None;
        for (_, opcode, data) in instructions(&code, start) {
            error = error.or(errors.get(&odd_part(data)));
            if [REVERT, JUMP, JUMPI].contains(&opcode) || OTHER_ENDS.contains(&opcode) {
                return error.filter(|_| opcode == REVERT);
            }
        }
        None
    };

    let mut mutants = Vec::new();
    let mut counts = BTreeMap::new();
    for (at, opcode, data) in instructions(&code, 0) {
        let (PUSH2, &[high, low], Some(&JUMPI)) = (opcode, data, code.get(at + 3)) else {
            continue;
        };
        let mut mutant = code.clone();
        let error = if let Some(error) = error_at(u16::from_be_bytes([high, low]).into()) {
            mutant[at..at + 4].copy_from_slice(&[JUMPDEST, JUMPDEST, JUMPDEST, POP]);
            error
        } else if let Some(error) = error_at(at + 4) {
            ensure!(code[at + 4] != JUMPDEST, "{error} at {at} is shared, and cannot be patched");
            // Both ways now lead on.
            let (end, ..) =
                instructions(&code, at + 4).find(|it| it.1 == REVERT).context("no end")?;
            mutant[at + 4..end].fill(JUMPDEST);
            mutant[at + 4..at + 8].copy_from_slice(&[PUSH2, high, low, JUMP]);
            error
        } else {
            continue;
        };
        let count = counts.entry(error).and_modify(|count| *count += 1).or_insert(1);
        mutants.push((format!("{contract} {error} {count}"), mutant));
    }
    for error in errors.values() {
        let is_found = counts.contains_key(error);
        ensure!(
            is_found,
            "the compiler has laid out {contract}'s check for {error} in another way"
        );
    }
    Ok((code, mutants))
}

/// A pushed number without its trailing zero bits. To save code, the compiler may push a selector
/// in that form and shift it into place.
fn odd_part(bytes: &[u8]) -> U256 {
    let number = U256::from_be_slice(bytes);
    number >> number.trailing_zeros()
}

/// Each instruction's offset, opcode and data.
fn instructions(code: &[u8], mut at: usize) -> impl Iterator<Item = (usize, u8, &[u8])> {
    std::iter::from_fn(move || {
        let start = at;
        let opcode = *code.get(at)?;
        let data_length = if (PUSH1..=PUSH32).contains(&opcode) { opcode - PUSH1 + 1 } else { 0 };
        at += 1 + usize::from(data_length);
        Some((start, opcode, code.get(start + 1..at)?))
    })
}
