//! How fast a move arrives, alone and among many matches. The tests assert no time.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use alloy::primitives::{B256, U256};
use fogbound::chain::{Embedded, Url, Wallet};
use fogbound::{Client, Deployment, Driver, Error, Journal, StepResult};
use pollster::FutureExt;

use super::network::in_channel;
use crate::support::{
    Anvil, BOND, Deadline, Friends, HighCard, LONGEST_WAIT, Person, Process, SEPOLIA, STAKE, nostr,
    wait_for_news,
};

fn start_relay(person: &Person) -> (Process, Url) {
    let mut relay = person.start("relay --listen 127.0.0.1:0");
    let url = relay.expect("ws://").parse().unwrap();
    (relay, url)
}

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    format!("{} moves: median {:.1?}, 90% {:.1?}, 99% {:.1?}", times.len(), at(50), at(90), at(99))
}

/// Plays matches side by side over one relay, and prints how long their moves took. Each seat is a real
/// driver on its own thread, with its own connection, and thinks for `pause`.
fn carry(matches: u32, turns: usize, pause: Duration) {
    let person = Person::new(0);
    let chain = Arc::new(Embedded::default());
    let (relay, url) = start_relay(&person);
    let wallet = |number: u32| {
        let wallet = Wallet::from_bytes(&B256::from(U256::from(number + 1))).unwrap();
        chain.fund(wallet.address());
        wallet
    };
    let at = Deployment::create(&chain, &wallet(0), HighCard::keys().game()).unwrap();
    let client = |number| {
        let journal = Arc::new(Journal::in_memory().unwrap());
        Client::new(chain.clone(), at.clone(), HighCard::keys(), journal, wallet(number))
            .block_on()
            .unwrap()
            .with_relays(nostr())
    };
    let seat_both = |number: u32| {
        let guests = vec![wallet(2 * number + 1).address()];
        let stakes = fogbound::Stakes { guests, ..in_channel(std::slice::from_ref(&url)) };
        let host = client(2 * number).host(stakes, 2, vec![0; turns].into()).block_on().unwrap();
        let guest = client(2 * number + 1).join(host.invitation().clone()).block_on().unwrap();
        ([host, guest], Mutex::new(vec![None; turns + 2]))
    };
    let mut tables: Vec<_> = (0..matches).map(seat_both).collect();

    let times = Mutex::new(Vec::new());
    let play = |driver: &mut Driver<HighCard>,
                card: u8,
                chosen: &Mutex<Vec<Option<(u8, Instant)>>>,
                delay| {
        thread::sleep(delay);
        let mut seen = 0;
        let mut asked = None::<Instant>;
        let deadline = Deadline::after(LONGEST_WAIT + 2 * pause * turns as u32);
        loop {
            deadline.check("the end of a match");
            let step = driver
                .step(|_| {
                    (asked.get_or_insert_with(Instant::now).elapsed() >= pause).then(|| {
                        chosen.lock().unwrap()[seen] = Some((card, Instant::now()));
                        asked = None;
                        card
                    })
                })
                .block_on();
            let rounds = driver.record().played.len();
            // Only the rounds with one mover have one time.
            for round in (seen..rounds).filter(|round| (1..=turns).contains(round)) {
                let theirs = chosen.lock().unwrap()[round].filter(|&(by, _)| by != card);
                times.lock().unwrap().extend(theirs.map(|(_, when)| when.elapsed()));
            }
            seen = rounds;
            match step {
                Ok(StepResult::Finished) => return,
                Ok(StepResult::Sent(_)) => {}
                // Another match has added a block in the middle of this step.
                Err(error) => assert!(matches!(error, Error::Chain(_)), "{error}"),
                Ok(_) => {
                    let longest = asked.map_or(pause, |at| pause.saturating_sub(at.elapsed()));
                    wait_for_news(longest, |context| driver.poll_news(context));
                }
            }
        }
    };
    thread::scope(|scope| {
        for (number, (drivers, chosen)) in (0..).zip(&mut tables) {
            for (card, driver) in (0..).zip(drivers) {
                let chosen = &*chosen;
                let play = &play;
                scope.spawn(move || play(driver, card, chosen, pause * number / matches));
            }
        }
    });
    for ([_, winner], _) in &tables {
        let record = winner.record();
        assert_eq!((record.played.len(), record.epochs[0].disputed_by), (turns + 2, None));
        assert_eq!(record.paid(winner.address()), U256::from(2 * STAKE + BOND));
    }
    let status = fs::read_to_string(format!("/proc/{}/status", relay.id())).unwrap_or_default();
    let memory = status.lines().find(|line| line.starts_with("VmHWM")).unwrap_or_default();
    println!("{matches} matches, {}; relay {memory}", summary(times.into_inner().unwrap()));
}

#[test]
fn one_relay_carries_200_matches_at_once() {
    carry(200, 4, Duration::from_millis(500));
}

#[test]
#[ignore = "long"]
fn one_relay_carries_200_matches_as_long_as_a_battleship_game() {
    carry(1, 90, Duration::from_millis(50));
    carry(200, 90, Duration::from_secs(1));
}

/// Prints the time from writing a square to one `fog`, until the other has printed the shot.
#[test]
#[ignore = "long"]
fn a_shot_reaches_the_opponent_by_relay_with_no_transaction() {
    let friends = Friends::on(Anvil::with(&["--chain-id", SEPOLIA, "--block-time", "2"]));
    let (_relay, url) = start_relay(&friends.alice);
    let mut host = friends.alice.start(&format!("host battleship --yes --relay {url}"));
    let guest = friends.bob.start(&format!("join {} --yes", host.invitation()));
    let mut players = [host, guest];
    players.iter_mut().for_each(|player| player.types("/costs\nrandom"));
    // The squares of one colour cannot sink a ship, so the match outlasts them.
    let squares = (0..100u8).filter(|at| (at / 10 + at % 10) % 2 == 0);
    let squares = squares.map(|at| format!("{}{}", char::from(b'A' + at % 10), at / 10 + 1));
    let mut times = Vec::new();
    let mut proofs = Vec::new();
    for square in squares {
        for mover in [0, 1] {
            players[mover].expect("Your shot");
            thread::sleep(Duration::from_millis(100));
            let chosen = Instant::now();
            players[mover].types(&square);
            players[1 - mover].expect(&format!("Opponent fired at {square}"));
            times.push(chosen.elapsed());
            let cost = players[mover].expect("(You: proof");
            assert!(cost.contains("by relay"), "{cost}");
            let milliseconds: f64 = cost.split_whitespace().nth(2).unwrap().parse().unwrap();
            proofs.push(Duration::from_secs_f64(milliseconds / 1e3));
        }
    }
    // No shot waited for a block: each player's only transaction is the deposit.
    for person in [&friends.alice, &friends.bob] {
        assert_eq!(friends.anvil.sent_by(person.address()), 1);
    }
    println!("{}\nof which proving, {}", summary(times), summary(proofs));
}
