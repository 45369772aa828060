//! Moves that the Arena lets go unchecked, and each way to abuse that against one honest seat of two.

use alloy::primitives::Bytes;
use fogbound::arena::{IArena, Seats};
use fogbound::{Action, ResignError};
use pollster::FutureExt;

use super::channel_match::ChannelMatch;
use super::cheaters::Cheaters;
use crate::support::{BOND, CLOCK, STAKE};

const CHEATER: u8 = 1;
const RESERVE: u32 = 300;
/// The Rules take one byte, and `advance` reads the first of any number.
const FALSE_MOVE: &[u8] = &[255, 0];
const ALL: [u64; 2] = [2 * STAKE + 2 * BOND, 0];

/// A match on the chain, in which the cheater owes the first of the rounds with one mover.
fn cheaters_turn() -> ChannelMatch {
    let mut game = ChannelMatch::on_the_chain(2, Seats::only(0), 4, RESERVE);
    assert!(Cheaters::move_on_chain(&mut game, CHEATER, 1));
    game.run_until_idle();
    game.actions.clear();
    game
}

/// A match in which the honest seat has just made an unchecked move.
fn after_an_honest_move() -> ChannelMatch {
    let mut game = cheaters_turn();
    assert!(Cheaters::move_on_chain(&mut game, CHEATER, 1));
    game.run_until_idle();
    assert_eq!(std::mem::take(&mut game.actions), [Action::Move]);
    game
}

#[test]
fn a_false_move_is_challenged_never_shown_to_the_player_and_slashed() {
    let game = &mut cheaters_turn();
    let seen = game.drivers[&0].view().unwrap().clone();
    assert!(Cheaters::send_move(game, CHEATER, FALSE_MOVE));
    game.run_until_idle();
    assert_eq!(game.actions, [Action::Challenge]);
    assert!(!Cheaters::justify(game, CHEATER) && !Cheaters::resign(game, CHEATER));
    assert!(!Cheaters::move_on_chain(game, CHEATER, 1));
    assert_eq!(game.drivers[&0].cost_of_resigning(), Err(ResignError::Challenged));

    game.restart(0);
    game.run_for(CLOCK + RESERVE);
    assert_eq!(game.actions, [Action::Challenge], "the mover has its clock and its reserve");
    assert_eq!(game.finish(), ALL);
    assert_eq!(game.drivers[&0].view(), Some(&seen));
    assert_eq!(game.on_chain().challenged, Some(CHEATER));
}

#[test]
fn a_false_move_is_challenged_even_by_a_seat_that_wants_to_resign_or_comes_back_late() {
    let game = &mut cheaters_turn();
    assert!(Cheaters::send_move(game, CHEATER, FALSE_MOVE));
    game.wait(CLOCK + RESERVE);
    game.restart(0);
    game.drivers.get_mut(&0).unwrap().resign();
    assert_eq!(game.finish(), ALL);
}

#[test]
fn resigning_ahead_of_the_challenge_costs_the_bond_and_teaches_the_player_nothing() {
    let game = &mut cheaters_turn();
    let seen = game.drivers[&0].view().unwrap().clone();
    assert!(Cheaters::send_move(game, CHEATER, FALSE_MOVE));
    assert!(!Cheaters::justify_and_resign(game, CHEATER));
    assert!(Cheaters::resign(game, CHEATER));
    assert_eq!(game.finish(), ALL);
    assert_eq!(game.drivers[&0].view(), Some(&seen));
}

#[test]
fn a_bloated_move_is_checked_at_once_and_a_long_one_costs_no_more_to_challenge() {
    let gas = [2, 4096].map(|length| {
        let game = &mut cheaters_turn();
        assert!(!Cheaters::send_move(game, CHEATER, &[7; 4097]));
        assert!(Cheaters::send_move(game, CHEATER, &vec![7; length]));
        game.run_until_idle();
        let challenge = *game.drivers[&0].sent().last().unwrap();
        assert_eq!((challenge.action, game.finish()), (Action::Challenge, ALL.to_vec()));
        challenge.receipt.gas
    });
    // Only the zero bytes among the hashes in the calldata differ.
    assert!(gas[0].abs_diff(gas[1]) < 200, "{gas:?}");
}

#[test]
fn a_false_challenge_is_answered_even_after_a_crash_and_costs_the_challenger_everything() {
    for absence in [0, CLOCK + RESERVE] {
        let game = &mut after_an_honest_move();
        let seen = game.drivers[&0].view().unwrap().clone();
        assert!(Cheaters::challenge(game, CHEATER));
        assert!(!Cheaters::resign(game, CHEATER));
        game.wait(absence);
        game.restart(0);
        assert_eq!(game.finish(), ALL);
        assert_eq!(game.actions, [Action::Justify]);
        assert_eq!(game.drivers[&0].view(), Some(&seen));
    }
}

#[test]
fn an_honest_seat_that_resigns_after_its_own_move_justifies_it_and_keeps_its_bond() {
    let game = &mut after_an_honest_move();
    game.drivers.get_mut(&0).unwrap().resign();
    game.run_until_idle();
    let record = game.on_chain();
    assert_eq!(record.resigned, Seats::only(0));
    assert_eq!(record.paid(record.terms.host()).to::<u64>(), BOND);
}

/// Those bytes would be refused at home, and the challenge would name the true move, which is valid.
#[test]
fn a_node_that_garbles_a_valid_move_cannot_have_it_challenged() {
    let game = &mut cheaters_turn();
    assert!(Cheaters::move_on_chain(game, CHEATER, 1));
    let garble = |moved: IArena::Moved| IArena::Moved { data: Bytes::from(FALSE_MOVE), ..moved };
    *game.node.garbles_moves.lock().unwrap() = Some(garble);
    let error = game.drivers.get_mut(&0).unwrap().step(|_| Some(1)).block_on().unwrap_err();
    assert!(error.to_string().contains("do not add up"), "{error}");
    *game.node.garbles_moves.lock().unwrap() = None;
    game.run_until_idle();
    assert_eq!(game.actions, [Action::Move]);
}

#[test]
fn no_return_to_the_channel_is_signed_after_a_false_move() {
    let game = &mut ChannelMatch::with_reserve(2, Seats::only(0), 4, RESERVE);
    let mut cheaters = Cheaters::of(game);
    cheaters.play(game, 1);
    assert!(cheaters.show(game, &cheaters.newest()) && Cheaters::confirm(game, CHEATER));
    game.run_for(50);
    assert!(Cheaters::send_move(game, CHEATER, FALSE_MOVE));
    let before = game.relay.state().published.len();
    cheaters.offer_return(game);
    assert_eq!(game.finish(), ALL);
    assert_eq!(game.actions, [Action::Confirm, Action::Challenge, Action::Slash]);
    assert_eq!(game.relay.state().published.len(), before);
}
