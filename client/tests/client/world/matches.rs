//! Whole matches in the Arena, with every move proved.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use alloy::sol_types::SolValue;
use fogbound::arena::{Round, Seats};
use fogbound::chain::{Embedded, development_wallet};
use fogbound::game::{Bot, Playable};
use fogbound::world::{Mode, Open, Options, WorldBot, Traceless, Tracks, World, open};
use fogbound::{Action, Client, Deployment, Driver, Journal, Stakes, Step};

use super::expedition::terms;
use super::keys;
use crate::rng;

const STAKE: u64 = 1200;
const BOND: u64 = 120;
const CLOCK: u32 = 600;

struct Match<M: Mode> {
    chain: Arc<Embedded>,
    time: Arc<AtomicU64>,
    deployment: Deployment,
    journals: Vec<Arc<Journal>>,
    drivers: Vec<Driver<World<M>>>,
    silent: Seats,
    bot: WorldBot,
}

impl<M: Mode> Match<M> {
    fn start(options: Options) -> Self {
        let time = Arc::new(AtomicU64::new(1_000_000));
        let clock = time.clone();
        let chain = Arc::new(Embedded::with_clock(move || clock.load(Ordering::Relaxed)));
        (0..4).for_each(|seat| chain.fund(development_wallet(seat).address()));
        let deployment = Deployment::create(&*chain, &development_wallet(0), &keys::<M>()).unwrap();
        let (seats, config) = World::<M>::terms(&options, &Bytes::new()).unwrap();
        let journals = (0..seats).map(|_| Arc::new(Journal::in_memory().unwrap())).collect();
        let bot = Bot::<World<M>>::new(rng(0));
        let mut game =
            Self { chain, time, deployment, journals, drivers: Vec::new(), silent: Seats(0), bot };
        let stakes = Stakes {
            stake: U96::from(STAKE),
            bond: U96::from(BOND),
            clock: CLOCK,
            open_for: CLOCK,
            confirmations: 1,
            guests: Vec::new(),
            channel: None,
        };
        game.drivers.push(game.client(0).with_rng(rng(0)).host(stakes, seats, config).unwrap());
        for seat in 1..seats {
            let invitation = game.drivers[0].invitation().clone();
            game.drivers
                .push(game.client(seat).with_rng(rng(seat.into())).join(invitation).unwrap());
        }
        game
    }

    fn client(&self, seat: u8) -> Client<World<M>> {
        let (journal, wallet) =
            (self.journals[usize::from(seat)].clone(), development_wallet(seat));
        Client::new(self.chain.clone(), self.deployment.clone(), keys::<M>(), journal, wallet)
            .unwrap()
    }

    /// Plays to the payout. `falls_silent` names seats that send nothing from that round on.
    fn play(&mut self, mut falls_silent: impl FnMut(&Round) -> u8) -> Vec<u64> {
        let seats = self.drivers.len() as u8;
        for _ in 0..1000 {
            let mut steps = Vec::new();
            for seat in 0..seats {
                let driver = &mut self.drivers[usize::from(seat)];
                driver.refresh().unwrap();
                let current =
                    driver.record().current.as_ref().filter(|current| current.moves.is_empty());
                self.silent.0 |= current.map_or(0, |current| falls_silent(&current.round));
                if !self.silent.has(seat) {
                    let choose = |view: &_| Some(Bot::<World<M>>::choose(&mut self.bot, view));
                    steps.push(driver.step(choose).unwrap());
                }
            }
            if steps.iter().all(|step| *step == Step::Finished) {
                let record = self.drivers[0].record();
                return record.players.iter().map(|&player| record.paid(player).to()).collect();
            } else if steps.iter().all(|step| *step == Step::Waiting) {
                self.time.fetch_add(u64::from(CLOCK) + 1, Ordering::Relaxed);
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
                    < World::<M>::most_gas(terms.seats, &terms.config)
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
    restarted.refresh().unwrap();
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
