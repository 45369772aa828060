//! Whole games of battleship with ceremony keys, in which everything goes wrong by a seeded schedule.
//!
//! Real sessions and guards play on an anvil, through nodes and relays on loopback, with journals on disk.
//! Time is simulated, and passes only while all of them wait. A seed fixes the setting and the dice, but not
//! the order in which threads run. `SOAK_SEEDS=7..8` makes the long test play other seeds.
//!
//! # Bounds
//!
//! The faults stay within what a client is designed to survive. The *margin* is the time that is left when the
//! bot moves for a person: 120 s of a clock of 600 s, and 22 s of one of 120 s.
//!
//! - A *setback* delays a seat whatever it does: a reorg, a fee spike, the pause of a restart, or an outage or
//!   lag of a seat's only node. It lasts for a third of the margin at most, and a margin passes before the next.
//! - Of several nodes, one may be dead, behind or lying, for up to two clocks at a time. The others are honest.
//!   It lies only once the match is under way.
//! - Any node fails some requests, and may be a balancer. None loses two transactions in a row.
//! - A journal fails for up to two clocks at a time. No process is killed from then until a margin after it
//!   works again, since a move may be in memory alone.
//! - No process is killed before the deposits are beyond a reorg, since only a person stakes.
//! - A seat that disputes with an old state stays away until the window ends, so the other must answer.
//! - People and relays have no bounds.

mod chain;
mod disk;
mod executor;
mod fork;
mod game;
mod http;
mod lies;
mod log;
mod machine;
mod metering;
mod node;
mod person;
mod processes;
mod relays;
mod schedule;
mod seat;
mod setting;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{env, thread};

use fogbound::battleship::Battleship;
use fogbound::files::{KeyFolders, open_journal};
use fogbound::game::Blueprint;
use fogbound::{Keys, Vault};

use self::log::{Log, Tally};
use self::setting::Setting;
use crate::support::{Anvil, Friends};

/// The games that are played at once. Each spends much of its real time in waits for locks and retries.
const GAMES_AT_ONCE: usize = 8;

fn ceremony_keys() -> Arc<Keys> {
    let alice = Friends::before_deploying(Anvil::start()).alice;
    let journal = open_journal(&alice.path("data/journal-2.sqlite")).unwrap();
    let game = Blueprint::of::<Battleship>();
    let folders = KeyFolders { root: alice.path("data/keys"), games: vec![game] };
    let vault = Vault::new(folders, Arc::new(journal));
    let key_set = vault.get(vault.digests().unwrap()[0]).unwrap();
    Arc::new(vault.keys_to_stake(&key_set, &game).unwrap())
}

/// Plays one game, and tells whether it went well. If not, its story is printed.
fn play(seed: u64, keys: &Arc<Keys>, log: &Arc<Log>) -> bool {
    let started = Instant::now();
    let setting = Setting::of(seed);
    let outcome = catch_unwind(AssertUnwindSafe(|| game::play(&setting, keys, log)));
    match outcome {
        Ok(()) => println!("game {seed}: {setting}, {} s in {:.1?}", log.age(), started.elapsed()),
        Err(_) => println!("game {seed} FAILED: {setting}\n{}", log.story()),
    }
    outcome.is_ok()
}

/// Plays the games with these seeds, and up to `spare` more while some kind of fault has not happened.
fn soak(seeds: Range<u64>, spare: u64) {
    let keys = ceremony_keys();
    let logs = Mutex::new(Vec::<Arc<Log>>::new());
    let failed = Mutex::new(Vec::new());
    let next_game = || {
        let mut logs = logs.lock().unwrap();
        let seed = seeds.start + logs.len() as u64;
        let is_needed = seed < seeds.end + spare && !Tally::of(&logs).missing().is_empty();
        (seed < seeds.end || is_needed).then(|| {
            let log = Log::new();
            logs.push(log.clone());
            (seed, log)
        })
    };
    thread::scope(|scope| {
        for _ in seeds.clone().take(GAMES_AT_ONCE) {
            scope.spawn(|| {
                while let Some((seed, log)) = next_game() {
                    if !play(seed, &keys, &log) {
                        failed.lock().unwrap().push(seed);
                    }
                }
            });
        }
    });
    let total = Tally::of(&logs.into_inner().unwrap());
    println!("{total}");
    assert_eq!(failed.into_inner().unwrap(), [0; 0], "the games with these seeds failed");
    assert_eq!(total.missing(), [], "these faults never happened");
}

#[test]
fn no_stake_is_lost_in_a_few_games_under_faults() {
    soak(0..6, 60);
}

#[test]
#[ignore = "long"]
fn no_stake_is_lost_in_200_games_under_faults() {
    let seeds = env::var("SOAK_SEEDS").unwrap_or("0..200".to_owned());
    let (first, end) = seeds.split_once("..").expect("SOAK_SEEDS is a range such as 7..8");
    soak(first.parse().unwrap()..end.parse().unwrap(), 0);
}
