//! Real drivers and proofs in a channel, over a real relay whose mixer a test can spoil.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::Bytes;
use alloy::sol_types::SolValue;
use fogbound::arena::Seats;
use fogbound::chain::development_wallet;
use fogbound::game::Playable;
use fogbound::relay::{Server, with_mixer};
use fogbound::world::tracks::{Phase, State};
use fogbound::world::{EventKind, Tracks, World};
use fogbound::{
    Action, ChannelState, ChannelTerms, Client, Deployment, Driver, Journal, Stakes, StallReason,
    StepResult, clock,
};
use fogbound_circuits::world::Step::Stay;
use pollster::FutureExt;
use testkit::ManualClock;

use super::faulty_relays::{Fault, Network, Traffic};
use crate::support::{BOND, CLOCK, STAKE, funded_chain, keys, stakes};
use crate::world::harness::terms;

const SEATS: u8 = 3;

/// A match of three explorers, with one move each.
struct Match {
    drivers: Vec<Driver<World<Tracks>>>,
    network: Network,
    /// The time of the chain and of all seats.
    clock: Arc<ManualClock>,
    silent: Seats,
    _relay: Server,
}

impl Match {
    fn start() -> Self {
        let network = Network::default();
        let address = (Ipv4Addr::LOCALHOST, 0).into();
        let relay = Server::start_with_clock(address, 1 << 24, Arc::new(network.clone())).unwrap();
        let relays = with_mixer(vec![relay.url()], None, clock::system()).block_on();

        let clock = ManualClock::at(1_000_000);
        let chain = funded_chain(clock.clone());
        let keys = keys::<World<Tracks>>();
        let deployment = Deployment::create(&chain, &development_wallet(0), keys.game()).unwrap();
        let client = |seat: u8| {
            let journal = Arc::new(Journal::in_memory().unwrap());
            let wallet = development_wallet(seat);
            let client =
                Client::new(chain.clone(), deployment.clone(), keys.clone(), journal, wallet);
            client
                .block_on()
                .unwrap()
                .with_relays(network.connector(seat))
                .with_clock(clock.clone())
        };
        let stakes = Stakes {
            channel: Some(ChannelTerms { patience: CLOCK, relays }),
            guests: crate::support::guests(SEATS),
            ..stakes()
        };
        let (_, config) = World::<Tracks>::terms(&terms(SEATS, 1), &Bytes::new()).unwrap();
        let mut drivers = vec![client(0).host(stakes, SEATS, config).block_on().unwrap()];
        for seat in 1..SEATS {
            drivers.push(client(seat).join(drivers[0].invitation().clone()).block_on().unwrap());
        }
        Self { drivers, network, clock, silent: Seats(0), _relay: relay }
    }

    fn phase(&self) -> Option<(Phase, u8)> {
        let state =
            State::abi_decode(&self.drivers[0].record().current.as_ref()?.round.state).ok()?;
        Some((state.phase, state.mover))
    }

    /// Takes one step for each seat that is not silent, and says whether any sent something.
    fn step_all(&mut self) -> bool {
        let mut has_sent = false;
        for (_, driver) in (0..).zip(&mut self.drivers).filter(|(seat, _)| !self.silent.has(*seat))
        {
            has_sent |= matches!(
                driver.step(|_| Some(Stay.into())).block_on().unwrap(),
                StepResult::Sent(_)
            );
        }
        has_sent
    }

    /// Steps all seats until `stop` holds, with the clock standing still.
    fn until(&mut self, stop: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !stop(self) {
            assert!(Instant::now() < deadline, "stuck at {:?}", self.phase());
            if !self.step_all() {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }

    fn count(&self, action: Action) -> usize {
        self.drivers
            .iter()
            .flat_map(|driver| driver.sent())
            .filter(|sent| sent.action == action)
            .count()
    }

    /// Plays a turn until all that this fault lets through has arrived, and then lets the mover's wait run out.
    fn spoil_turn(&mut self, mover: u8, fault: Fault) {
        *self.network.traffic() = Traffic { fault, ..Traffic::default() };
        let others: Seats = (0..SEATS).filter(|&seat| seat != mover).collect();
        let mixed = self.count(Action::Mix) + 2;
        self.until(|game| {
            game.count(Action::Mix) == mixed && game.phase() == Some((Phase::Gather, mover))
        });

        let is_full = matches!(fault, Fault::Alters | Fault::MoverIsDeaf);
        let served = if is_full { others } else { Seats(0) };
        let punctual = if fault == Fault::Late { others.without(Seats::only(1)) } else { others };
        let round = self.drivers[0].record().current.as_ref().unwrap().round.number;
        self.until(|game| {
            let traffic = game.network.traffic();
            traffic.tickets == if is_full { 2 } else { 1 }
                && traffic.got_batch == served
                && punctual.iter().all(|seat| traffic.readies.contains(&(round, seat, mover)))
        });
        assert!(!self.step_all(), "the mover must wait for a batch");

        let traffic = self.network.traffic();
        assert_eq!(traffic.full_pools, usize::from(is_full));
        assert_eq!(
            traffic.passed_batch,
            if fault == Fault::MoverIsDeaf { others } else { Seats(0) }
        );
        self.wait(21);
    }

    fn wait(&self, seconds: u32) {
        self.clock.advance(Duration::from_secs(seconds.into()));
    }

    fn finish(&mut self) -> Vec<u64> {
        self.until(|game| game.drivers[0].record().ending.is_some());
        let record = self.drivers[0].record();
        record.terms.players().iter().map(|&player| record.paid(player).to()).collect()
    }

    fn turns_by_name(&self) -> Vec<u8> {
        let events = self.drivers[0].view().unwrap().progress.events.iter();
        events
            .filter_map(
                |event| if let EventKind::ByName(seat) = event.kind { Some(seat) } else { None },
            )
            .collect()
    }
}

#[test]
fn a_mixer_that_drops_withholds_or_alters_costs_anonymity_for_that_turn_and_no_gas() {
    let mut game = Match::start();
    for (mover, fault) in [(0, Fault::Drops), (1, Fault::Alters)] {
        game.spoil_turn(mover, fault);
        game.until(|game| game.turns_by_name().contains(&mover));
    }
    // A seat that comes late to a turn is waited for.
    game.spoil_turn(2, Fault::Late);
    for _ in 0..3 {
        game.wait(25);
        assert!(!game.step_all(), "the mover must go on waiting");
        assert_eq!(game.drivers[2].channel_state(), Some(ChannelState::Channel { relays: 1 }));
    }
    assert_eq!(game.phase(), Some((Phase::Gather, 2)));
    game.network.traffic().fault = Fault::None;
    assert_eq!(game.finish(), [STAKE + BOND; 3]);
    assert_eq!(game.turns_by_name(), [0, 1]);

    let sent = || game.drivers.iter().flat_map(|driver| driver.sent());
    let gas: u64 = sent().map(|sent| sent.receipt.gas).sum();
    println!("three explorers in a channel: {gas} gas");
    assert!(gas <= 450_000 && sent().filter(|sent| sent.action.is_transaction()).count() == 4);
}

#[test]
fn a_mover_can_force_names_only_on_the_chain_where_one_who_does_not_answer_is_slashed() {
    let mut game = Match::start();
    game.spoil_turn(0, Fault::MoverIsDeaf);
    game.until(|game| {
        game.drivers[1..]
            .iter()
            .all(|seat| seat.stall_reason() == Some(StallReason::Unmasking(Seats(1))))
    });
    assert_eq!(game.phase(), Some((Phase::Gather, 0)));
    game.silent = Seats::only(2);
    game.wait(CLOCK + 1);
    game.until(|game| game.drivers[0].channel_state() == Some(ChannelState::Dispute));

    game.wait(CLOCK + 1);
    game.until(|game| game.drivers[0].channel_state() == Some(ChannelState::AfterDispute));
    game.until(|game| game.phase() == Some((Phase::Answer, 0)));
    // The seats wait a little for a return to the channel, which the silent one does not sign.
    game.wait(6);
    game.until(|game| game.count(Action::Move) == 2);
    game.wait(CLOCK + 1);

    let survivor = 3 * STAKE / 2 + BOND + BOND / 2;
    assert_eq!(game.finish(), [survivor, survivor, 0]);
    assert_eq!((game.turns_by_name(), game.count(Action::Return)), (vec![0], 1));
}
