//! The mixer of `fog relay`, and the proxy. Hangman's small answer circuit stands in for a credential:
//! its first input is a salted commitment, and its second is the same for all.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::{B256, U256};
use fogbound::Keys;
use fogbound::chain::Url;
use fogbound::game::{Blueprint, Tools};
use fogbound::hangman::{ANSWER, Hangman};
use fogbound::relay::{Credential, Nostr, Relays, Ticket, mixer_of, with_mixer};
use fogbound_circuits::hangman::{Answer, Secret};
use fogbound_circuits::{Fr, witness};
use nostr_relay_builder::{LocalRelay, RelayBuilder};

use crate::support;

/// Those of three members, a false one, and one of another group.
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

/// A sender that has handed in its ticket.
fn sender(relays: &[Url], proxy: Option<SocketAddr>, ticket: &Ticket) -> Nostr {
    let mut link = Nostr::connect(relays, proxy).unwrap();
    link.take();
    link.mix(ticket);
    link
}

/// The messages of its batch, if that comes within `time`.
fn batch(link: &mut Nostr, time: Duration) -> Option<Vec<u8>> {
    let started = Instant::now();
    while started.elapsed() < time {
        if let Some(batch) = link.batch() {
            return Some(batch.messages.concat());
        }
        thread::park_timeout(Duration::from_millis(20));
    }
    None
}

const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn only_a_mixer_is_marked_as_one() {
    let (runtime, other) =
        (tokio::runtime::Runtime::new().unwrap(), LocalRelay::new(RelayBuilder::default()));
    runtime.block_on(other.run()).unwrap();
    let (other, ours): (Url, _) =
        (runtime.block_on(other.url()).to_string().parse().unwrap(), support::relay());
    let dead: Url = "ws://127.0.0.1:1".parse().unwrap();
    assert_eq!(mixer_of(&with_mixer(vec![dead.clone(), other.clone()], None)), None);
    assert_eq!(mixer_of(&with_mixer(vec![dead, other, ours.url()], None)), Some(ours.url()));
}

#[test]
fn nobody_can_push_a_message_out_early_with_repeats_forgeries_or_another_groups_proofs() {
    let (relay, [first, second, third, forged, foreign]) = (support::relay(), credentials());
    let relays = with_mixer(vec![relay.url()], None);
    let send = |credential, message| sender(&relays, None, &ticket(0, credential, message));
    let mut early = [(&first, 0), (&second, 1), (&second, 1), (&forged, 8), (&foreign, 9)]
        .map(|(by, says)| send(by, says));
    assert_eq!(batch(&mut early[0], Duration::from_secs(2)), None);
    let whole = batch(&mut send(&third, 2), PATIENCE).unwrap();
    assert_eq!(BTreeSet::from_iter(whole.clone()), [0, 1, 2].into());
    assert_eq!(batch(&mut early[0], PATIENCE).as_ref(), Some(&whole));
    assert_eq!([early[3].batch(), early[4].batch()], [None, None]);

    // The credentials are public now. Sent again with junk, they single nobody out.
    let _replays = [send(&first, 7), send(&second, 7)];
    assert_eq!(batch(&mut send(&third, 2), PATIENCE), Some(whole));
}

/// The members always send in the same order, with a gap between them.
#[test]
fn neither_the_order_nor_the_time_of_a_batch_tells_who_sent_what() {
    const ROUNDS: u64 = 240;
    let (relay, credentials) = (support::relay(), credentials());
    let relays = with_mixer(vec![relay.url()], None);
    let observe = |worker: u64| {
        let mut links = [(); 3].map(|()| Nostr::connect(&relays, None).unwrap());
        links[2].take();
        let round = |round: u64| {
            for ((member, credential), link) in (0..3).zip(&credentials).zip(&mut links) {
                thread::sleep(Duration::from_millis(30));
                link.mix(&ticket(round, credential, member));
            }
            let sent = Instant::now();
            (batch(&mut links[2], PATIENCE).unwrap(), sent.elapsed().as_secs_f64())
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

/// Each connection's host name and password.
type Log = Arc<Mutex<Vec<(String, Vec<u8>)>>>;

/// A SOCKS5 proxy (RFC 1928 and 1929) that takes every name to one address.
pub fn socks(target: SocketAddr) -> (SocketAddr, Log) {
    fn read(stream: &mut TcpStream, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        stream.read_exact(&mut bytes).map(|()| bytes)
    }
    /// Skips some bytes, and reads a string that starts with its length.
    fn string(stream: &mut TcpStream, skipped: usize) -> io::Result<Vec<u8>> {
        let length = read(stream, skipped + 1)?[skipped];
        read(stream, length.into())
    }
    let serve = move |mut client: TcpStream, log: Log| {
        let mut password = Vec::new();
        if string(&mut client, 1)?.contains(&2) {
            client.write_all(&[5, 2])?;
            password = string(&mut client, 1).and_then(|_| string(&mut client, 0))?;
            client.write_all(&[1, 0])?;
        } else {
            client.write_all(&[5, 0])?;
        }
        let name = String::from_utf8(string(&mut client, 4)?).unwrap();
        read(&mut client, 2)?;
        log.lock().unwrap().push((name, password));
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        let mut server = TcpStream::connect(target)?;
        let (mut from, mut to) = (server.try_clone()?, client.try_clone()?);
        thread::spawn(move || io::copy(&mut from, &mut to));
        io::copy(&mut client, &mut server)
    };
    let (listener, log) = (TcpListener::bind("127.0.0.1:0").unwrap(), Log::default());
    let (address, shared) = (listener.local_addr().unwrap(), log.clone());
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let log = shared.clone();
            thread::spawn(move || serve(client, log));
        }
    });
    (address, log)
}

/// Only the proxy knows the way to it.
pub const HIDDEN_RELAY: &str = "ws://localhost:1";

#[test]
fn through_a_proxy_each_ticket_has_a_connection_and_a_password_of_its_own() {
    let (relay, credentials) = (support::relay(), credentials());
    let (proxy, log) = socks(relay.url().socket_addrs(|| None).unwrap()[0]);
    let relays = with_mixer(vec![HIDDEN_RELAY.parse().unwrap()], Some(proxy));
    let send = |member: u8| {
        sender(&relays, Some(proxy), &ticket(0, &credentials[usize::from(member)], member))
    };
    let mut links = [0, 1, 2].map(send);
    assert_eq!(batch(&mut links[0], PATIENCE).unwrap().len(), 3);

    // One is the question whether it mixes. The senders' other connections have no password.
    let log = log.lock().unwrap();
    let passwords: Vec<_> =
        log.iter().map(|(_, password)| password).filter(|it| !it.is_empty()).collect();
    assert!(log.iter().all(|(name, _)| name == "localhost"));
    assert_eq!((passwords.len(), BTreeSet::from_iter(passwords).len()), (4, 4));
}
