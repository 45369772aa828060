//! The driver knows no game: here it plays one with simultaneous moves, at up to eight seats.

use std::sync::Arc;

use alloy::primitives::{Bytes, U256};
use anyhow::Result;
use fogbound::arena::{Played, Round, Seats};
use fogbound::chain::development_wallet;
use fogbound::game::{Circuit, Game, Move, Player, Seat, Tools};
use fogbound::{Client, Deployment, Driver, Journal, Keys, Step};

use crate::support::{Anvil, BOND, CLOCK, STAKE, stakes};

struct HighCard;

impl Game for HighCard {
    const NAME: &str = "high-card";
    const CIRCUITS: &[Circuit] = &[];
    const RULES_CODE: &str = include_str!("HighCardRules.hex");

    /// The cards that have counted.
    type View = Vec<u8>;
    type Choice = u8;
    type Player = Hand;
}

struct Hand(Vec<u8>);

impl Player<HighCard> for Hand {
    fn new(_: Seat) -> Result<Self> {
        Ok(Self(Vec::new()))
    }

    fn observe(&mut self, played: &Played, _: Option<&[u8]>) -> Result<()> {
        self.0.extend(played.moves.iter().map(|made| made.data[0]));
        Ok(())
    }

    fn view(&self) -> &Vec<u8> {
        &self.0
    }

    fn forced_choice(&self) -> Option<u8> {
        None
    }

    fn make_move(&self, _: &Round, card: u8, _: &mut Tools<'_>) -> Result<Move> {
        Ok(Move { data: Bytes::from([card]), secret: Vec::new() })
    }
}

fn table(anvil: &Anvil, seats: u8) -> Vec<Driver<HighCard>> {
    let keys = Arc::new(Keys::development::<HighCard>(None, &mut |_| ()).unwrap());
    let deployment =
        Deployment::create::<HighCard>(&*anvil.chain, &development_wallet(9), &keys).unwrap();
    let client = |seat| {
        let journal = Arc::new(Journal::in_memory().unwrap());
        let (chain, wallet) = (anvil.chain.clone(), development_wallet(seat));
        Client::new(chain, deployment.clone(), keys.clone(), journal, wallet).unwrap()
    };
    let mut drivers = vec![client(0).host(stakes(), seats, Bytes::new()).unwrap()];
    for seat in 1..seats {
        drivers.push(client(seat).join(drivers[0].invitation().clone()).unwrap());
    }
    drivers
}

/// Steps these seats, each showing its own number, until none has anything to do.
fn play(drivers: &mut [Driver<HighCard>], seats: &[u8]) {
    let mut step = |&seat: &u8| drivers[usize::from(seat)].step(|_| Some(seat)).unwrap();
    while seats.iter().map(&mut step).filter(|step| matches!(step, Step::Sent(_))).count() > 0 {}
}

fn payouts(driver: &Driver<HighCard>) -> Vec<U256> {
    let record = driver.record();
    record.players.iter().map(|&player| record.paid(player)).collect()
}

#[test]
fn eight_seats_move_at_once_in_any_order() {
    let anvil = Anvil::start();
    let mut drivers = table(&anvil, 8);
    play(&mut drivers, &[5, 2, 7, 0, 1, 6, 3, 4]);
    let mut expected = vec![U256::from(BOND); 8];
    expected[7] += U256::from(8 * STAKE);
    assert_eq!(payouts(&drivers[0]), expected);
    assert_eq!(drivers[0].view().unwrap().len(), 16);
}

#[test]
fn the_silent_are_slashed_and_the_others_play_on() {
    let anvil = Anvil::start();
    let mut drivers = table(&anvil, 4);
    drivers[0].resign();
    play(&mut drivers, &[1, 0, 2]);
    anvil.wait(CLOCK + 5);
    play(&mut drivers, &[1, 2]);

    let record = drivers[1].record();
    assert_eq!((record.resigned, record.slashed), (Seats(0b0001), Seats(0b1000)));
    let expected = [BOND, BOND + BOND / 2, 4 * STAKE + BOND + BOND / 2, 0];
    assert_eq!(payouts(&drivers[1]), expected.map(U256::from));
    // The moves of the two interrupted rounds did not count.
    assert_eq!(drivers[1].view().unwrap().len(), 4);
}

#[test]
fn when_all_are_late_one_of_them_gets_everybody_their_stakes() {
    let anvil = Anvil::start();
    let mut drivers = table(&anvil, 3);
    anvil.wait(CLOCK + 5);
    play(&mut drivers, &[2]);
    assert_eq!(payouts(&drivers[2]), [U256::from(STAKE + BOND); 3]);
}
