//! Whole matches in the Arena, with every move proved.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::Bytes;
use alloy::sol_types::SolValue;
use fogbound::arena::{Round, Seats};
use fogbound::chain::{Embedded, development_wallet};
use fogbound::game::{Bot, Playable};
use fogbound::world::{Mode, Open, Options, Traceless, Tracks, World, WorldBot, open};
use fogbound::{Action, Client, Deployment, Driver, Journal, StepResult};
use pollster::FutureExt;
use testkit::ManualClock;

use super::harness::terms;
use crate::support::{BOND, CLOCK, STAKE, funded_chain, keys, rng, stakes};

struct Match<M: Mode> {
    chain: Arc<Embedded>,
    clock: Arc<ManualClock>,
    deployment: Deployment,
    journals: Vec<Arc<Journal>>,
    drivers: Vec<Driver<World<M>>>,
    silent: Seats,
    bot: WorldBot,
}

impl<M: Mode> Match<M> {
    fn start(options: Options) -> Self {
        let clock = ManualClock::at(1_000_000);
        let chain = funded_chain(clock.clone());
        let deployment =
            Deployment::create(&chain, &development_wallet(0), keys::<World<M>>().game()).unwrap();
        let (seats, config) = World::<M>::terms(&options, &Bytes::new()).unwrap();
        let journals = (0..seats).map(|_| Arc::new(Journal::in_memory().unwrap())).collect();
        let bot = Bot::<World<M>>::new(rng(0));
        let mut game =
            Self { chain, clock, deployment, journals, drivers: Vec::new(), silent: Seats(0), bot };
        let host = game.client(0).with_rng(rng(0)).host(
            fogbound::Stakes { guests: crate::support::guests(seats), ..stakes() },
            seats,
            config,
        );
        game.drivers.push(host.block_on().unwrap());
        for seat in 1..seats {
            let invitation = game.drivers[0].invitation().clone();
            let guest = game.client(seat).with_rng(rng(seat.into())).join(invitation);
            game.drivers.push(guest.block_on().unwrap());
        }
        game
    }

    fn client(&self, seat: u8) -> Client<World<M>> {
        let journal = self.journals[usize::from(seat)].clone();
        let wallet = development_wallet(seat);
        Client::new(
            self.chain.clone(),
            self.deployment.clone(),
            keys::<World<M>>(),
            journal,
            wallet,
        )
        .block_on()
        .unwrap()
    }

    /// Plays to the payout. `falls_silent` names seats that send nothing from that round on.
    fn play(&mut self, mut falls_silent: impl FnMut(&Round) -> u8) -> Vec<u64> {
        let seats = self.drivers.len() as u8;
        for _ in 0..1000 {
            let mut steps = Vec::new();
            for seat in 0..seats {
                let driver = &mut self.drivers[usize::from(seat)];
                driver.refresh().block_on().unwrap();
                let current =
                    driver.record().current.as_ref().filter(|current| current.moves.is_empty());
                self.silent.0 |= current.map_or(0, |current| falls_silent(&current.round));
                if !self.silent.has(seat) {
                    let choose = |view: &_| Some(Bot::<World<M>>::choose(&mut self.bot, view));
                    steps.push(driver.step(choose).block_on().unwrap());
                }
            }
            if steps.iter().all(|step| *step == StepResult::Finished) {
                let record = self.drivers[0].record();
                return record
                    .terms
                    .players()
                    .iter()
                    .map(|&player| record.paid(player).to())
                    .collect();
            } else if steps.iter().all(|step| *step == StepResult::Waiting) {
                self.clock.advance(Duration::from_secs(u64::from(CLOCK) + 1));
            }
        }
        panic!("the match does not end");
    }

    /// Prints each transaction's gas, and holds each seat to the stated bound.
    fn report_gas(&self) {
        let terms = &self.drivers[0].record().terms;
        for driver in &self.drivers {
            let gas = |action| {
                let sent = driver.sent().iter().filter(move |sent| sent.action == action);
                sent.map(|sent| sent.receipt.gas).collect::<Vec<_>>()
            };
            println!(
                "{}: moves {:?}, advances {:?}",
                M::NAME,
                gas(Action::Move),
                gas(Action::Advance)
            );
            assert!(
                driver.sent().iter().map(|sent| sent.receipt.gas).sum::<u64>()
                    < World::<M>::most_gas(terms.seats(), &terms.config)
            );
        }
    }
}

#[test]
fn four_traceless_explorers_play_on_chain_and_the_silent_are_slashed() {
    let mut game = Match::<Traceless>::start(terms(4, 2));
    // One withholds its second answer. Another never makes the stride that follows the limit.
    let paid = game.play(|round| match round.number {
        3 => 0b0010,
        6 => 0b1000,
        _ => 0,
    });
    assert_eq!(game.drivers[0].record().slashed, Seats(0b1010));
    let survivor = 2 * STAKE + BOND + BOND / 3 + BOND / 2;
    assert_eq!(paid, [survivor, 0, survivor, BOND / 3]);
    game.report_gas();
}

#[test]
fn four_open_explorers_play_on_chain_and_a_restart_loses_nothing() {
    let mut game = Match::<Open>::start(terms(4, 4));
    assert_eq!(game.play(|_| 0), [STAKE + BOND; 4]);
    game.report_gas();

    let mut restarted = game.client(2).resume(game.drivers[2].invitation().clone()).unwrap();
    restarted.refresh().block_on().unwrap();
    let rooms = &restarted.view().unwrap().rooms;
    assert!(rooms.len() > 4 && *rooms == game.drivers[2].view().unwrap().rooms);
}

#[test]
fn an_open_explorer_who_is_silent_in_any_phase_is_slashed() {
    use open::Phase::*;
    for phase in [Enrol, Walk, Tell, Settle] {
        let mut game = Match::<Open>::start(terms(3, 2));
        let paid = game.play(|round| {
            let is_due = open::State::abi_decode(&round.state).unwrap().phase == phase;
            if is_due { round.owing.0 & 0b010 } else { 0 }
        });
        let survivor = 3 * STAKE / 2 + BOND + BOND / 2;
        assert_eq!(paid, [survivor, 0, survivor], "{phase:?}");
        assert_eq!(game.drivers[0].view().unwrap().progress.moves, 2);
    }
}

#[test]
#[ignore = "long"]
fn four_explorers_leave_tracks_on_chain() {
    let mut game = Match::<Tracks>::start(terms(4, 2));
    assert_eq!(game.play(|_| 0), [STAKE + BOND; 4]);
    game.report_gas();
}
