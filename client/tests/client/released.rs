//! What release 0.1.0 wrote is kept whole, so that it can finish its matches. The files in `released` never change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use alloy::primitives::{B256, U256, keccak256};
use fogbound::chain::development_wallet;
use fogbound::files::{export_journal, import_journal, open_journal};
use fogbound::{Invitation, InvitationError, JournalError};
use rusqlite::Connection;
use rusqlite::types::Value;
use serde_json::json;
use verifier_gen::ceremony::Hash;

use crate::journal::sample::{PLAYER, Sample, contents, made, nth_invitation, position, vault};
use crate::support::assert_in_order;

/// The starts of the two matches' ids, as the first Arena's events in the journal give them.
const IDS: [&str; 2] = ["40e95e429b5a", "e581c9d351d0"];
const ADVICE: &str = "finish it with the earlier release, fog 0.1.0";

fn earlier_file(sample: &Sample) -> PathBuf {
    sample.path.with_file_name("journal.sqlite")
}

/// A data folder as release 0.1.0 left it, after these statements.
fn released(statements: &str) -> Sample {
    let sample = Sample::empty();
    let db = Connection::open(earlier_file(&sample)).unwrap();
    db.execute_batch(include_str!("released/journal.sql")).unwrap();
    db.execute_batch(statements).unwrap();
    sample
}

/// All that release 0.1.0 reads in a journal, whatever ids the rows have.
fn as_read_by_release(path: &Path) -> Vec<Vec<Value>> {
    let db = Connection::open(path).unwrap();
    let queries = [
        "PRAGMA application_id",
        "PRAGMA user_version",
        "SELECT context, player, first_block, invitation, contents
         FROM seats LEFT JOIN attachments ON attachment = hash ORDER BY id",
        "SELECT context, position, data, secret
         FROM moves JOIN seats ON seat = id ORDER BY seat, moves.rowid",
        "SELECT context, epoch, round, kind, sender, content, signature
         FROM messages JOIN seats ON seat = seats.id ORDER BY messages.id",
        "SELECT context, closed, events FROM progress JOIN seats ON seat = id ORDER BY id",
    ];
    let rows_of = |query: &str| -> Vec<Vec<Value>> {
        let mut query = db.prepare(query).unwrap();
        let columns = query.column_count();
        let rows = query.query_map([], |row| (0..columns).map(|index| row.get(index)).collect());
        rows.unwrap().map(Result::unwrap).collect()
    };
    queries.into_iter().flat_map(rows_of).collect()
}

#[test]
fn a_released_invitation_is_refused_with_advice() {
    let text = include_str!("released/invitation.txt").trim();
    assert_eq!(text.parse::<Invitation>(), Err(InvitationError::EarlierFormat));
    for command in ["join", "watch"] {
        let run = Sample::empty().fog(&format!("{command} {text}"));
        assert_eq!(run.code, Some(1));
        assert_in_order(&run.err, &["first Arena", "use the earlier release"]);
    }
}

#[test]
fn new_matches_leave_a_released_journal_as_it_is_and_take_over_its_trust() {
    let sample = released("INSERT INTO facts VALUES (3, zeroblob(64))");
    let before = fs::read(earlier_file(&sample)).unwrap();
    let journal = Arc::new(sample.open());
    let seat = journal.enter(&nth_invitation(0), PLAYER, b"words").unwrap().key;
    journal.settle(seat, position(0), &made(0)).unwrap();
    vault(journal.clone()).pin_powers(Hash([7; 64])).unwrap();
    sample.export();
    assert!(fs::read(earlier_file(&sample)).unwrap() == before);

    assert_eq!(journal.entries().unwrap().len(), 1);
    assert_eq!(journal.damaged().unwrap(), []);
    let earlier = journal.earlier_matches().unwrap();
    assert_eq!(earlier.len(), IDS.len());
    for (found, id) in earlier.iter().zip(IDS) {
        assert!(format!("{:x}", found.id).starts_with(id));
        assert_eq!((&*found.game, found.chain_id), ("hangman", 31337));
        assert_eq!(found.player, development_wallet(0).address());
        assert!(found.stake > U256::ZERO && !found.closed);
    }

    fs::remove_file(earlier_file(&sample)).unwrap();
    let pinned = vault(Arc::new(sample.open())).pinned_powers().unwrap();
    assert_eq!(pinned, [Hash([0; 64]), Hash([7; 64])]);
    assert!(!earlier_file(&sample).exists());
}

#[test]
fn a_released_journal_and_the_exports_of_both_releases_are_imported_whole() {
    let sample = released("");
    let whole = as_read_by_release(&earlier_file(&sample));
    assert_eq!(whole.len(), 2 + 2 + 8 + 20 + 2);
    let keys = vec![(B256::ZERO, vec![("a.zkey".to_owned(), vec![1])])];

    let old = released(
        "CREATE TABLE key_files (digest BLOB NOT NULL, name TEXT NOT NULL, contents BLOB NOT NULL) STRICT;
         INSERT INTO key_files VALUES (zeroblob(32), 'a.zkey', x'01')",
    );
    let old_export = old.home.path().join("export");
    let database = fs::read(earlier_file(&old)).unwrap();
    fs::write(&old_export, [&database[..], &keccak256(&database)[..]].concat()).unwrap();

    let journal = sample.open();
    journal.enter(&nth_invitation(0), PLAYER, b"words").unwrap();
    let new_export = sample.home.path().join("export");
    export_journal(&journal, &new_export, &keys).unwrap();

    let no_keys = Vec::new();
    let files =
        [(earlier_file(&sample), 0, &no_keys), (old_export, 0, &keys), (new_export, 1, &keys)];
    for (file, current, keys) in files {
        let elsewhere = Sample::empty();
        let target = elsewhere.open();
        for _ in 0..2 {
            let imported = import_journal(&target, &file).unwrap();
            assert_eq!(
                (imported.matches, imported.earlier, imported.unreadable),
                (2 + current, 2, 0)
            );
            assert_eq!(imported.keys, *keys);
            assert!(as_read_by_release(&earlier_file(&elsewhere)) == whole);
        }
        assert_eq!(contents(&target), contents(&journal)[..current]);
        assert_eq!(target.earlier_matches().unwrap(), journal.earlier_matches().unwrap());

        // The import has given the rows checks, of which the earlier release knows nothing.
        let earlier = Connection::open(earlier_file(&elsewhere)).unwrap();
        earlier.execute("UPDATE progress SET closed = 1", []).unwrap();
        assert!(target.earlier_matches().unwrap().iter().all(|found| found.closed));
    }
}

#[test]
fn the_commands_name_a_released_match_and_say_how_to_finish_it() {
    let sample = released("UPDATE progress SET closed = 1 WHERE seat = 1");
    let before = fs::read(earlier_file(&sample)).unwrap();
    let [over, open] = IDS;
    let listed = sample.fog("matches");
    assert_in_order(&listed.out, &[open, "hangman", "ETH", ADVICE]);
    assert_eq!((listed.code, listed.out.lines().count(), &*listed.err), (Some(0), 1, ""));

    let all: serde_json::Value =
        serde_json::from_str(&sample.fog("matches --all --json").out).unwrap();
    let marks = [0, 1].map(|at| json!([all[at]["earlier_release"], all[at]["under_way"]]));
    assert_eq!(marks, [json!([true, false]), json!([true, true])]);
    assert!(all[1]["invitation"].as_str().unwrap().starts_with("fog1"));

    let by_id = ["resume", "resign", "cancel", "watch"].map(|name| format!("{name} {open}"));
    for command in by_id.iter().map(String::as_str).chain(["resume", "resign", "cancel", "guard"]) {
        let run = sample.fog(command);
        assert_eq!(run.code, Some(1), "{command}");
        assert_in_order(&run.err, &[open, ADVICE]);
        assert!(!run.err.contains(over) && !run.err.contains("damaged"), "{}", run.err);
    }
    assert_in_order(&sample.fog(&format!("resume {over}")).err, &[over, "is over"]);

    assert_in_order(&sample.fog("journal export out").out, &["Matches: 2."]);
    let out = sample.home.path().join("out");
    let imported = Sample::empty().fog(&format!("journal import {}", out.display()));
    assert_in_order(&imported.out, &["Matches imported: 2.", "first Arena: 2", "0.1.0"]);
    assert!(fs::read(earlier_file(&sample)).unwrap() == before);
}

#[test]
fn an_earlier_file_that_cannot_be_read_is_named_and_stops_nothing() {
    let sample = Sample::new(1);
    fs::write(earlier_file(&sample), "shopping list ".repeat(20)).unwrap();
    let run = sample.fog("journal export out");
    assert_eq!(run.code, Some(0), "{}", run.err);
    assert_in_order(&run.err, &["journal.sqlite", "is left out", "not a database"]);
}

#[test]
fn a_released_journal_is_not_opened_for_new_matches() {
    let sample = released("");
    let error = open_journal(&earlier_file(&sample)).err().unwrap();
    assert!(matches!(error.downcast(), Ok(JournalError::OtherFormat(1))));
}
