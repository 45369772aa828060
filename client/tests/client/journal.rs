//! The journal's file, and its exports.

use std::fs;
use std::path::Path;

use alloy::primitives::{Address, B256, Bytes};
use fogbound::files::{export_journal, import_journal, open_journal};
use fogbound::game::Move;
use fogbound::{Invitation, Journal, JournalError};

use crate::support::invitation;

const PLAYER: Address = Address::repeat_byte(1);
const POSITION: B256 = B256::repeat_byte(2);

fn made(byte: u8) -> Move {
    Move { data: Bytes::from([byte]), secret: vec![byte; 3] }
}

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
    let path = folder.path().join("journal.sqlite");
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
    let path = folder.path().join("new/journal.sqlite");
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
fn an_import_adds_secrets_and_replaces_none() {
    let folder = tempfile::tempdir().unwrap();
    let [here, there, export] = ["here", "there", "export"].map(|name| folder.path().join(name));
    let [here, there] = [here, there].map(|path| open_journal(&path).unwrap());
    here.enter(&invitation(), Address::ZERO, b"words").unwrap();
    let [own, other] = [(&here, 1), (&there, 2)].map(|(journal, byte)| {
        let seat = journal.enter(&invitation(), PLAYER, b"words").unwrap().key;
        journal.settle(seat, POSITION, &made(byte)).unwrap();
        seat
    });
    there.settle(other, B256::ZERO, &made(3)).unwrap();
    let keys = vec![(B256::repeat_byte(5), vec![("a.zkey".to_owned(), vec![1, 2])])];
    export_journal(&there, &export, &keys).unwrap();
    assert!(export_journal(&there, &export, &[]).is_err());

    for _ in 0..2 {
        assert_eq!(import_journal(&here, &export).unwrap(), (1, keys.clone()));
    }
    assert_eq!(here.entries().unwrap().len(), 2);
    assert!(here.recall(own, POSITION).unwrap() == Some(made(1)));
    assert!(here.recall(own, B256::ZERO).unwrap() == Some(made(3)));
    assert_eq!(here.secret(own, POSITION, &[2]).unwrap(), Some(made(2).secret));

    fs::write(&export, &fs::read(&export).unwrap()[..9000]).unwrap();
    assert!(import_journal(&here, &export).is_err());
}

#[test]
fn a_damaged_export_adds_nothing_and_a_whole_one_still_does() {
    let folder = tempfile::tempdir().unwrap();
    let [export, damaged] = ["export", "damaged"].map(|name| folder.path().join(name));
    let [here, there] = [(); 2].map(|()| Journal::in_memory().unwrap());
    let seat = there.enter(&invitation(), PLAYER, b"words").unwrap().key;
    let made = Move { data: vec![1].into(), secret: b"where the ships are".to_vec() };
    there.settle(seat, POSITION, &made).unwrap();
    export_journal(&there, &export, &[]).unwrap();

    let whole = fs::read(&export).unwrap();
    let secret = whole.windows(made.secret.len()).position(|part| part == made.secret).unwrap();
    let flipped = [0, secret, whole.len() - 1].map(|at| {
        let mut file = whole.clone();
        file[at] ^= 1;
        file
    });
    let cut = [1, 33, 32 + 4096].map(|lost| whole[..whole.len() - lost].to_vec());
    for file in flipped.iter().chain(&cut) {
        fs::write(&damaged, file).unwrap();
        let error = format!("{:#}", import_journal(&here, &damaged).unwrap_err());
        assert!(error.contains("damaged, or") || error.contains("malformed"), "{error}");
        assert!(here.entries().unwrap().is_empty());
    }
    import_journal(&here, &export).unwrap();
    assert!(here.recall(here.entries().unwrap()[0].key, POSITION).unwrap() == Some(made));
}
