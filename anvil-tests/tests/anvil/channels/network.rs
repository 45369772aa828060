//! Real drivers on anvil, over real sockets.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{env, thread};

use alloy::primitives::U256;
use fogbound::arena::Seats;
use fogbound::chain::{Chain, Rpc, Url, development_wallet};
use fogbound::relay::Server;
use fogbound::{Action, ChannelTerms, Client, Driver, Journal, Mode, Stakes, Step};
use nostr_relay_builder::builder::RateLimit;
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::json;

use super::air::Air;
use super::relays::{Raw, event};
use crate::support::{self, Anvil, BOND, CLOCK, HighCard, Process, SEPOLIA, STAKE, stakes};

pub fn in_channel(relays: &[Url]) -> Stakes {
    Stakes { channel: Some(ChannelTerms { patience: 600, relays: relays.to_vec() }), ..stakes() }
}

fn seat_all(
    stakes: Stakes,
    seats: u8,
    turns: usize,
    client: impl Fn(u8) -> Client<HighCard>,
) -> Vec<Driver<HighCard>> {
    let mut drivers = vec![client(0).host(stakes, seats, vec![0; turns].into()).unwrap()];
    for seat in 1..seats {
        drivers.push(client(seat).join(drivers[0].invitation().clone()).unwrap());
    }
    drivers
}

fn table(anvil: &Anvil, relays: &[Url], seats: u8) -> Vec<Driver<HighCard>> {
    let at = HighCard::deploy(anvil);
    seat_all(in_channel(relays), seats, 24, |seat| HighCard::client(anvil, &at, seat).unwrap())
}

/// Each seat shows its own number, until so many rounds are over or the match is.
fn play(drivers: &mut [Driver<HighCard>], rounds: usize) {
    let started = Instant::now();
    while drivers[0].record().played.len() < rounds {
        let steps =
            (0..).zip(&mut *drivers).map(|(seat, driver)| driver.step(|_| Some(seat)).unwrap());
        if steps.filter(|step| *step != Step::Finished).count() == 0 {
            return;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "the match is stuck");
        thread::park_timeout(Duration::from_millis(20));
    }
}

#[track_caller]
fn finish_without_a_dispute(drivers: &mut [Driver<HighCard>]) {
    play(drivers, usize::MAX);
    let (record, seats) = (drivers[0].record(), drivers.len() as u64);
    assert_eq!((record.played.len(), record.epochs[0].disputed_by), (26, None));
    assert_eq!(record.paid(*record.players.last().unwrap()), U256::from(seats * STAKE + BOND));
}

#[test]
fn somebody_elses_relay_serves() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let limit = RateLimit { notes_per_minute: 10_000, ..RateLimit::default() };
    let relay = LocalRelay::new(RelayBuilder::default().rate_limit(limit));
    runtime.block_on(relay.run()).unwrap();
    let url = runtime.block_on(relay.url()).to_string().parse().unwrap();
    finish_without_a_dispute(&mut table(&Anvil::start(), &[url], 4));
}

#[test]
fn play_goes_on_while_one_relay_is_dead_and_when_the_last_comes_back_empty() {
    for seats in [2, 4] {
        let (anvil, [first, second]) = (Anvil::start(), [(); 2].map(|()| support::relay()));
        let mut drivers = table(&anvil, &[first.url(), second.url()], seats);
        play(&mut drivers, 5);
        drop(first);
        play(&mut drivers, 12);
        let address = second.url().socket_addrs(|| None).unwrap()[0];
        drop(second);
        while drivers[0].mode() != Some(Mode::Channel { relays: 0 }) {
            thread::sleep(Duration::from_millis(5));
        }
        drivers.iter_mut().for_each(|driver| drop(driver.step(|_| Some(0))));
        let _back = Server::start(address, 1 << 20).unwrap();
        finish_without_a_dispute(&mut drivers);
    }
}

#[test]
fn a_relay_that_floods_crowds_out_no_other() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let flooder: Url = format!("ws://{}", listener.local_addr().unwrap()).parse().unwrap();
    let (anvil, relay) = (Anvil::start(), support::relay());
    let sent = Arc::new(AtomicU64::new(0));
    let count = sent.clone();
    thread::spawn(move || {
        for stream in listener.incoming().take(6) {
            let (mut socket, count) = (Raw::accept(stream.unwrap()), count.clone());
            let junk = json!(["EVENT", "fog", event("topic", &"A".repeat(2000))]);
            thread::spawn(move || {
                while socket.send(&junk) {
                    count.fetch_add(1, Ordering::Relaxed);
                }
            });
        }
    });
    for seats in [2, 4] {
        finish_without_a_dispute(&mut table(&anvil, &[flooder.clone(), relay.url()], seats));
    }
    assert!(sent.load(Ordering::Relaxed) > 2000);
}

#[test]
fn on_a_public_chain_nothing_is_said_before_the_confirmations_or_behind_a_stalled_node() {
    let (anvil, air) = (Anvil::with(&["--chain-id", SEPOLIA]), Air::new(0));
    let (at, ahead) = (HighCard::deploy(&anvil), Arc::new(AtomicU64::new(0)));
    let stakes = Stakes { confirmations: 3, ..in_channel(&["ws://127.0.0.1:1".parse().unwrap()]) };
    let mut drivers = seat_all(stakes, 2, 2, |seat| {
        let ahead = ahead.clone();
        let clock = move || {
            UNIX_EPOCH.elapsed().unwrap() + Duration::from_secs(ahead.load(Ordering::Relaxed))
        };
        HighCard::client(&anvil, &at, seat).unwrap().with_relays(air.link(seat)).with_clock(clock)
    });
    let mut step = |seconds: u32| {
        ahead.fetch_add(seconds.into(), Ordering::Relaxed);
        let step = drivers[0].step(|_| Some(1)).unwrap();
        (matches!(step, Step::Sent(_)), drivers[0].mode().unwrap(), air.state().overheard.len())
    };
    anvil.mine(1);
    assert_eq!(step(1), (false, Mode::Opening, 0));
    anvil.mine(1);
    assert_eq!(step(CLOCK / 2), (false, Mode::Stale, 0));
    // A node that brings new blocks, but old ones, is no better.
    anvil.mine(1);
    assert_eq!(step(1), (false, Mode::Stale, 0));
    anvil.wait(CLOCK / 2);
    anvil.mine(1);
    assert_eq!(step(1), (true, Mode::Channel { relays: 1 }, 1));
}

#[test]
fn a_reorg_that_undoes_a_settlement_has_it_sent_again() {
    let (anvil, relay) = (Anvil::start(), support::relay());
    let mut drivers = table(&anvil, &[relay.url()], 2);
    play(&mut drivers, 20);
    let before = anvil.ask("evm_snapshot", json!([]));
    finish_without_a_dispute(&mut drivers);
    anvil.ask("evm_revert", json!([before]));
    anvil.mine(3);
    finish_without_a_dispute(&mut drivers);
    assert_eq!(drivers[1].sent().iter().filter(|sent| sent.action == Action::Settle).count(), 2);
    assert!(anvil.chain.balance(drivers[0].invitation().arena).unwrap().is_zero());
}

fn client(
    node: &str,
    folder: &Path,
    seat: u8,
    at: Option<fogbound::Deployment>,
) -> Client<HighCard> {
    let journal = Arc::new(Journal::open(&folder.join(seat.to_string())).unwrap());
    let at = at.unwrap_or_else(|| journal.entries().unwrap()[0].invitation.deployment());
    let chain = Arc::new(Rpc::connect(node.parse().unwrap()).unwrap());
    Client::new(chain, at, HighCard::keys(), journal, development_wallet(seat)).unwrap()
}

/// Each seat is a process that runs this test again, and picks its cards at random.
#[test]
fn processes_that_are_killed_in_mid_round_finish_in_the_channel() {
    const SEAT: &str = "TEST_SEAT";
    if let Ok(order) = env::var(SEAT) {
        let (node, folder, seat, invitation): (String, String, u8, String) =
            serde_json::from_str(&order).unwrap();
        let client = client(&node, folder.as_ref(), seat, None);
        let mut driver = client.resume(invitation.parse().unwrap()).unwrap();
        while driver.step(|_| Some(rand::random())).ok() != Some(Step::Finished) {
            println!("round {}", driver.record().played.len());
            thread::park_timeout(Duration::from_millis(20));
        }
        return;
    }
    for seats in [2, 4] {
        let (anvil, relay, folder) =
            (Anvil::start(), support::relay(), tempfile::tempdir().unwrap());
        let (at, node) = (HighCard::deploy(&anvil), anvil.url.as_str());
        let seated = |seat| client(node, folder.path(), seat, Some(at.clone()));
        let invitation =
            seat_all(in_channel(&[relay.url()]), seats, 100, seated)[0].invitation().clone();
        let start = |seat: u8| {
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
            command
                .env(SEAT, json!([node, folder.path(), seat, invitation.to_string()]).to_string());
            Process::start(command)
        };
        let (mut processes, mut rng) =
            ((0..seats).map(start).collect::<Vec<_>>(), ChaCha20Rng::seed_from_u64(0));
        let mut kills = 0u32;
        for seat in (0..seats).cycle() {
            let process = &mut processes[usize::from(seat)];
            let line = process.expect("round ");
            if line.rsplit(' ').next().unwrap().parse::<usize>().unwrap() > 40 {
                break;
            }
            thread::sleep(Duration::from_micros(rng.gen_range(0..15_000)));
            // Dropping a process kills it.
            (*process, kills) = (start(seat), kills + 1);
        }
        processes.into_iter().for_each(|process| drop(process.succeed()));
        let mut driver = seated(0).resume(invitation).unwrap();
        driver.refresh().unwrap();
        let record = driver.record();
        println!("{kills} kills at {seats} seats");
        assert!(
            kills >= seats.into() && record.ending.is_some_and(|ending| ending.winners != Seats(0))
        );
        assert_eq!((record.played.len(), record.epochs[0].disputed_by), (102, None));
    }
}
