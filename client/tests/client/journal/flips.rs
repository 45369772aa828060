//! One flipped bit anywhere in the journal's file changes nothing that it says, and stops no write.

use std::panic;
use std::sync::Arc;

use fogbound::files::open_journal;
use rand::Rng;

use super::sample::{
    PLAYER, ROUNDS, Sample, contents, made, message, nth_invitation, position, vault,
};
use crate::support::rng;

const MATCHES: u8 = 6;
const FILE_HEADER: usize = 100;
const PAGE: usize = 4096;

/// Fails unless a journal whose bit has been flipped says `whole`, before and after it is written to.
///
/// The first page holds no row, but the file's header and its list of tables, which have no copy. Damage
/// there may get the file refused.
fn assert_unharmed(bytes: &[u8], whole: &[String], at: usize) {
    let sample = Sample::with_bytes(bytes);
    let journal = match open_journal(&sample.path) {
        Err(_) if at < PAGE => return assert!(sample.bytes() == bytes),
        opened => Arc::new(opened.unwrap()),
    };
    assert_same(&contents(&journal), whole);
    assert_eq!(journal.damaged().unwrap(), []);
    assert_eq!(vault(journal.clone()).pinned_powers().unwrap().len(), 1);
    if at < FILE_HEADER {
        return;
    }

    for (entry, number) in journal.entries().unwrap().iter().zip(0..) {
        for round in 0..ROUNDS {
            let settled = journal.settle(entry.key, position(round), &made(200)).unwrap();
            assert!(settled == made(number * ROUNDS + round));
            assert!(!journal.keep(entry.key, &[message(round, 200)], None).unwrap());
        }
    }
    let seat = journal.enter(&nth_invitation(99), PLAYER, b"new").unwrap().key;
    journal.settle(seat, position(0), &made(201)).unwrap();
    assert!(journal.keep(seat, &[message(0, 201)], None).unwrap());
    journal.save_checkpoint(seat, false, &[9; 5000]).unwrap();

    let journal = sample.open();
    assert!(journal.recall(seat, position(0)).unwrap() == Some(made(201)));
    assert_eq!(journal.messages(seat, &mut 0).unwrap(), [message(0, 201)]);
    let after = contents(&journal);
    assert_same(&after[..after.len() - 1], whole);
}

/// Compares two journals' contents, and shows just where they part.
fn assert_same(found: &[String], whole: &[String]) {
    let [found, whole] = [found, whole].map(<[String]>::concat);
    let same = found.bytes().zip(whole.bytes()).take_while(|(one, other)| one == other).count();
    let near =
        |text: &str| text.chars().skip(same.saturating_sub(30)).take(150).collect::<String>();
    assert_eq!(near(&found), near(&whole));
}

/// The offsets that steer SQLite: each page's header and cell pointers, and the start of each cell.
fn structure(bytes: &[u8]) -> Vec<usize> {
    let number = |at: usize| usize::from(u16::from_be_bytes([bytes[at], bytes[at + 1]]));
    let mut offsets = Vec::new();
    for page in (0..bytes.len()).step_by(PAGE) {
        let header = page.max(FILE_HEADER);
        let (pointers, cells) = match bytes[header] {
            2 | 5 => (header + 12, number(header + 3)),
            10 | 13 => (header + 8, number(header + 3)),
            _ => (header + 4, 0),
        };
        offsets.extend(page..pointers + 2 * cells);
        for cell in (0..cells).map(|index| page + number(pointers + 2 * index)) {
            offsets.extend(cell..(cell + 20).min(page + PAGE));
        }
    }
    offsets
}

fn flip(seeds: impl Iterator<Item = u64>) {
    let sample = Sample::new(MATCHES);
    let whole = contents(&sample.open());
    assert!(whole.len() == usize::from(MATCHES) && !whole.concat().contains("Err("));
    let bytes = sample.bytes();
    let structure = structure(&bytes);
    // The long events would take most of the flips.
    let varied: Vec<usize> = (1..bytes.len()).filter(|&at| bytes[at] != bytes[at - 1]).collect();

    let is_harmful = |&seed: &u64| {
        let mut rng = rng(seed);
        let offsets = if seed % 3 == 0 { &varied } else { &structure };
        let at = offsets[rng.gen_range(0..offsets.len())];
        let bit = rng.gen_range(0..8);
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << bit;
        let outcome = panic::catch_unwind(|| assert_unharmed(&flipped, &whole, at));
        outcome.inspect_err(|_| eprintln!("seed {seed} flipped bit {bit} of byte {at}")).is_err()
    };
    assert_eq!(seeds.filter(is_harmful).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn a_flipped_bit_harms_no_match() {
    // The last seeds make the header count too few pages, link a page of one table into another, and make a
    // row seem larger than SQLite's memory.
    flip((0..150).chain([263, 8102, 1573, 7573]));
}

#[test]
#[ignore = "takes minutes"]
fn thousands_of_flipped_bits_harm_no_match() {
    flip(0..10_000);
}
