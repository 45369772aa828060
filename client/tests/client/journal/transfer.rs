//! Exports and imports.

use std::fs;

use alloy::primitives::{Address, B256};
use fogbound::Journal;
use fogbound::channel::Message;
use fogbound::files::{export_journal, import_journal, open_journal};
use fogbound::game::Move;
use fogbound_core::{Fork, Imported};

use super::sample::{PLAYER, POSITION, Sample, contents, made, message, position};
use crate::support::{assert_in_order, invitation};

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
        let whole = Imported { matches: 1, keys: keys.clone(), ..Imported::default() };
        assert_eq!(import_journal(&here, &export).unwrap(), whole);
    }
    assert_eq!(here.entries().unwrap().len(), 2);
    assert!(here.recall(own, POSITION).unwrap() == Some(made(1)));
    assert!(here.recall(own, B256::ZERO).unwrap() == Some(made(3)));
    assert_eq!(here.secret(own, POSITION, &made(2).data).unwrap(), Some(made(2).secret));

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
    let cut = [1, 32, 33, 32 + 4096].map(|lost| whole[..whole.len() - lost].to_vec());
    for file in flipped.iter().chain(&cut) {
        fs::write(&damaged, file).unwrap();
        let error = format!("{:#}", import_journal(&here, &damaged).unwrap_err());
        assert!(error.contains("damaged") || error.contains("malformed"), "{error}");
        assert!(here.entries().unwrap().is_empty());
    }
    import_journal(&here, &export).unwrap();
    assert!(here.recall(here.entries().unwrap()[0].key, POSITION).unwrap() == Some(made));
}

#[test]
fn another_journals_own_file_is_imported_whole_and_so_is_this_ones() {
    let sample = Sample::new(3);
    let journal = sample.open();
    let whole = contents(&journal);
    assert_eq!(import_journal(&journal, &sample.path).unwrap().matches, 3);
    assert_eq!(contents(&journal), whole);

    sample.sql("UPDATE moves SET secret = x'00'");
    let here = Journal::in_memory().unwrap();
    import_journal(&here, &sample.path).unwrap();
    here.entries().unwrap().iter().for_each(|entry| {
        here.waiting_since(entry.key, POSITION, 100).unwrap();
    });
    assert_eq!(contents(&here), whole);
}

#[test]
fn a_match_that_went_two_ways_is_refused_and_the_others_are_imported() {
    let [here, there] = [1, 2].map(Sample::new);
    let [ours, theirs] = [&here, &there].map(Sample::open);
    let entry = ours.entries().unwrap().remove(0);
    ours.keep(entry.key, &[message(7, 1)], None).unwrap();
    theirs.keep(entry.key, &[message(6, 0), message(7, 2), message(9, 2)], None).unwrap();
    theirs.settle(entry.key, position(9), &made(9)).unwrap();
    let before = contents(&ours);

    let id = entry.invitation.terms.id();
    let run = here.fog(&format!("journal import {}", there.export().display()));
    assert_eq!(run.code, Some(1));
    assert!(run.out.contains("Matches imported: 1."), "{}", run.out);
    let start = &format!("{id:x}")[..12];
    assert_in_order(
        &run.err,
        &[start, "round 7", "round 7", "round 9", "got further", "--data-dir"],
    );
    assert_eq!(contents(&ours), [before[0].clone(), contents(&ours)[1].clone()]);
    assert_eq!(ours.entries().unwrap(), theirs.entries().unwrap());
    assert_eq!(ours.secret(entry.key, position(9), &made(9).data).unwrap(), None);
}

#[test]
fn a_move_that_was_signed_there_is_not_merged_with_another_that_was_made_here() {
    let [here, there] = [1, 1].map(Sample::new);
    let [ours, theirs] = [&here, &there].map(Sample::open);
    let entry = ours.entries().unwrap().remove(0);
    ours.settle(entry.key, position(8), &made(1)).unwrap();
    theirs.settle(entry.key, position(8), &made(2)).unwrap();
    let content = fogbound::SealedMove { data: made(2).data, seal: [7].into() }.to_content();
    let signed = Message { kind: 0, content, ..message(8, 0) };
    theirs.keep(entry.key, &[signed], None).unwrap();

    let id = entry.invitation.terms.id();
    let fork = Fork { id, round: 8, reached_here: 8, reached_there: 8 };
    assert_eq!(import_journal(&ours, &there.path).unwrap().forks, [fork]);

    // The unsigned move may have been mined after a dispute, so its secret is taken, and is not sent.
    assert_eq!(import_journal(&theirs, &here.path).unwrap().forks, []);
    assert!(theirs.recall(entry.key, position(8)).unwrap() == Some(made(2)));
    let secret = theirs.secret(entry.key, position(8), &made(1).data).unwrap();
    assert_eq!(secret, Some(made(1).secret));
}

#[test]
fn an_import_closes_no_match_that_is_open_here() {
    let there = Sample::new(1);
    let theirs = there.open();
    let entry = theirs.entries().unwrap().remove(0);
    theirs.save_checkpoint(entry.key, true, b"the end").unwrap();

    let [entered, followed, fresh] = [(); 3].map(|()| Journal::in_memory().unwrap());
    for journal in [&entered, &followed] {
        journal.enter(&entry.invitation, PLAYER, b"words 0").unwrap();
    }
    followed.save_checkpoint(entry.key, false, b"the start").unwrap();
    let closed = [entered, followed, fresh].map(|journal| {
        import_journal(&journal, &there.path).unwrap();
        journal.entries().unwrap()[0].closed
    });
    assert_eq!(closed, [false, false, true]);
}

#[test]
fn an_export_works_without_the_keys_and_says_so() {
    let sample = Sample::new(2);
    let run = sample.fog("journal export out");
    assert_eq!(run.code, Some(0), "{}", run.err);
    assert!(
        run.err.contains(&format!("lacks the keys {:x}", invitation().keys.ceremony().unwrap())),
        "{}",
        run.err
    );
    let imported = import_journal(&Journal::in_memory().unwrap(), &sample.home.path().join("out"));
    assert_eq!(imported.unwrap().matches, 2);
}
