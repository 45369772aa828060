//! What the journal's calls cost.

use std::time::Instant;

use alloy::primitives::keccak256;
use fogbound::Invitation;
use rusqlite::params;

use super::sample::{PLAYER, Sample, made, message, nth_invitation, position};

/// Prints the least time of several runs, and gives the last one's result.
fn time<T>(what: &str, runs: u8, work: impl Fn(u8) -> T) -> T {
    let timed = |run| {
        let start = Instant::now();
        let result = work(run);
        (start.elapsed(), result)
    };
    let (times, mut results): (Vec<_>, Vec<_>) = (0..runs).map(timed).unzip();
    println!("{what}: {:.2?}", times.iter().min().unwrap());
    results.pop().unwrap()
}

#[test]
#[ignore = "prints timings"]
fn a_journal_with_ten_thousand_matches() {
    let sample = Sample::unchecked();
    let mut db = sample.connect();
    let filling = db.transaction().unwrap();
    for number in 10..10_008 {
        let invitation = nth_invitation(number);
        let words = keccak256(b"words 0").0;
        let seat =
            params![number, invitation.context().0, PLAYER.0.0, invitation.to_string(), words];
        filling.execute("INSERT INTO seats VALUES (?, ?, ?, 10, ?, ?)", seat).unwrap();
        filling.execute("INSERT INTO progress VALUES (?, 1, zeroblob(2000))", [number]).unwrap();
        for round in 0..10 {
            let row = params![number, position(round).0, &made(round).data[..], made(round).secret];
            filling.execute("INSERT INTO moves VALUES (?, ?, ?, ?)", row).unwrap();
        }
    }
    filling.commit().unwrap();
    println!("file: {} MB", sample.bytes().len() >> 20);

    time("entries, in plain SQL", 5, |_| {
        let query = "SELECT invitation, closed FROM seats LEFT JOIN progress ON seat = id";
        let mut query = db.prepare(query).unwrap();
        let rows = query.query_map([], |row| Ok(row.get::<_, String>(0)?.parse::<Invitation>()));
        rows.unwrap().map(|row| row.unwrap().unwrap()).collect::<Vec<_>>()
    });
    db.pragma_update(None, "synchronous", "EXTRA").unwrap();
    time("a commit, in plain SQL", 20, |run| {
        db.execute("INSERT INTO moves VALUES (1, ?1, ?1, ?1)", [position(run).0]).unwrap()
    });

    time("first opening", 1, |_| sample.open());
    println!("file: {} MB", sample.bytes().len() >> 20);
    let journal = time("opening", 5, |_| sample.open());
    let entries = time("entries", 5, |_| journal.entries().unwrap());
    assert_eq!(entries.len(), 10_000);
    let seat = entries[5000].key;
    time("first write", 1, |_| journal.settle(seat, position(99), &made(0)).unwrap());
    time("settle", 20, |run| journal.settle(seat, position(100 + run), &made(run)).unwrap());
    time("keep", 20, |run| journal.keep(seat, &[message(run, 0)], None).unwrap());
    time("recall", 20, |_| journal.recall(seat, position(5)).unwrap().unwrap());
    time("messages, with no news", 20, |_| journal.messages(seat, &mut 1000).unwrap());
    assert_eq!(time("damaged", 5, |_| journal.damaged().unwrap()), []);

    db.execute_batch("BEGIN EXCLUSIVE").unwrap();
    for what in ["first", "later"] {
        time(&format!("{what} read, locked"), 1, |_| journal.recall(seat, position(5)).unwrap());
        time(&format!("{what} write, locked"), 1, |_| journal.check_writable().unwrap_err());
    }
}
