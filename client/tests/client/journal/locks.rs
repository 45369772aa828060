//! Other processes that hold the journal.

use std::thread;
use std::time::{Duration, Instant};

use fogbound::files::import_journal;
use fogbound::retry::{Retry, Retryable};
use fogbound::{Journal, JournalError};

use super::sample::{PLAYER, Sample, contents, made, nth_invitation, position};

/// A write that is too large for its cache, so that pages reach the file before the commit.
const HALF_WRITTEN: &str = "
    PRAGMA cache_size = 1;
    BEGIN EXCLUSIVE;
    DELETE FROM checks;
    UPDATE moves SET secret = zeroblob(9000);
    UPDATE progress SET closed = 1, events = zeroblob(90000);
    DELETE FROM messages";

#[test]
fn whoever_holds_the_journal_stops_only_writes() {
    for holding in ["BEGIN; SELECT count(*) FROM moves", "BEGIN EXCLUSIVE", HALF_WRITTEN] {
        let sample = Sample::new(2);
        let running = sample.open();
        let whole = contents(&running);
        let entry = running.entries().unwrap().remove(0);
        let size = sample.path.metadata().unwrap().len();
        let holder = sample.connect();
        holder.execute_batch(holding).unwrap();
        assert_eq!(sample.path.metadata().unwrap().len() > size, holding == HALF_WRITTEN);

        for journal in [&running, &sample.open()] {
            assert_eq!(contents(journal), whole);
            assert_eq!(journal.enter(&entry.invitation, PLAYER, b"words 0").unwrap(), entry);
        }
        let error = running.settle(entry.key, position(9), &made(9)).err().unwrap();
        assert!(matches!(error, JournalError::Write(_)) && error.retry() == Retry::Soon);

        // The holder's lock has outlasted the snapshots, and another process reads past it too.
        assert_eq!(sample.fog("journal export out").code, Some(0));
        let copy = Journal::in_memory().unwrap();
        import_journal(&copy, &sample.home.path().join("out")).unwrap();
        assert!(copy.recall(entry.key, position(0)).unwrap() == Some(made(0)));
        assert_eq!(sample.path.metadata().unwrap().len() > size, holding == HALF_WRITTEN);

        drop(holder);
        running.settle(entry.key, position(9), &made(9)).unwrap();
        assert_eq!(contents(&running), whole);
    }
}

#[test]
fn a_snapshot_is_not_used_past_the_next_commit() {
    let sample = Sample::new(1);
    let journal = sample.open();
    let seat = journal.entries().unwrap()[0].key;
    let holder = sample.connect();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let row = (position(9).0, made(9).data.to_vec(), made(9).secret);
    holder.execute("INSERT INTO moves VALUES (1, ?, ?, ?)", row).unwrap();
    assert!(journal.recall(seat, position(9)).unwrap().is_none());
    holder.execute_batch("COMMIT; BEGIN EXCLUSIVE").unwrap();
    assert!(journal.recall(seat, position(9)).unwrap() == Some(made(9)));
}

#[test]
fn a_lock_that_goes_on_is_not_waited_for_again() {
    let sample = Sample::new(1);
    let journal = sample.open();
    let holder = sample.connect();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let time = |_| {
        let start = Instant::now();
        journal.check_writable().unwrap_err();
        start.elapsed()
    };
    let times: Vec<Duration> = (0..10).map(time).collect();
    assert!(*times.iter().min().unwrap() < times[0] / 4, "{times:?}");
}

#[test]
fn a_move_that_is_held_is_found_and_is_later_written_beside_any_other() {
    let sample = Sample::new(1);
    let [journal, other] = [(); 2].map(|()| sample.open());
    let seat = journal.entries().unwrap()[0].key;
    let holder = sample.connect();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    journal.flush().unwrap();
    journal.hold(seat, position(9), &made(9));
    journal.flush().unwrap_err();
    assert!(journal.recall(seat, position(9)).unwrap() == Some(made(9)));
    assert!(journal.settle(seat, position(9), &made(11)).unwrap() == made(9));
    assert_eq!(journal.secret(seat, position(9), &made(9).data).unwrap(), Some(made(9).secret));

    drop(holder);
    other.settle(seat, position(9), &made(10)).unwrap();
    journal.flush().unwrap();
    for made in [made(9), made(10)] {
        assert_eq!(other.secret(seat, position(9), &made.data).unwrap(), Some(made.secret));
    }
}

#[test]
fn writers_that_contend_agree_on_every_move() {
    let sample = Sample::new(0);
    let play = |own: u8| {
        let journal = sample.open();
        let seat = patiently(|| journal.enter(&nth_invitation(0), PLAYER, b"")).key;
        let settle = |round| {
            let settled = patiently(|| journal.settle(seat, position(round), &made(own)));
            assert!(journal.recall(seat, position(round)).unwrap().as_ref() == Some(&settled));
            settled.data
        };
        (0..30).map(settle).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let [first, second] = [1, 2].map(|own| scope.spawn(move || play(own)));
        assert_eq!(first.join().unwrap(), second.join().unwrap());
    });
}

/// Tries a write a few times, since on a loaded machine one commit can take over a second.
fn patiently<T>(write: impl Fn() -> Result<T, JournalError>) -> T {
    (0..10).find_map(|_| write().ok()).unwrap()
}
