//! Real drivers on anvil, over real sockets.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::Poll;
use std::time::Duration;
use std::{env, thread};

use alloy::primitives::U256;
use fogbound::arena::Seats;
use fogbound::chain::{Url, development_wallet};
use fogbound::clock;
use fogbound::files::open_journal;
use fogbound::relay::{Server, probe};
use fogbound::{
    Action, ChannelState, ChannelTerms, Client, Deployment, Driver, Stakes, StepResult,
};
use nostr_relay_builder::builder::RateLimit;
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use pollster::FutureExt;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;
use serde_json::json;
use testkit::ManualClock;

use super::faulty_relay::FaultyRelay;
use crate::support::{
    self, Anvil, BOND, CLOCK, Deadline, HighCard, NostrSocket, Process, PythonRelay, STAKE,
    connect, event, nostr, stakes, wait_for_news, wait_until,
};

/// The longest wait between two steps. The chain wakes nobody.
const POLL: Duration = Duration::from_millis(20);

pub fn in_channel(relays: &[Url]) -> Stakes {
    Stakes { channel: Some(ChannelTerms { patience: 600, relays: relays.to_vec() }), ..stakes() }
}

fn seat_all(
    stakes: Stakes,
    seats: u8,
    turns: usize,
    client: impl Fn(u8) -> Client<HighCard>,
) -> Vec<Driver<HighCard>> {
    let stakes = Stakes { guests: crate::support::guests(seats), ..stakes };
    let mut drivers =
        vec![client(0).host(stakes, seats, vec![0; turns].into()).block_on().unwrap()];
    for seat in 1..seats {
        drivers.push(client(seat).join(drivers[0].invitation().clone()).block_on().unwrap());
    }
    drivers
}

fn table(anvil: &Anvil, relays: &[Url], seats: u8) -> Vec<Driver<HighCard>> {
    let at = HighCard::deploy(anvil);
    seat_all(in_channel(relays), seats, 24, |seat| HighCard::client(anvil, &at, seat).unwrap())
}

/// Has each seat show its own number, until so many rounds are over or the match is.
fn play(drivers: &mut [Driver<HighCard>], rounds: usize) {
    let deadline = Deadline::start();
    while drivers[0].record().played.len() < rounds {
        let steps = (0..)
            .zip(&mut *drivers)
            .map(|(seat, driver)| driver.step(|_| Some(seat)).block_on().unwrap());
        if steps.filter(|step| *step != StepResult::Finished).count() == 0 {
            return;
        }
        deadline.check("the match to go on");
        wait_for_news(POLL, |context| {
            let has_news = drivers.iter_mut().any(|driver| driver.poll_news(context).is_ready());
            if has_news { Poll::Ready(()) } else { Poll::Pending }
        });
    }
}

#[track_caller]
fn finish_without_a_dispute(drivers: &mut [Driver<HighCard>]) {
    play(drivers, usize::MAX);
    let record = drivers[0].record();
    let seats = drivers.len() as u64;
    assert_eq!((record.played.len(), record.epochs[0].disputed_by), (26, None));
    assert_eq!(
        record.paid(*record.terms.players().last().unwrap()),
        U256::from(seats * STAKE + BOND)
    );
}

#[test]
fn a_match_finishes_over_another_implementations_relay() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let limit = RateLimit { notes_per_minute: 10_000, ..RateLimit::default() };
    let relay = LocalRelay::new(RelayBuilder::default().rate_limit(limit));
    runtime.block_on(relay.run()).unwrap();
    let url = runtime.block_on(relay.url()).to_string().parse().unwrap();
    finish_without_a_dispute(&mut table(&Anvil::start(), &[url], 4));
}

#[test]
fn a_match_finishes_over_nostr_relay_with_its_shipped_settings() {
    let relay = PythonRelay::start();
    let addresses = [relay.url.clone()];
    probe(&mut *nostr()(&addresses), &addresses, &*clock::system()).block_on().unwrap();
    finish_without_a_dispute(&mut table(&Anvil::start(), &addresses, 2));
}

#[test]
fn play_goes_on_while_one_relay_is_dead_and_when_the_last_comes_back_empty() {
    for seats in [2, 4] {
        let anvil = Anvil::start();
        let [first, second] = [(); 2].map(|()| support::relay());
        let mut drivers = table(&anvil, &[first.url(), second.url()], seats);
        play(&mut drivers, 5);
        drop(first);
        play(&mut drivers, 12);
        let address = second.url().socket_addrs(|| None).unwrap()[0];
        drop(second);
        wait_until("the last relay to be missed", || {
            drivers[0].channel_state() == Some(ChannelState::Channel { relays: 0 })
        });
        drivers.iter_mut().for_each(|driver| drop(driver.step(|_| Some(0)).block_on()));
        let _back = Server::start(address, 1 << 20).unwrap();
        finish_without_a_dispute(&mut drivers);
    }
}

#[test]
fn a_relay_that_floods_crowds_out_no_other() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let flooder: Url = format!("ws://{}", listener.local_addr().unwrap()).parse().unwrap();
    let anvil = Anvil::start();
    let relay = support::relay();
    let sent = Arc::new(AtomicU64::new(0));
    let count = sent.clone();
    thread::spawn(move || {
        for stream in listener.incoming().take(6) {
            let mut socket = NostrSocket::accept(stream.unwrap());
            let count = count.clone();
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
    let anvil = Anvil::posing_as_live();
    let relay = FaultyRelay::new(0);
    let at = HighCard::deploy(&anvil);
    let clock = ManualClock::at(anvil.head().timestamp);
    let stakes = Stakes { confirmations: 3, ..in_channel(&["ws://127.0.0.1:1".parse().unwrap()]) };
    let mut drivers = seat_all(stakes, 2, 2, |seat| {
        let client = HighCard::client(&anvil, &at, seat).unwrap();
        client.with_relays(relay.connector(seat)).with_clock(clock.clone())
    });
    let mut step = |seconds: u32| {
        clock.advance(Duration::from_secs(seconds.into()));
        let step = drivers[0].step(|_| Some(1)).block_on().unwrap();
        (
            matches!(step, StepResult::Sent(_)),
            drivers[0].channel_state().unwrap(),
            relay.state().published.len(),
        )
    };
    anvil.mine(1);
    assert_eq!(step(1), (false, ChannelState::Opening, 0));
    anvil.mine(1);
    assert_eq!(step(CLOCK / 2), (false, ChannelState::Stale, 0));
    // A node that brings new blocks, but old ones, is no better.
    anvil.mine(1);
    assert_eq!(step(1), (false, ChannelState::Stale, 0));
    anvil.wait(CLOCK / 2);
    anvil.mine(1);
    assert_eq!(step(1), (true, ChannelState::Channel { relays: 1 }, 1));
}

#[test]
fn a_reorg_that_undoes_a_settlement_has_it_sent_again() {
    let anvil = Anvil::start();
    let relay = support::relay();
    let mut drivers = table(&anvil, &[relay.url()], 2);
    play(&mut drivers, 20);
    let before = anvil.ask("evm_snapshot", json!([]));
    finish_without_a_dispute(&mut drivers);
    anvil.ask("evm_revert", json!([before]));
    anvil.mine(3);
    finish_without_a_dispute(&mut drivers);
    assert_eq!(drivers[1].sent().iter().filter(|sent| sent.action == Action::Settle).count(), 2);
    assert!(anvil.balance(drivers[0].invitation().arena).is_zero());
}

fn client(node: &str, folder: &Path, seat: u8, at: Option<Deployment>) -> Client<HighCard> {
    let journal = Arc::new(open_journal(&folder.join(seat.to_string())).unwrap());
    let at = at.unwrap_or_else(|| journal.entries().unwrap()[0].invitation.deployment());
    let chain = Arc::new(connect(&node.parse().unwrap()));
    Client::new(chain, at, HighCard::keys(), journal, development_wallet(seat))
        .block_on()
        .unwrap()
        .with_relays(nostr())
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
        let deadline = Deadline::start();
        while driver.step(|_| Some(rand::random())).block_on().ok() != Some(StepResult::Finished) {
            deadline.check("the end of the match");
            println!("round {}", driver.record().played.len());
            wait_for_news(POLL, |context| driver.poll_news(context));
        }
        return;
    }
    for seats in [2, 4] {
        let anvil = Anvil::start();
        let relay = support::relay();
        let folder = tempfile::tempdir().unwrap();
        let at = HighCard::deploy(&anvil);
        let node = anvil.url.as_str();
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
        let mut processes = (0..seats).map(start).collect::<Vec<_>>();
        let mut rng = ChaCha20Rng::seed_from_u64(0);
        let mut kills = 0u32;
        let deadline = Deadline::start();
        for seat in (0..seats).cycle() {
            deadline.check("round 41");
            let process = &mut processes[usize::from(seat)];
            let line = process.expect("round ");
            if line.rsplit(' ').next().unwrap().parse::<usize>().unwrap() > 40 {
                break;
            }
            thread::sleep(Duration::from_micros(rng.gen_range(0..15_000)));
            // Dropping a process kills it.
            *process = start(seat);
            kills += 1;
        }
        processes.into_iter().for_each(|process| drop(process.succeed()));
        let mut driver = seated(0).resume(invitation).unwrap();
        driver.refresh().block_on().unwrap();
        let record = driver.record();
        println!("{kills} kills at {seats} seats");
        assert!(
            kills >= seats.into() && record.ending.is_some_and(|ending| ending.winners != Seats(0))
        );
        assert_eq!((record.played.len(), record.epochs[0].disputed_by), (102, None));
    }
}
