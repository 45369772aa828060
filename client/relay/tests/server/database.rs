//! Events outlast a restart, and nothing about the file stops the relay.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use fogbound_relay::{Server, Settings};
use rusqlite::Connection;
use tempfile::TempDir;

use super::client::{self, Client};

const PAGE: usize = 4096;

/// A place for a database, and all that its relays have reported.
struct Site {
    folder: TempDir,
    path: PathBuf,
    reports: Arc<Mutex<String>>,
}

impl Site {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: folder.path().join("events"), folder, reports: Arc::default() }
    }

    /// A site whose relay has been sent these events, and has stopped.
    fn with(numbers: Range<usize>) -> Self {
        let site = Self::new();
        Client::connect(&site.start()).publish(numbers);
        site
    }

    fn start(&self) -> Server {
        self.start_with_capacity(Server::DEFAULT_CAPACITY)
    }

    fn start_with_capacity(&self, capacity: usize) -> Server {
        let reports = self.reports.clone();
        client::start(Settings {
            capacity,
            database: Some(self.path.clone()),
            report: Arc::new(move |news| reports.lock().unwrap().push_str(news)),
            ..Settings::default()
        })
    }

    /// What a relay that starts now holds.
    fn stored(&self) -> Vec<usize> {
        Client::connect(&self.start()).stored()
    }

    fn take_reports(&self) -> String {
        std::mem::take(&mut self.reports.lock().unwrap())
    }

    fn damage(&self, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(&self.path).unwrap();
        change(&mut bytes);
        fs::write(&self.path, bytes).unwrap();
    }
}

/// Where the event with this number is in a file.
fn place_of(number: usize, file: &[u8]) -> usize {
    let content = format!("{number:01000}\"");
    file.windows(content.len()).position(|window| window == content.as_bytes()).unwrap()
}

#[test]
fn events_outlast_restarts() {
    let site = Site::with(0..20);
    Client::connect(&site.start()).publish(20..30);
    assert_eq!(site.stored(), Vec::from_iter(0..30));
    assert_eq!(site.take_reports(), "");
}

#[test]
fn the_capacity_bounds_the_file_too() {
    let site = Site::new();
    for start in [0, 100, 200] {
        Client::connect(&site.start_with_capacity(30_000)).publish(start..start + 100);
    }
    assert_eq!(site.stored(), Vec::from_iter(290..300));
    assert!(fs::metadata(&site.path).unwrap().len() < 200_000);

    drop(site.start_with_capacity(10_000));
    assert_eq!(site.stored(), [297, 298, 299]);
}

#[test]
fn damage_costs_only_the_events_that_it_touches() {
    type Damage = fn(&mut Vec<u8>);
    let flip_a_bit: Damage = |file| {
        let place = place_of(50, file);
        file[place] ^= 1;
    };
    let wipe_three_pages: Damage = |file| {
        for number in [0, 30, 60] {
            let page = place_of(number, file) / PAGE * PAGE;
            file[page..page + PAGE].fill(0xff);
        }
    };
    let cut_the_end: Damage = |file| file.truncate(file.len() - 2 * PAGE);
    let wipe_all: Damage = |file| file.fill(0xff);
    // A page holds two of these events.
    for (damage, lost) in
        [(flip_a_bit, 1), (wipe_three_pages, 6), (cut_the_end, 4), (wipe_all, 100)]
    {
        let site = Site::with(0..100);
        site.damage(damage);
        let relay = site.start();
        let mut kept = Client::connect(&relay).stored();
        assert_eq!(kept.len(), 100 - lost);
        assert!(site.take_reports().contains("was damaged"));
        assert!(site.folder.path().join("events.damaged").exists());

        Client::connect(&relay).publish([100]);
        drop(relay);
        kept.push(100);
        assert_eq!(site.stored(), kept);
        assert_eq!(site.take_reports(), "");
    }
}

#[test]
fn a_newer_format_or_a_strangers_database_is_left_alone() {
    for (change, reason) in
        [("user_version = 2", "format 2"), ("application_id = 7", "not a relay's")]
    {
        let site = Site::with(0..3);
        Connection::open(&site.path).unwrap().execute_batch(&format!("PRAGMA {change}")).unwrap();
        let before = fs::read(&site.path).unwrap();
        let relay = site.start();
        Client::connect(&relay).publish([3]);
        assert_eq!(Client::connect(&relay).stored(), [3]);
        drop(relay);
        assert!(site.take_reports().contains(reason));
        assert!(fs::read(&site.path).unwrap() == before);
    }
}

#[test]
fn events_that_could_not_be_written_are_saved_once_they_can_be() {
    let site = Site::new();
    fs::remove_dir(site.folder.path()).unwrap();
    let relay = site.start();
    assert!(site.take_reports().contains("in memory alone"));
    Client::connect(&relay).publish(0..5);
    assert_eq!(Client::connect(&relay).stored(), Vec::from_iter(0..5));

    fs::create_dir(site.folder.path()).unwrap();
    drop(relay);
    assert!(site.take_reports().contains("again"));
    assert_eq!(site.stored(), Vec::from_iter(0..5));
}

#[test]
fn a_second_relay_does_not_write_to_the_firsts_file() {
    let site = Site::with(0..2);
    let first = site.start();
    Client::connect(&site.start()).publish([9]);
    assert!(site.take_reports().contains("another relay is using it"));
    drop(first);
    assert_eq!(site.stored(), [0, 1]);
}

/// Prints how long the relay takes to accept an event, and to start with a full database. It asserts no time.
#[test]
#[ignore = "long"]
fn a_full_database_is_written_and_read_back() {
    let site = Site::new();
    let relays =
        [("in memory", client::start(Settings::default())), ("with a database", site.start())];
    let mut times = [Vec::new(), Vec::new()];
    // A connection may bring 500 of these at once.
    for first in (0..95_000).step_by(500) {
        for ((_, relay), times) in relays.iter().zip(&mut times) {
            times.extend(Client::connect(relay).publish(first..first + 500));
        }
    }
    for ((name, _), mut times) in relays.into_iter().zip(times) {
        times.sort();
        let at = |percent: usize| times[times.len() * percent / 100];
        println!("{name}: median {:.0?}, 99% {:.0?}", at(50), at(99));
    }
    let start = Instant::now();
    let relay = site.start();
    let megabytes = fs::metadata(&site.path).unwrap().len() >> 20;
    println!("{megabytes} MB read in {:.2?}", start.elapsed());
    assert_eq!(Client::connect(&relay).stored().len(), 500);
    assert_eq!(site.take_reports(), "");
}
