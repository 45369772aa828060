//! Honest seats in a channel, with clients that crash and relays that fail.

use fogbound::arena::Seats;
use fogbound::{Action, StallReason};
use pollster::FutureExt;

use super::channel_match::{ChannelMatch, PATIENCE};
use super::faulty_relay::Faults;
use crate::support::Deadline;

fn honest_table(seats: u8, seed: u64, faults: Faults) -> ChannelMatch {
    let game = ChannelMatch::with(seats, (0..seats).collect(), 20, seed, None);
    game.relay.state().faults = faults;
    game
}

#[test]
fn a_crash_after_any_step_costs_no_transaction() {
    for seats in [2, 4, 8] {
        let mut game = honest_table(seats, 0, Faults::default());
        for _ in 0..50 {
            for seat in 0..seats {
                game.step(seat);
                game.restart(seat);
                // This subscribes, and sends nothing.
                game.drivers.get_mut(&seat).unwrap().refresh().block_on().unwrap();
            }
        }
        assert!(game.on_chain().ending.is_some());
        game.finish();
        assert_eq!(game.actions, [Action::Settle]);
    }
}

#[test]
fn a_relay_that_drops_repeats_reorders_or_floods_costs_no_transaction() {
    let none = Faults::default();
    let mixes = [
        Faults { drops: 0.3, ..none },
        Faults { repeats: 0.7, ..none },
        Faults { delays: 0.7, ..none },
        Faults { floods: 5, ..none },
        Faults { drops: 0.2, repeats: 0.3, delays: 0.5, floods: 1 },
    ];
    for seats in [2, 4] {
        for (seed, faults) in (0..).zip(mixes) {
            let mut game = honest_table(seats, seed, faults);
            let deadline = Deadline::start();
            while !game.run_until_idle() {
                deadline.check(format_args!("the end, at {seats} seats with {faults:?}"));
                game.wait(1);
            }
            game.finish();
            assert_eq!(game.actions, [Action::Settle], "{seats} seats with {faults:?}");
        }
    }
}

#[test]
fn a_relay_that_dies_takes_the_match_to_the_chain_and_one_that_revives_brings_it_back() {
    for (seats, revives) in [(2, false), (2, true), (4, false), (4, true)] {
        let mut game = honest_table(seats, 0, Faults::default());
        for step in 0..3 * seats {
            game.step(step % seats);
        }
        game.relay.state().faults.drops = 1.0;
        game.choosing = false;
        game.run_for(PATIENCE + 100);
        assert_eq!(game.drivers[&0].stall_reason(), Some(StallReason::NoRelay));
        game.relay.state().faults.drops = if revives { 0.0 } else { 1.0 };
        game.finish();
        let record = game.on_chain();
        assert_eq!((record.slashed, record.epochs.len()), (Seats(0), 1 + usize::from(revives)));
        assert_eq!(game.actions.len() < 12, revives, "{:?}", game.actions);
    }
}
