//! The circuits' tests, built with the feature that leaves out the rule which `FOG_MUTANT` names.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Result, ensure};

use super::tally::Tally;
use super::testing::build_tests;

/// The filter for the tests that pin a circuit. Those fail on any change, so they show nothing about a rule.
const PINS: &str = "pinned";

pub fn run(tally: &mut Tally<'_>) -> Result<()> {
    let tests = build_tests(
        "circuits",
        "circuits",
        &["--workspace", "--features", "fogbound-circuits/mutants"],
    )?;
    let listing =
        Command::new(&tests).args([PINS, "--nocapture"]).env("FOG_MUTANT", "?").output()?;
    ensure!(listing.status.success(), "a circuit's pin is stale");
    let mut circuits: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for name in str::from_utf8(&listing.stderr)?.lines() {
        circuits.entry(module(name)).or_default().insert(name);
    }
    for (module, names) in circuits {
        let mutants = names.into_iter().map(|name| (name.to_owned(), name)).collect();
        tally.try_all(mutants, &[], |mutant| {
            let mut command = Command::new(&tests);
            command.args([&format!("{module}::"), "--skip", PINS, "--test-threads=1"]);
            command.env("FOG_MUTANT", mutant.unwrap_or(&""));
            Ok(command)
        })?;
    }
    Ok(())
}

/// Names the module of a circuit's tests. Those of `battleship::turn::Turn` are in `turn`, and those of
/// `world::open::tell::Tell` in `open`.
fn module(name: &str) -> &str {
    let mut path = name.split("::");
    let game = path.next().unwrap_or_default();
    if matches!(game, "battleship" | "world") { path.next().unwrap_or_default() } else { game }
}
