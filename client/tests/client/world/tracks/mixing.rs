//! Real drivers and proofs in a channel, over a real relay whose mixer a test can spoil.

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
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
use fogbound::world::{EventKind, Tracks, World};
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
    /// Seat 1's "ready" and its answer leave only once this is over.
    Late,
}

fn holds(packet: &Bytes, kind: Kind) -> bool {
    Message::unpack(packet).iter().any(|said| said.kind() == Some(kind))
}

struct Spoiled {
    relays: Nostr,
    seat: u8,
    fault: Arc<Mutex<Fault>>,
    /// The seats that have passed on a batch.
    passed: Arc<AtomicU8>,
    held: (Vec<(B256, Bytes)>, Option<Ticket>),
}

impl Spoiled {
    fn fault(&self) -> Fault {
        *self.fault.lock().unwrap()
    }

    fn is_late(&self) -> bool {
        (self.fault(), self.seat) == (Fault::Late, 1)
    }
}

impl Relays for Spoiled {
    fn follow(&mut self, topics: &[B256]) {
        self.relays.follow(topics)
    }

    fn publish(&mut self, topic: B256, packet: Bytes) {
        if self.is_late() && holds(&packet, Kind::Ready) {
            return self.held.0.push((topic, packet));
        }
        self.passed.fetch_or(u8::from(holds(&packet, Kind::Batch)) << self.seat, Ordering::Relaxed);
        self.relays.publish(topic, packet)
    }

    fn mix(&mut self, ticket: &Ticket) {
        let mut message = ticket.message.to_vec();
        match self.fault() {
            Fault::Drops if self.seat == 2 => return,
            Fault::Alters => message[400] ^= 1,
            Fault::Late if self.is_late() => {
                self.held.1 = Some(ticket.clone());
                return;
            }
            _ => {}
        }
        self.relays.mix(&Ticket { message: message.into(), ..ticket.clone() })
    }

    fn batch(&mut self) -> Option<Batch> {
        self.relays.batch()
    }

    fn take(&mut self) -> Vec<Bytes> {
        if !self.is_late() {
            let (packets, ticket) = std::mem::take(&mut self.held);
            packets.into_iter().for_each(|(topic, packet)| self.relays.publish(topic, packet));
            ticket.iter().for_each(|ticket| self.relays.mix(ticket));
        }
        let is_deaf = self.fault() == Fault::MoverIsDeaf;
        let packets = self.relays.take().into_iter();
        packets.filter(|packet| !(is_deaf && holds(packet, Kind::Batch))).collect()
    }

    fn reachable(&self) -> usize {
        self.relays.reachable()
    }
}

struct Match {
    drivers: Vec<Driver<World<Tracks>>>,
    fault: Arc<Mutex<Fault>>,
    passed: Arc<AtomicU8>,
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
        let passed = Arc::new(AtomicU8::new(0));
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
            .with_relays(Spoiled {
                relays: Nostr::connect(&relays, None).unwrap(),
                seat,
                fault: fault.clone(),
                passed: passed.clone(),
                held: Default::default(),
            })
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
        Self { drivers, fault, passed, time, silent: Seats(0), _relay: relay }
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
        self.until(|game| {
            fault != Fault::MoverIsDeaf || game.passed.load(Ordering::Relaxed) == 0b110
        });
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
            .filter_map(|event| if let EventKind::ByName(seat) = event.kind { Some(seat) } else { None })
            .collect()
    }
}

#[test]
fn a_mixer_that_drops_withholds_or_alters_costs_anonymity_for_that_turn_and_no_gas() {
    let mut game = Match::start(3, 1);
    for (mover, fault) in [(0, Fault::Drops), (1, Fault::Alters)] {
        game.spoil_turn(fault);
        game.until(|game| game.turns_by_name().contains(&mover));
    }
    // A seat that comes late to a turn is waited for.
    game.spoil_turn(Fault::Late);
    for _ in 0..3 {
        game.wait(25);
        let since = Instant::now();
        game.until(|_| since.elapsed() > Duration::from_millis(300));
    }
    assert_eq!(game.phase(), Some((Phase::Gather, 2)));
    *game.fault.lock().unwrap() = Fault::None;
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
