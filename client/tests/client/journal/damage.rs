//! Rows that are damaged together with their copies, or were damaged before they had any.

use std::fs;

use fogbound::files::import_journal;
use fogbound::retry::{Retry, Retryable};
use fogbound::{Journal, JournalError};

use super::sample::{PLAYER, Sample, contents, made, message, nth_invitation, position};

/// Flips a bit wherever the file holds these bytes: in their row, in its copy and in any index.
fn ruin(sample: &Sample, part: &[u8]) {
    let mut bytes = sample.bytes();
    let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(part)).collect();
    assert!(!places.is_empty());
    for at in places {
        bytes[at + part.len() / 2] ^= 4;
    }
    fs::write(&sample.path, bytes).unwrap();
}

/// Fails unless the error names the sample's first match and this part of it, and says what to do.
fn assert_names(error: &JournalError, part: &str) {
    let id = format!("{:x}", nth_invitation(0).terms.id());
    let text = error.to_string();
    assert!([part, &id[..12], "importing an export"].iter().all(|it| text.contains(it)), "{text}");
    assert_eq!(error.retry(), Retry::AfterChange);
}

#[test]
fn a_lost_secret_is_named_and_leads_to_no_other_move_until_an_export_mends_it() {
    let sample = Sample::new(2);
    let whole = contents(&sample.open());
    let export = sample.export();
    ruin(&sample, &made(1).secret);

    // The loss travels, so that another machine makes no other move either.
    let elsewhere = Journal::in_memory().unwrap();
    import_journal(&elsewhere, &sample.path).unwrap();
    for journal in [&sample.open(), &elsewhere] {
        let seat = journal.entries().unwrap()[0].key;
        assert_names(&journal.recall(seat, position(1)).err().unwrap(), "secret");
        assert_names(&journal.secret(seat, position(1), &made(1).data).unwrap_err(), "secret");
        assert_names(&journal.settle(seat, position(1), &made(9)).err().unwrap(), "secret");
        let [damage] = journal.damaged().unwrap().try_into().unwrap();
        assert_names(&JournalError::Damaged(damage), "secret");
        assert!(journal.recall(seat, position(2)).unwrap() == Some(made(2)));

        import_journal(journal, &export).unwrap();
        assert!(journal.recall(seat, position(1)).unwrap() == Some(made(1)));
        assert_eq!(journal.damaged().unwrap(), []);
    }
    assert_eq!(contents(&sample.open()), whole);
}

#[test]
fn a_lost_message_makes_way_only_for_itself() {
    for part in [message(2, 0).signature.to_vec(), message(2, 0).content.to_vec()] {
        let sample = Sample::new(1);
        ruin(&sample, &part);
        let journal = sample.open();
        let seat = journal.entries().unwrap()[0].key;
        let mut seen = 0;
        assert_eq!(journal.messages(seat, &mut seen).unwrap(), [0, 1, 3].map(|at| message(at, 0)));
        assert_names(&journal.keep(seat, &[message(2, 1)], None).unwrap_err(), "message");

        assert!(journal.keep(seat, &[message(2, 0)], None).unwrap());
        assert_eq!(journal.messages(seat, &mut seen).unwrap(), [message(2, 0)]);
        assert_eq!(journal.damaged().unwrap(), []);
    }
}

#[test]
fn a_lost_invitation_or_attachment_spares_other_matches_and_comes_back_with_its_moves() {
    let invitation = nth_invitation(0).to_string();
    for (part, listed) in [(invitation.as_bytes(), 1), (b"words 0", 2)] {
        let original = Sample::new(2);
        let whole = contents(&original.open());
        let export = original.export();
        ruin(&original, part);
        let mends: [&dyn Fn(&Journal); 2] =
            [&|journal| _ = import_journal(journal, &export).unwrap(), &|journal| {
                _ = journal.enter(&nth_invitation(0), PLAYER, b"words 0").unwrap()
            }];
        for mend in mends {
            let sample = Sample::with_bytes(&original.bytes());
            let journal = sample.open();
            let left = contents(&journal);
            assert_eq!((left.len(), left.last()), (listed, whole.last()));
            assert_eq!(journal.damaged().unwrap().len(), 1);
            // A client that resumes has no attachment to give, and must still be able to resign.
            for entry in journal.entries().unwrap() {
                assert_eq!(journal.enter(&entry.invitation, PLAYER, b"").unwrap().key, entry.key);
            }
            mend(&journal);
            assert_eq!(contents(&journal), whole);
        }
    }
}

#[test]
fn lost_events_are_absent() {
    let sample = Sample::new(1);
    let journal = sample.open();
    let seat = journal.entries().unwrap()[0].key;
    journal.save_checkpoint(seat, false, b"all that has happened").unwrap();
    ruin(&sample, b"all that has happened");
    let journal = sample.open();
    assert_eq!(journal.checkpoint(seat).unwrap(), None);
    assert_eq!(journal.damaged().unwrap(), []);
}

#[test]
fn a_file_whose_pages_are_corrupt_is_set_aside_and_rebuilt_by_the_write_that_meets_them() {
    let original = Sample::new(2);
    let whole = contents(&original.open());
    let query = "SELECT rootpage FROM sqlite_schema WHERE name = 'sqlite_autoindex_moves_1'";
    let page: u32 = original.connect().query_one(query, [], |row| row.get(0)).unwrap();
    let mut bytes = original.bytes();
    bytes[(page as usize - 1) * 4096..][..4096].fill(0);

    let sample = Sample::with_bytes(&bytes);
    let [journal, other] = [(); 2].map(|()| sample.open());
    assert_eq!(contents(&other), whole);
    let seat = journal.entries().unwrap()[0].key;
    journal.settle(seat, position(9), &made(9)).unwrap();
    assert!(sample.set_aside() == [bytes]);
    assert_eq!(contents(&other), whole);
    assert!(other.settle(seat, position(9), &made(10)).unwrap() == made(9));
    let verdict = sample.connect().query_one("PRAGMA integrity_check", [], |row| row.get(0));
    assert_eq!(verdict, Ok("ok".to_owned()));
}

#[test]
fn rows_without_checks_are_read_at_once_and_checked_from_the_next_opening() {
    let sample = Sample::new(1);
    let journal = sample.open();
    let seat = journal.entries().unwrap()[0].key;
    let row = (position(9).0, made(9).data.to_vec(), made(9).secret);
    sample.connect().execute("INSERT INTO moves VALUES (1, ?, ?, ?)", row).unwrap();
    assert!(journal.recall(seat, position(9)).unwrap() == Some(made(9)));

    sample.open();
    sample.sql("UPDATE moves SET secret = x'00'");
    assert!(journal.recall(seat, position(9)).unwrap() == Some(made(9)));
}

#[test]
fn an_invitation_that_was_damaged_before_checks_spares_the_other_match_and_is_mended() {
    let [sample, backup] = [(); 2].map(|()| Sample::unchecked());
    let whole = contents(&backup.open());
    sample.sql("UPDATE seats SET invitation = invitation || '1' WHERE id = 1");
    let journal = sample.open();
    assert_eq!(contents(&journal), whole[1..]);
    assert_eq!(journal.damaged().unwrap().len(), 1);
    import_journal(&journal, &backup.export()).unwrap();
    assert_eq!(contents(&journal), whole);
}

#[test]
fn a_secret_that_was_damaged_before_checks_makes_way_for_an_exports_and_is_set_aside() {
    const SECRET: &str = "SELECT secret FROM moves WHERE rowid = 1";
    let secret = |sample: &Sample| -> Vec<u8> {
        sample.connect().query_one(SECRET, [], |row| row.get(0)).unwrap()
    };
    let [sample, backup] = [(); 2].map(|()| Sample::unchecked());
    sample.sql("UPDATE moves SET secret = x'0bad' WHERE rowid = 1");
    let journal = sample.open();
    assert_eq!(import_journal(&journal, &backup.path).unwrap().overruled, 0);
    assert_eq!(secret(&sample), [0x0b, 0xad]);

    assert_eq!(import_journal(&journal, &backup.export()).unwrap().overruled, 1);
    assert_eq!(secret(&sample), secret(&backup));
    assert_eq!(secret(&Sample::with_bytes(&sample.set_aside()[0])), [0x0b, 0xad]);
}

#[test]
fn no_export_replaces_a_secret_that_has_always_had_a_check() {
    let [sample, other] = [1, 1].map(Sample::new);
    other.sql("DROP TABLE checks; UPDATE moves SET secret = x'0bad'");
    let journal = sample.open();
    let whole = contents(&journal);
    assert_eq!(import_journal(&journal, &other.export()).unwrap().overruled, 0);
    assert_eq!(contents(&journal), whole);
}
