//! Real drivers and proofs in a channel, over a real relay whose mixer a test can spoil.

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::aliases::U96;
use alloy::primitives::{B256, Bytes};
use alloy::sol_types::SolValue;
use fogbound::arena::Seats;
use fogbound::chain::{Embedded, development_wallet};
use fogbound::channel::{Kind, Message};
use fogbound::game::Playable;
use fogbound::relay::{Batch, Nostr, Relays, Server, Ticket, with_mixer};
use fogbound::world::tracks::{Phase, State};
use fogbound::world::{Deed, Tracks, World};
use fogbound::{
    Action, ChannelTerms, Client, Deployment, Driver, Hindrance, Journal, Mode, Stakes, Step,
};
use fogbound_circuits::world::Step::Stay;

use crate::world::expedition::terms;
use crate::world::keys;

const STAKE: u64 = 1200;
const BOND: u64 = 120;
const CLOCK: u32 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    None,
    /// The mixer loses seat 2's answer, so the others' are withheld.
    Drops,
    Alters,
    /// The mover acts as if no batch had reached it.
    MoverIsDeaf,
}

struct Spoiled(Nostr, u8, Arc<Mutex<Fault>>);

impl Relays for Spoiled {
    fn follow(&mut self, topics: &[B256]) {
        self.0.follow(topics)
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        self.0.publish(topic, packet)
    }

    fn mix(&mut self, ticket: &Ticket) {
        let mut message = ticket.message.to_vec();
        match *self.2.lock().unwrap() {
            Fault::Drops if self.1 == 2 => return,
            Fault::Alters => message[400] ^= 1,
            _ => {}
        }
        self.0.mix(&Ticket { message: message.into(), ..ticket.clone() })
    }

    fn batch(&mut self) -> Option<Batch> {
        self.0.batch()
    }

    fn take(&mut self) -> Vec<Bytes> {
        let is_batch = |packet: &Bytes| {
            Message::unpack(packet).iter().any(|said| said.kind() == Some(Kind::Batch))
        };
        let is_deaf = *self.2.lock().unwrap() == Fault::MoverIsDeaf;
        self.0.take().into_iter().filter(|packet| !(is_deaf && is_batch(packet))).collect()
    }

    fn reachable(&self) -> usize {
        self.0.reachable()
    }
}

struct Match {
    drivers: Vec<Driver<World<Tracks>>>,
    fault: Arc<Mutex<Fault>>,
    time: Arc<AtomicU64>,
    silent: Seats,
    _relay: Server,
}

impl Match {
    fn start(seats: u8, moves: u16) -> Self {
        let (time, fault) =
            (Arc::new(AtomicU64::new(1_000_000)), Arc::new(Mutex::new(Fault::None)));
        let clock = time.clone();
        let chain = Arc::new(Embedded::with_clock(move || clock.load(Ordering::Relaxed)));
        (0..seats).for_each(|seat| chain.fund(development_wallet(seat).address()));
        let at = Deployment::create(&*chain, &development_wallet(0), &keys::<Tracks>()).unwrap();
        let relay = Server::start((Ipv4Addr::LOCALHOST, 0).into(), 1 << 24).unwrap();
        let relays = with_mixer(vec![relay.url()], None);
        let client = |seat: u8| {
            let (journal, time) = (Arc::new(Journal::in_memory().unwrap()), time.clone());
            Client::new(
                chain.clone(),
                at.clone(),
                keys::<Tracks>(),
                journal,
                development_wallet(seat),
            )
            .unwrap()
            .with_relays(Spoiled(Nostr::connect(&relays, None).unwrap(), seat, fault.clone()))
            .with_clock(move || Duration::from_secs(time.load(Ordering::Relaxed)))
        };
        let stakes = Stakes {
            stake: U96::from(STAKE),
            bond: U96::from(BOND),
            clock: CLOCK,
            open_for: CLOCK,
            confirmations: 1,
            guests: Vec::new(),
            channel: Some(ChannelTerms { patience: CLOCK, relays: relays.clone() }),
        };
        let (_, config) = World::<Tracks>::terms(&terms(seats, moves), &Bytes::new()).unwrap();
        let mut drivers = vec![client(0).host(stakes, seats, config).unwrap()];
        (1..seats).for_each(|seat| {
            drivers.push(client(seat).join(drivers[0].invitation().clone()).unwrap())
        });
        Self { drivers, fault, time, silent: Seats(0), _relay: relay }
    }

    fn phase(&self) -> Option<(Phase, u8)> {
        let state =
            State::abi_decode(&self.drivers[0].record().current.as_ref()?.round.state).ok()?;
        Some((state.phase, state.mover))
    }

    /// Steps all seats, with the clock standing still.
    fn until(&mut self, stop: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !stop(self) {
            assert!(started.elapsed() < Duration::from_secs(300), "stuck at {:?}", self.phase());
            let awake = (0..).zip(&mut self.drivers).filter(|(seat, _)| !self.silent.has(*seat));
            let steps: Vec<Step> =
                awake.map(|(_, driver)| driver.step(|_| Some(Stay)).unwrap()).collect();
            if !steps.iter().any(|step| matches!(step, Step::Sent(_))) {
                thread::park_timeout(Duration::from_millis(20));
            }
        }
    }

    fn count(&self, action: Action) -> usize {
        self.drivers.iter().flat_map(Driver::sent).filter(|sent| sent.action == action).count()
    }

    /// Plays until the turn's answers have been to the mixer and back, and then lets the mover's wait run out.
    fn spoil_turn(&mut self, fault: Fault) {
        *self.fault.lock().unwrap() = fault;
        let expected = self.count(Action::Mix) + self.drivers.len() - 1;
        self.until(|game| game.count(Action::Mix) == expected);
        let sent = Instant::now();
        self.until(|_| sent.elapsed() > Duration::from_secs(2));
        self.wait(21);
    }

    fn wait(&self, seconds: u32) {
        self.time.fetch_add(seconds.into(), Ordering::Relaxed);
    }

    fn finish(&mut self) -> Vec<u64> {
        self.until(|game| game.drivers[0].record().ending.is_some());
        let record = self.drivers[0].record();
        record.players.iter().map(|&player| record.paid(player).to()).collect()
    }

    fn turns_by_name(&self) -> Vec<u8> {
        let events = self.drivers[0].view().unwrap().progress.events.iter();
        events
            .filter_map(|event| if let Deed::ByName(seat) = event.deed { Some(seat) } else { None })
            .collect()
    }
}

#[test]
fn a_mixer_that_drops_withholds_or_alters_costs_anonymity_for_that_turn_and_no_gas() {
    let mut game = Match::start(3, 1);
    for (mover, fault) in [(0, Fault::Drops), (1, Fault::Alters)] {
        game.spoil_turn(fault);
        game.until(|game| game.phase() == Some((Phase::Arrive, mover)));
    }
    // A seat that comes late to a turn is waited for.
    *game.fault.lock().unwrap() = Fault::None;
    game.until(|game| game.phase() == Some((Phase::Gather, 2)));
    game.silent = Seats::only(1);
    for _ in 0..3 {
        let since = Instant::now();
        game.until(|_| since.elapsed() > Duration::from_millis(300));
        game.wait(25);
    }
    game.silent = Seats(0);
    assert_eq!(game.finish(), [STAKE + BOND; 3]);
    assert_eq!(game.turns_by_name(), [0, 1]);

    let sent = || game.drivers.iter().flat_map(Driver::sent);
    let gas: u64 = sent().map(|sent| sent.receipt.gas).sum();
    println!("three explorers in a channel: {gas} gas");
    assert!(gas <= 450_000 && sent().filter(|sent| sent.action.is_transaction()).count() == 4);
}

#[test]
fn a_mover_can_force_names_only_on_the_chain_where_one_who_does_not_answer_is_slashed() {
    let mut game = Match::start(3, 1);
    game.spoil_turn(Fault::MoverIsDeaf);
    game.until(|game| {
        game.drivers[1..]
            .iter()
            .all(|seat| seat.hindrance() == Some(Hindrance::Unmasking(Seats(1))))
    });
    assert_eq!(game.phase(), Some((Phase::Gather, 0)));
    game.wait(CLOCK + 1);
    game.until(|game| game.drivers[0].mode() == Some(Mode::Dispute));

    game.silent = Seats::only(2);
    game.wait(CLOCK + 1);
    game.until(|game| game.drivers[0].mode() == Some(Mode::AfterDispute));
    game.until(|game| game.phase() == Some((Phase::Answer, 0)));
    // The seats wait a little for a return to the channel, which the silent one does not sign.
    game.wait(6);
    game.until(|game| game.count(Action::Move) == 2);
    game.wait(CLOCK + 1);

    let survivor = 3 * STAKE / 2 + BOND + BOND / 2;
    assert_eq!(game.finish(), [survivor, survivor, 0]);
    assert_eq!((game.turns_by_name(), game.count(Action::Return)), (vec![0], 1));
}
