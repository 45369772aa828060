//! Mutants of the Arena's source, for what no jump to an error shows: a part of a condition, a
//! charge, a blame, or the choice whether to check a move.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;
use testkit::root;
use verifier_gen::files::read_json;

/// A file of `contracts/src`, a text that stands in it once, and what takes that text's place.
pub struct Edit(&'static str, &'static str, &'static str);

/// Each edit, after what the Arena then does wrong.
#[rustfmt::skip]
pub const EDITS: &[(&str, Edit)] = &[
    ("takes one seat", Edit("Deposits", "terms.sitters.length >= 2 && ", "")),
    ("takes nine seats", Edit("Deposits", " && terms.sitters.length <= Seats.MAX", "")),
    ("ignores the expiry", Edit("Deposits", "if (terms.expiry < due) due = terms.expiry;", "")),
    ("reuses an ended id", Edit("Deposits", "hashes[id] != ENDED && ", "")),
    ("reuses a running id", Edit("Deposits", " && stored >> 48 == 0", "")),
    ("lets no seat cancel early", Edit("Deposits", "_sender(terms) != 0 || ", "")),
    ("lets no stranger cancel", Edit("Deposits", " || block.timestamp > due", "")),
    ("refunds a seat that has not paid", Edit("Deposits", "if (paid.has(seat)) ", "")),
    ("trusts a move among three seats", Edit("Arena", "round.live().count() == 2 && ", "")),
    ("trusts a move whoever is next", Edit("Arena", "step.owing == round.idle() && ", "")),
    ("trusts a long move", Edit("Arena", " && data.length <= LONGEST_UNCHECKED", "")),
    ("trusts one move of several", Edit("Arena", "_check(table, round.state(), seat, data, keys);\n            Inbox", "Inbox")),
    ("trusts every lone move", Edit("Arena", "_check(table, round.state(), seat, data, keys);\n        }", "}")),
    ("advances without all moves", Edit("Arena", "inbox.seats == round.owing() && ", "")),
    ("advances with other moves", Edit("Arena", " && chain == inbox.chain", "")),
    ("lets a suspect resign with its bond", Edit("Arena", "round.flagged() | suspect", "round.flagged()")),
    ("lets a challenged seat justify to resign", Edit("Arena", " && !round.isChallenged()", "")),
    ("charges no move", Edit("Arena", "round.reserves() - overtime", "round.reserves()")),
    ("charges no move among several", Edit("Arena", "if (overtime != 0) inbox.overtime += overtime;", "")),
    ("abandons within a reserve", Edit("Arena", " + table.reserve()", "")),
    ("forgets recorded charges in a drop", Edit("Rounds", "inboxes[table.id()].overtime + ", "")),
    ("charges no waiting seat in a drop", Edit("Rounds", " + Clocks.overtime(round, _waiting(table, round))", "")),
    ("charges more than a reserve", Edit("Clocks", "block.timestamp < last ? block.timestamp : last", "block.timestamp")),
    ("charges for time in a channel", Edit("Clocks", " || round.isChannel()", "")),
    ("charges no challenge", Edit("Doubts", " - Clocks.overtime(header, header.owing())", "")),
    ("returns a false challenger's bond", Edit("Doubts", "round.idle(), round.idle()", "round.idle(), 0")),
    ("justifies in any state", Edit("Doubts", "hashOf(state), hashOf(data)", "keccak256(data)")),
    ("justifies with any move", Edit("Doubts", "hashOf(state), hashOf(data)", "keccak256(state)")),
    ("takes seat 0's keys for all", Edit("Doubts", "table.keys(seat)", "table.keys(0)")),
    ("keeps an old state's confirmations", Edit("Channels", "latest.number(), 0,", "latest.number(), open.confirmed,")),
    ("closes on one confirmation", Edit("Channels", "if (open.confirmed == round.live()) ", "")),
    ("returns on the signatures for another move", Edit("Channels", "step.state, round.doubt())", "step.state, bytes32(0))")),
    ("gives a window no reserve", Edit("Channels", " + table.reserve()", "")),
];

impl Edit {
    /// Compiles the Arena with this edit, and gives its artifact.
    pub fn compile(&self) -> Result<Value> {
        let copy = tempfile::tempdir()?;
        let sources = copy.path().join("contracts/src");
        fs::create_dir_all(&sources)?;
        fs::copy(root().join("foundry.toml"), copy.path().join("foundry.toml"))?;
        for entry in fs::read_dir(root().join("contracts/src"))? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                fs::copy(entry.path(), sources.join(entry.file_name()))?;
            }
        }
        fs::write(sources.join(format!("{}.sol", self.0)), self.edited_source()?)?;

        let mut forge = testkit::tool("forge");
        forge.args(["build", "--root"]).arg(copy.path()).env("FOUNDRY_LINT_LINT_ON_BUILD", "false");
        let output = forge.output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        read_json(copy.path().join("contracts/out/Arena.sol/Arena.json"))
    }

    fn edited_source(&self) -> Result<String> {
        let Self(file, old, new) = self;
        let source = fs::read_to_string(root().join(format!("contracts/src/{file}.sol")))?;
        ensure!(source.matches(old).count() == 1, "{file}.sol does not hold {old:?} exactly once");
        Ok(source.replace(old, new))
    }
}

#[test]
fn every_edit_fits_the_source() -> Result<()> {
    EDITS.iter().try_for_each(|(_, edit)| edit.edited_source().map(drop))
}
