//! What it costs in the Arena to back out of a draw, or to slip in a move that nobody checks.

use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Bytes, U256};
use fogbound::arena::{IArena, Played};
use fogbound::chain::{Chain, Embedded, Transaction, development_wallet};
use fogbound::game::{Bot, Playable};
use fogbound::relay::MemoryRelay;
use fogbound::session::Sandbox;
use fogbound::staking::Proposal;
use fogbound::{Client, Driver, Journal, Stakes};
use liars_dice::Liars;
use pollster::block_on;
use testkit::ManualClock;

use crate::table::{development_keys, rng};

const STAKE: u64 = 1_000_000;
const CLOCK: u32 = 600;

/// A match on the embedded chain, whose bond is its stake. A cheater sits in the last seat.
struct Match {
    chain: Arc<Embedded>,
    clock: Arc<ManualClock>,
    drivers: Vec<Driver<Liars>>,
}

impl Match {
    fn start(seats: u8) -> Self {
        let clock = ManualClock::at(1_800_000_000);
        let chain = Arc::new(Embedded::with_clock(clock.clone()));
        (0..seats).for_each(|seat| chain.fund(development_wallet(seat).address()));
        let sandbox = block_on(Sandbox::on(chain.clone(), Arc::new(development_keys()))).unwrap();
        let sandbox = Sandbox { clock: clock.clone(), ..sandbox };

        let stake = U96::from(STAKE);
        let stakes = Stakes { bond: stake, clock: CLOCK, ..Stakes::for_practice(stake) };
        let proposal = Proposal { stakes, seats, config: Bytes::new() };
        let journal = Arc::new(Journal::in_memory().unwrap());
        let relays = MemoryRelay::default().connector();
        let started = sandbox.start::<Liars>(proposal, Bytes::new(), journal.clone(), relays);
        let invitation = block_on(started).unwrap()[0].invitation().clone();
        let resume = |seat| {
            let Sandbox { chain, deployment, keys, .. } = &sandbox;
            let wallet = development_wallet(seat);
            let client = Client::new(
                chain.clone(),
                deployment.clone(),
                keys.clone(),
                journal.clone(),
                wallet,
            );
            block_on(client).unwrap().with_clock(clock.clone()).resume(invitation.clone()).unwrap()
        };
        let drivers = (0..seats).map(resume).collect();
        Self { chain, clock, drivers }
    }

    /// Lets bots play the lowest so many seats, until the first seat sees what is wanted, or the end.
    fn play_until(&mut self, seats: usize, is_wanted: impl Fn(&Played) -> bool) {
        let mut bot = <Liars as Playable>::Bot::new(rng(0));
        for seat in (0..seats).cycle().take(5000) {
            block_on(self.drivers[0].refresh()).unwrap();
            let record = self.drivers[0].record();
            if record.ending.is_some() || record.current.as_ref().is_some_and(&is_wanted) {
                return;
            }
            block_on(self.drivers[seat].step(|view| Some(bot.choose(view)))).unwrap();
        }
        panic!("the match is stuck");
    }

    /// Plays until the cheater has seen every other share of the first draw.
    fn play_to_the_last_share(&mut self) {
        let seats = self.drivers.len();
        self.play_until(seats, |now| now.round.number == 0 && now.waiting_for().is_empty());
        self.play_until(seats - 1, |now| now.round.number == 1 && now.waiting_for().count() == 1);
    }

    /// Plays on without the cheater, and gives what it got and what all the others got, in stakes.
    fn finish(mut self) -> [U256; 2] {
        let honest = self.drivers.len() - 1;
        self.play_until(honest, |_| false);
        let paid = |driver: &Driver<Liars>| self.drivers[0].record().paid(driver.address());
        let others: U256 = self.drivers[..honest].iter().map(paid).sum();
        [paid(&self.drivers[honest]), others].map(|wei| wei / U256::from(STAKE))
    }
}

#[test]
fn withholding_the_last_share_costs_the_stake_and_the_bond() {
    for seats in [2, 3] {
        let mut game = Match::start(seats);
        game.play_to_the_last_share();
        game.clock.advance(Duration::from_secs(u64::from(CLOCK) + 60));
        assert_eq!(game.finish(), [0, 2 * seats].map(U256::from));
    }
}

#[test]
fn resigning_on_seeing_the_outcome_costs_the_bond_too_if_there_could_be_an_ally() {
    for (seats, paid) in [(2, [1, 3]), (3, [0, 6])] {
        let mut game = Match::start(seats);
        game.play_to_the_last_share();
        let cheater = game.drivers.last_mut().unwrap();
        cheater.resign();
        block_on(cheater.step(|_| None)).unwrap();
        assert_eq!(game.finish(), paid.map(U256::from));
    }
}

#[test]
fn a_false_bid_goes_unchecked_and_is_challenged() {
    let mut game = Match::start(2);
    game.play_until(2, |now| now.round.owing.0 == 0b10);
    let honest = &game.drivers[0];
    let (table, round) = (honest.record().terms.table(), &honest.record().current);
    let round = round.as_ref().unwrap().round.pack();
    let call =
        IArena::moveCall { table, round, data: [255, 0].into(), seal: Bytes::new(), keys: vec![] };
    let transaction = Transaction::call(honest.invitation().arena, &call);
    block_on(game.chain.send(&development_wallet(1), transaction)).unwrap();

    game.play_until(1, |now| now.round.is_challenged);
    assert_ne!(game.drivers[0].view().unwrap().bid, Some((43, 3)));
    game.clock.advance(Duration::from_secs(u64::from(CLOCK) + 60));
    assert_eq!(game.finish(), [0, 4].map(U256::from));
}

#[test]
fn a_false_share_never_reaches_the_seed() {
    let mut game = Match::start(2);
    game.play_to_the_last_share();
    let honest = &game.drivers[0];
    let (table, round) = (honest.record().terms.table(), &honest.record().current);
    let round = round.as_ref().unwrap().round.pack();
    let keys = development_keys().own().0.clone();
    let call = IArena::moveCall { table, round, data: [0; 192].into(), seal: Bytes::new(), keys };
    let transaction = Transaction::call(honest.invitation().arena, &call);
    let sent = block_on(game.chain.send(&development_wallet(1), transaction));
    assert_eq!(sent.map(drop), crate::table::error("InvalidShare"));
}
