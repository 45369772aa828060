//! What bounds a match's time: reserves, confirmations, and the limit on returns.

use fogbound::arena::Seats;
use fogbound::chain::Chain;
use fogbound::channel::Kind;
use fogbound::staking::longest;
use fogbound::{Action, ChannelState};
use pollster::FutureExt;

use super::channel_match::{ChannelMatch, PATIENCE};
use super::cheaters::Cheaters;
use super::faulty_relay::FaultyRelay;
use crate::support::{BOND, CLOCK, STAKE};

const CHEATER: u8 = 1;
const RESERVE: u32 = 1000;

/// A match of so many rounds with one mover, after its first round. The cheater owes the next move.
fn cheaters_turn(turns: usize) -> (ChannelMatch, Cheaters) {
    let mut game = ChannelMatch::with_reserve(2, Seats::only(0), turns, RESERVE);
    let mut cheaters = Cheaters::of(&mut game);
    cheaters.play(&mut game, 1);
    (game, cheaters)
}

fn now(game: &ChannelMatch) -> u64 {
    game.node.chain.now().block_on().unwrap()
}

#[test]
fn slow_moves_in_a_channel_share_one_reserve_which_no_restart_refills() {
    let (game, cheaters) = &mut cheaters_turn(12);
    for _ in 0..3 {
        game.run_for(PATIENCE + 300);
        cheaters.play(game, 2);
        game.restart(0);
    }
    game.run_for(PATIENCE + 100);
    assert_eq!(game.actions, []);
    game.run_for(50);
    assert_eq!(game.actions[0], Action::Dispute);
}

#[test]
fn a_slow_signature_counts_with_the_move_after_it() {
    let (game, cheaters) = &mut cheaters_turn(12);
    cheaters.play(game, 1);
    cheaters.catch_up(game);
    game.run_for(PATIENCE + RESERVE - 100);
    cheaters.release(game);
    game.run_for(100);
    assert_eq!(game.actions, []);
    game.run_for(50);
    assert_eq!(game.actions[0], Action::Dispute);
}

#[test]
fn a_seat_with_no_relay_does_not_wait_for_the_reserve_and_confirmations_end_the_dispute_at_once() {
    for seats in [2, 4] {
        let game = &mut ChannelMatch::with_reserve(seats, (0..seats).collect(), 6, RESERVE);
        (0..seats).for_each(|seat| drop(game.step(seat)));
        game.relay.state().faults.drops = 1.0;
        game.run_for(PATIENCE + 50);
        let record = game.on_chain();
        assert!(record.epochs[0].end.is_some() && record.time_in_disputes == 0);
        game.finish();
        assert!(!game.actions.contains(&Action::Close));
    }
}

#[test]
fn a_dispute_gives_an_absent_seat_the_clock_and_a_whole_reserve_to_answer() {
    let (game, cheaters) = &mut cheaters_turn(6);
    cheaters.play(game, 3);
    assert!(cheaters.show(game, &cheaters.states[1].clone()) && Cheaters::confirm(game, CHEATER));
    game.wait(CLOCK + RESERVE);
    cheaters.enforce_deadlines(game);
    game.restart(0);
    assert_eq!(game.finish(), [2 * STAKE + 2 * BOND, 0]);
    assert_eq!(game.on_chain().epochs[0].end, Some(4));
}

/// The cheater holds the honest seat's confirmation, which a reorg has taken off the chain with its dispute.
/// If the seat played on, the cheater could see its answers and then close on the confirmed state.
#[test]
fn a_confirmation_is_the_last_signature_so_replaying_it_rewinds_nothing() {
    for restarts in [false, true] {
        let (game, cheaters) = &mut cheaters_turn(6);
        let elsewhere = FaultyRelay::new(0);
        let mut unaware = game.second_process(0, &elsewhere);
        game.run_for(50);
        unaware.refresh().block_on().unwrap();
        let before_the_dispute = game.node.chain.fork();
        assert!(cheaters.show(game, &cheaters.newest()));
        game.run_until_idle();
        assert_eq!(game.actions, [Action::Confirm]);

        game.node.chain.revert_to(before_the_dispute);
        if restarts {
            game.restart(0);
        }
        let said = game.relay.state().published.clone();
        let probe = cheaters.sign_move(CHEATER, &[1]);
        game.relay.send(&probe);
        elsewhere.send_only_to(0, &probe);
        game.drivers.get_mut(&0).unwrap().refresh().block_on().unwrap();
        assert_eq!(game.drivers[&0].channel_state(), Some(ChannelState::Dispute));
        unaware.step(|_| Some(1)).block_on().unwrap();
        game.run_until_idle();

        let later = [game.relay.state().published.clone(), elsewhere.state().published.clone()];
        assert!(later.concat().iter().all(|message| said.contains(message)));
        assert_eq!(game.on_chain().epochs[0].disputed_by, Some(0));
        assert_eq!(game.finish(), [2 * STAKE + 2 * BOND, 0]);
        assert!(game.relay.state().published.iter().all(|said| said.kind() != Some(Kind::Stop)));
    }
}

/// The staller makes each move at the last moment, confirms nothing, and takes every return.
#[test]
fn a_staller_who_takes_all_that_it_can_stays_within_the_bound_that_the_prompt_shows() {
    const ROUNDS: usize = 20;
    let (game, cheaters) = &mut cheaters_turn(ROUNDS);
    let start = now(game);
    let mut is_first_turn = true;
    while game.on_chain().ending.is_none() {
        let record = game.on_chain();
        cheaters.catch_up(game);
        if record.window.is_some() {
            game.run_for(50);
        } else if record.is_in_channel() && std::mem::take(&mut is_first_turn) {
            game.run_for(PATIENCE + RESERVE);
            cheaters.play(game, 2);
        } else if record.is_in_channel() {
            game.run_for(PATIENCE + 50);
        } else {
            let left = record.deadline(Some(CHEATER)).unwrap() - now(game);
            game.run_until_idle();
            game.wait(left as u32);
            assert!(Cheaters::move_on_chain(game, CHEATER, 1));
            cheaters.offer_return(game);
            game.run_until_idle();
        }
    }
    let record = game.on_chain();
    assert_eq!((record.epochs.len(), record.slashed), (2, Seats(0)));
    let taken = now(game) - start;
    let bound = longest(&record.terms, ROUNDS as u32 / 2 + 1).stall;
    assert!(taken <= bound && taken > bound * 3 / 4, "{taken} of {bound}");
}
