//! The mixer of `fog relay`, and the proxy. Hangman's small answer circuit stands in for a credential:
//! its first input is a salted commitment, and its second is the same for all.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{Ipv4Addr, SocketAddr};
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::{B256, U256};
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound::chain::Url;
use fogbound::game::{Blueprint, Tools};
use fogbound::hangman::{ANSWER, Hangman};
use fogbound::relay::nostr::TICKET_KIND;
use fogbound::relay::{Batch, Credential, Nostr, Relays, Server, Ticket, mixer_of, with_mixer};
use fogbound::{Keys, clock};
use fogbound_circuits::hangman::{Answer, Secret};
use fogbound_circuits::{Fr, witness};
use nostr_relay_builder::prelude::{self as nostr, EventBuilder, Kind};
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use pollster::FutureExt;
use serde_json::json;
use testkit::ManualClock;

use crate::support::{self, Deadline, LONGEST_WAIT, NostrSocket, Socks, wait_for_news};

/// The longest that the mixer holds a full batch back.
const LONGEST_DELAY: Duration = Duration::from_millis(250);

/// The credentials of three members, a false one, and one of another group.
fn credentials() -> [Credential; 5] {
    let keys = Keys::development(&Blueprint::of::<Hangman>(), None, &|_| ()).unwrap();
    [0, 1, 2, 3, 4].map(|member| {
        let secret = Secret { salt: Fr::from(member), ..Answer::example().secret };
        let answer = Answer { secret, tag: (member == 4).into(), ..Answer::example() };
        let mut witness = witness(&answer).unwrap();
        witness[1] += Fr::from(member == 3);
        Tools::new(&keys, &mut rand::rngs::OsRng).vouch(&ANSWER, &witness, 1).unwrap().1
    })
}

fn ticket(round: u64, credential: &Credential, message: u8) -> Ticket {
    let round = B256::from(U256::from(round));
    Ticket { round, senders: 3, credential: credential.clone(), message: [message].into() }
}

/// The relays, with the first that mixes marked as the mixer.
fn find_mixer(relays: Vec<Url>, proxy: Option<SocketAddr>) -> Vec<Url> {
    with_mixer(relays, proxy, clock::system()).block_on()
}

/// Waits for a sender's batch, and gives its messages.
fn batch(sender: &mut Nostr) -> Vec<u8> {
    let deadline = Deadline::start();
    loop {
        if let Some(batch) = sender.batch() {
            return batch.messages.concat();
        }
        deadline.check("a batch");
        wait_for_news(LONGEST_WAIT, |context| sender.poll_news(context));
    }
}

/// Hands in a ticket, and gives whether the mixer took it.
fn offer(socket: &mut NostrSocket, ticket: &Ticket) -> bool {
    let content = BASE64_STANDARD.encode(alloy_rlp::encode(ticket));
    let event = EventBuilder::new(Kind::Custom(TICKET_KIND), content);
    let event = event.sign_with_keys(&nostr::Keys::generate()).unwrap();
    let reply = socket.ask(json!(["EVENT", event]));
    assert_eq!(reply[0], "OK", "{reply}");
    reply[2] == true
}

/// Hands in a ticket over a new connection. It gives that connection, and whether the mixer took the ticket.
fn hand_in(relay: &Server, ticket: &Ticket) -> (NostrSocket, bool) {
    let mut socket = NostrSocket::connect(&relay.url());
    let is_taken = offer(&mut socket, ticket);
    (socket, is_taken)
}

/// The messages of the next event on a connection, which must be a batch.
fn read_batch(socket: &mut NostrSocket) -> Vec<u8> {
    let event = socket.read().unwrap();
    let content = BASE64_STANDARD.decode(event[2]["content"].as_str().unwrap()).unwrap();
    alloy_rlp::decode_exact::<Batch>(content).unwrap().messages.concat()
}

#[test]
fn only_a_relay_that_mixes_is_marked_as_the_mixer() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let other = LocalRelay::new(RelayBuilder::default());
    runtime.block_on(other.run()).unwrap();
    let other: Url = runtime.block_on(other.url()).to_string().parse().unwrap();
    let ours = support::relay();
    let dead = support::dead_relay();
    assert_eq!(mixer_of(&find_mixer(vec![dead.clone(), other.clone()], None)), None);
    assert_eq!(mixer_of(&find_mixer(vec![dead, other, ours.url()], None)), Some(ours.url()));
}

/// The mixer's clock stands still. Each ticket sleeps on it until its batch comes, and a full batch sleeps
/// on it for its delay. So the number of sleepers tells exactly what the mixer is holding.
#[test]
fn nobody_can_push_a_message_out_early_with_repeats_forgeries_or_another_groups_proofs() {
    let [first, second, third, forged, foreign] = credentials();
    let clock = ManualClock::at(0);
    let address = (Ipv4Addr::LOCALHOST, 0).into();
    let relay = Server::start_with_clock(address, Server::DEFAULT_CAPACITY, clock.clone()).unwrap();
    let send = |credential, message| {
        let (socket, is_taken) = hand_in(&relay, &ticket(0, credential, message));
        assert!(is_taken, "message {message}");
        socket
    };
    let mut members = vec![send(&first, 0), send(&second, 1), send(&second, 1)];
    let outsider = send(&foreign, 9);
    let (forger, is_taken) = hand_in(&relay, &ticket(0, &forged, 8));
    assert!(!is_taken);
    assert_eq!(clock.sleepers(), 4, "four tickets wait, and no batch is on its way");

    clock.advance(Duration::from_secs(100));
    members.push(send(&third, 2));
    assert_eq!(clock.sleepers(), 6, "five tickets wait, and one batch is held for its delay");
    clock.advance(LONGEST_DELAY);
    let batches: Vec<_> = members.iter_mut().map(read_batch).collect();
    let whole = &batches[0];
    assert_eq!(BTreeSet::from_iter(whole.clone()), [0, 1, 2].into());
    assert!(batches.iter().all(|batch| batch == whole), "{batches:?}");
    assert_eq!(clock.sleepers(), 1, "the other group's ticket still waits");
    for mut socket in [outsider, forger] {
        assert_eq!(socket.ask(json!(["REQ", "any", {"#t": ["any"]}]))[0], "EOSE");
    }

    // The credentials are public now. Sent again with junk, they single nobody out.
    let _replays = [send(&first, 7), send(&second, 7)];
    let mut again = send(&third, 2);
    clock.advance(LONGEST_DELAY);
    assert_eq!(read_batch(&mut again), *whole);
}

/// All of it comes from one address, as it does behind a proxy that names none.
#[test]
fn no_flood_of_tickets_evicts_a_waiting_batch_or_reopens_one_that_has_gone_out() {
    let [first, second, third, _, foreign] = credentials();
    let clock = ManualClock::at(0);
    let address = (Ipv4Addr::LOCALHOST, 0).into();
    let relay = Server::start_with_clock(address, Server::DEFAULT_CAPACITY, clock.clone()).unwrap();
    let send = |round, credential, message| hand_in(&relay, &ticket(round, credential, message));
    let mut served = [send(0, &first, 0), send(0, &second, 1), send(0, &third, 2)];
    clock.advance(LONGEST_DELAY);
    served.iter_mut().for_each(|(socket, _)| drop(read_batch(socket)));
    let mut waiting = vec![send(1, &first, 0), send(1, &second, 1)];

    // The honest pools are the oldest. A connection may bring 30 tickets at once, and these stay open.
    clock.advance(Duration::from_secs(1));
    let mut flooders = [(); 34].map(|()| NostrSocket::connect(&relay.url()));
    for round in 0..1020 {
        assert!(offer(&mut flooders[round / 30], &ticket(2 + round as u64, &foreign, 9)));
    }

    waiting.push(send(1, &third, 2));
    assert_eq!(clock.sleepers(), 34 + 3 + 1, "each connection waits once, and a batch is held");
    clock.advance(LONGEST_DELAY);
    for (socket, _) in &mut waiting {
        assert_eq!(BTreeSet::from_iter(read_batch(socket)), [0, 1, 2].into());
    }
    assert!(!send(0, &first, 7).1, "a batch that has gone out was opened to junk");
}

/// The members always send in the same order, with a gap between them.
#[test]
fn neither_the_order_nor_the_time_of_a_batch_tells_who_sent_what() {
    const ROUNDS: u64 = 240;
    let relay = support::relay();
    let credentials = credentials();
    let relays = find_mixer(vec![relay.url()], None);
    let observe = |worker: u64| {
        let mut links = [(); 3].map(|()| Nostr::connect(&relays, None, clock::system()));
        let round = |round: u64| {
            for ((member, credential), link) in (0..3).zip(&credentials).zip(&mut links) {
                thread::sleep(Duration::from_millis(30));
                link.mix(&ticket(round, credential, member));
            }
            let sent = Instant::now();
            (batch(&mut links[2]), sent.elapsed().as_secs_f64())
        };
        (worker..ROUNDS).step_by(8).map(round).collect::<Vec<_>>()
    };
    let mut seen: Vec<(Vec<u8>, f64)> = thread::scope(|scope| {
        let workers: Vec<_> = (0..8).map(|worker| scope.spawn(move || observe(worker))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });

    // Each order should be as common among the early batches as among the late ones.
    seen.sort_by(|one, other| one.1.total_cmp(&other.1));
    let mut counts = BTreeMap::<_, f64>::new();
    for (rank, (order, _)) in (0..).zip(&seen) {
        *counts.entry((order, rank < ROUNDS / 2)).or_default() += 1.;
    }
    let expected = ROUNDS as f64 / 12.;
    let chi_square: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    let spread = seen[seen.len() * 9 / 10].1 - seen[seen.len() / 10].1;
    println!(
        "chi-square {chi_square:.1}; four delays in five are within {spread:.3} s of each other"
    );
    // With ten degrees of freedom, chance gives over 50 in one run in three million.
    assert!(counts.len() == 12 && chi_square < 50. && spread > 0.1, "{counts:?} {spread}");
}

#[test]
fn through_a_proxy_each_ticket_has_a_connection_and_a_password_of_its_own() {
    let relay = support::relay();
    let proxy = Socks::to(&relay.url());
    let relays = find_mixer(vec![proxy.hidden_relay.clone()], Some(proxy.address));
    let credentials = credentials();
    let mut senders = [0, 1, 2].map(|member: u8| {
        let mut sender = Nostr::connect(&relays, Some(proxy.address), clock::system());
        sender.mix(&ticket(0, &credentials[usize::from(member)], member));
        sender
    });
    assert_eq!(batch(&mut senders[0]).len(), 3);

    // One is the question whether it mixes. The senders' other connections have no password.
    let calls = proxy.calls();
    let passwords: Vec<_> =
        calls.iter().map(|call| &call.password).filter(|it| !it.is_empty()).collect();
    assert!(calls.iter().all(|call| call.host == "localhost"));
    assert_eq!((passwords.len(), BTreeSet::from_iter(passwords).len()), (4, 4));
}
