//! The driver knows no game: here it plays one with simultaneous moves, at up to eight seats.

use alloy::primitives::{Bytes, U256};
use fogbound::arena::Seats;
use fogbound::{Driver, StepResult};
use pollster::FutureExt;

use crate::support::{Anvil, BOND, CLOCK, Deadline, HighCard, STAKE, stakes};

fn table(anvil: &Anvil, seats: u8) -> Vec<Driver<HighCard>> {
    let deployment = HighCard::deploy(anvil);
    let client = |seat| HighCard::client(anvil, &deployment, seat).unwrap();
    let mut drivers = vec![
        client(0)
            .host(
                fogbound::Stakes { guests: crate::support::guests(seats), ..stakes() },
                seats,
                Bytes::new(),
            )
            .block_on()
            .unwrap(),
    ];
    for seat in 1..seats {
        drivers.push(client(seat).join(drivers[0].invitation().clone()).block_on().unwrap());
    }
    drivers
}

/// Steps these seats, each showing its own number, until none has anything to do.
fn play(drivers: &mut [Driver<HighCard>], seats: &[u8]) {
    let mut step = |&seat: &u8| drivers[usize::from(seat)].step(|_| Some(seat)).block_on().unwrap();
    let deadline = Deadline::start();
    while seats.iter().map(&mut step).filter(|step| matches!(step, StepResult::Sent(_))).count() > 0
    {
        deadline.check("the seats to fall idle");
    }
}

fn payouts(driver: &Driver<HighCard>) -> Vec<U256> {
    let record = driver.record();
    record.terms.players().iter().map(|&player| record.paid(player)).collect()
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
