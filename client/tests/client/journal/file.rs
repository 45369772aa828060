//! The journal's file, and what it keeps.

use std::fs;
use std::path::Path;

use alloy::primitives::{Address, B256};
use fogbound::files::open_journal;
use fogbound::{Invitation, JournalError};

use super::sample::{PLAYER, POSITION, Sample, made, message};
use crate::support::invitation;

/// The reason that a file does not open. It must be left as it was.
fn refusal(path: &Path) -> JournalError {
    let before = fs::read(path).unwrap();
    let error = open_journal(path).err().unwrap();
    assert_eq!(fs::read(path).unwrap(), before);
    error.downcast().unwrap()
}

#[test]
fn the_first_move_for_a_position_stands_even_between_two_processes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal-2.sqlite");
    let [first, second] = [(); 2].map(|()| open_journal(&path).unwrap());
    let forged = Invitation { first_block: 1 << 40, ..invitation() };
    let seat = first.enter(&forged, PLAYER, b"words").unwrap().key;
    assert_eq!(second.enter(&invitation(), PLAYER, b"words").unwrap().key, seat);

    assert!(first.recall(seat, POSITION).unwrap().is_none());
    assert!(first.settle(seat, POSITION, &made(1)).unwrap() == made(1));
    assert!(second.settle(seat, POSITION, &made(2)).unwrap() == made(1));

    let other = first.enter(&invitation(), Address::ZERO, b"words").unwrap().key;
    assert!(first.recall(other, POSITION).unwrap().is_none());
    drop((first, second));
    assert_eq!(open_journal(&path).unwrap().entries().unwrap()[0].invitation, invitation());
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_journal() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/journal-2.sqlite");
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    open_journal(&path).unwrap();
    assert_eq!((mode(&path), mode(path.parent().unwrap())), (0o600, 0o700));

    fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();
    open_journal(&path).unwrap();
    assert_eq!(mode(&path), 0o600);
}

#[test]
fn a_newer_journal_or_a_foreign_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [newer, foreign, text] = ["newer", "foreign", "text"].map(|name| folder.path().join(name));
    open_journal(&newer).unwrap();
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", 99).unwrap();
    rusqlite::Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE t (c)").unwrap();
    fs::write(&text, "shopping list ".repeat(20)).unwrap();

    assert!(matches!(refusal(&newer), JournalError::NewerFormat(99)));
    assert!(matches!(refusal(&foreign), JournalError::ForeignFile));
    assert_eq!(JournalError::ForeignFile.to_string(), "it is another program's file");
    assert!(refusal(&text).to_string().contains("not a database"));
}

#[test]
fn opening_and_repeating_what_is_known_write_nothing() {
    let sample = Sample::new(1);
    let before = sample.bytes();
    let journal = sample.open();
    let entry = journal.entries().unwrap().remove(0);
    assert_eq!(journal.enter(&entry.invitation, PLAYER, b"words 0").unwrap(), entry);
    assert_eq!(journal.waiting_since(entry.key, POSITION, 200).unwrap(), 100);
    assert_eq!(journal.wait(entry.key).unwrap(), Some((POSITION, 100)));
    assert!(journal.keep(entry.key, &[message(0, 0)], None).unwrap());
    journal.flush().unwrap();
    assert!(sample.bytes() == before);

    journal.check_writable().unwrap();
    assert!(sample.bytes() != before);
    assert_eq!(journal.waiting_since(entry.key, POSITION, 50).unwrap(), 50);
    assert_eq!(journal.waiting_since(entry.key, B256::ZERO, 300).unwrap(), 300);
    assert_eq!(journal.wait(entry.key).unwrap(), Some((B256::ZERO, 300)));
}

#[test]
fn messages_are_kept_all_or_none() {
    let sample = Sample::new(1);
    let journal = sample.open();
    let seat = journal.entries().unwrap()[0].key;
    let before = journal.messages(seat, &mut 0).unwrap();
    assert!(!journal.keep(seat, &[message(50, 0), message(0, 9)], None).unwrap());
    assert_eq!(journal.messages(seat, &mut 0).unwrap(), before);
}
