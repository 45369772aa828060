//! Each known way to abuse a channel, against one honest seat of two and of four.

use std::sync::atomic::Ordering;

use alloy::primitives::B256;
use fogbound::arena::{Round, Seats};
use fogbound::channel::{Fault, Kind, SessionKey};
use fogbound::{Action, ChannelState, Invitation, StallReason, StepResult};
use pollster::FutureExt;

use super::channel_match::{ChannelMatch, PATIENCE, wallet};
use super::cheaters::{Cheaters, Signed};
use super::faulty_relay::FaultyRelay;
use crate::support::{BOND, CLOCK, STAKE};

/// How many of a game's rounds have a single mover.
const TURNS: usize = 4;
/// All rounds of a game, with the opening and the closing one.
const ROUNDS: usize = TURNS + 2;

fn at_each_table(test: impl Fn(&mut ChannelMatch, &mut Cheaters, u8)) {
    for (seats, own) in [(2, 0), (2, 1), (4, 0), (4, 2)] {
        println!("seat {own} of {seats}");
        let mut game = ChannelMatch::new(seats, Seats::only(own), TURNS);
        let mut cheaters = Cheaters::of(&mut game);
        test(&mut game, &mut cheaters, own);
    }
}

/// Finishes the match, checks that the honest seat takes the pot, and gives the bonds that it won besides.
/// The cheaters' cards are low, so that holds however the match ends.
#[track_caller]
fn assert_wins(game: &mut ChannelMatch, own: u8) -> u64 {
    let paid = game.finish();
    let pot = paid.len() as u64 * STAKE;
    assert!(paid[usize::from(own)] >= pot + BOND, "{paid:?}");
    paid[usize::from(own)] - pot - BOND
}

fn published(game: &ChannelMatch) -> usize {
    game.relay.state().published.len()
}

#[test]
fn a_fair_game_takes_one_transaction_after_the_deposits() {
    at_each_table(|game, cheaters, own| {
        cheaters.play(game, ROUNDS);
        assert_eq!(assert_wins(game, own), 0);
        assert_eq!(game.actions, [Action::Settle]);
    });
}

#[test]
fn silence_at_every_point_of_every_round_is_slashed() {
    for (seats, own) in [(2, 0), (2, 1), (4, 0), (4, 2)] {
        for cut in 0.. {
            assert!(cut < 100, "no number of messages completes the game");
            let mut game = ChannelMatch::new(seats, Seats::only(own), 2);
            let mut cheaters = Cheaters::of(&mut game);
            let mut allowed = 0..cut;
            for _ in 0..4 {
                let movers = cheaters.among(cheaters.newest().state.owing).into_iter();
                movers
                    .zip(&mut allowed)
                    .for_each(|(seat, _)| game.relay.send(&cheaters.sign_move(seat, &[1])));
                game.run_until_idle();
                cheaters.catch_up(&mut game);
                let Signed { epoch, state, .. } = cheaters.newest();
                let signers = cheaters.among(state.live).into_iter().zip(&mut allowed);
                signers.for_each(|(seat, _)| {
                    game.relay.send(&cheaters.sign_state(epoch, &state, seat))
                });
            }
            let bonds = assert_wins(&mut game, own);
            if game.actions == [Action::Settle] {
                assert!(cut >= 7 && bonds == 0);
                break;
            }
            assert_eq!(game.actions[..3], [Action::Dispute, Action::Confirm, Action::Close]);
            assert!(bonds >= BOND && game.on_chain().slashed == cheaters.seats);
        }
    }
}

#[test]
fn three_honest_seats_outlast_a_fourth_that_stops_at_any_step() {
    for steps in 0..10 {
        let mut game = ChannelMatch::new(4, Seats(0b1111), TURNS);
        for _ in 0..steps {
            (0..4).for_each(|seat| drop(game.step(seat)));
        }
        game.honest = Seats(0b1101);
        let paid = game.finish();
        assert!(paid.iter().sum::<u64>() == 4 * (STAKE + BOND));
        let record = game.on_chain();
        assert_eq!(record.slashed.has(1), record.epochs[0].disputed_by.is_some());
        assert!(steps > 3 || (record.slashed == Seats::only(1) && paid[1] == 0));
    }
}

#[test]
fn no_move_is_made_until_every_signature_is_in_and_the_final_one_can_be_done_without() {
    for rounds in 0..ROUNDS {
        at_each_table(|game, cheaters, own| {
            cheaters.play(game, rounds);
            cheaters.move_and_withhold(game);
            game.run_for(PATIENCE - 50);
            let said = game.relay.state().published.clone();
            assert!(said.iter().all(|message| message.round as usize <= rounds));
            game.run_for(100);
            let driver = &game.drivers[&own];
            // An only opponent whose turn is next could be keeping the signature for its move.
            let current = driver.record().current.as_ref().unwrap();
            let is_kept = driver.record().played.len() > rounds;
            assert!(!is_kept || current.round.owing == cheaters.seats);
            let lacking = if is_kept { StallReason::Move } else { StallReason::Signature };
            let stuck = (Some(ChannelState::Dispute), Some(lacking(cheaters.seats)));
            assert_eq!((driver.channel_state(), driver.stall_reason()), stuck);
            assert_wins(game, own);
        });
    }
}

#[test]
fn a_dispute_from_an_old_state_is_answered() {
    at_each_table(|game, cheaters, own| {
        cheaters.play(game, 4);
        assert!(cheaters.show(game, &cheaters.states[1].clone()));
        // The answer must get in although the dispute changes under it.
        let mut stale = game.second_process(own, &FaultyRelay::new(0));
        stale.refresh().block_on().unwrap();
        assert!(cheaters.show(game, &cheaters.states[2].clone()));
        game.wait(CLOCK);
        assert!(
            matches!(stale.step(|_| None).block_on().unwrap(), StepResult::Sent(sent) if sent.action == Action::Answer)
        );
        assert!(!cheaters.show(game, &cheaters.states[3].clone()));
        assert_wins(game, own);
        assert_eq!(game.on_chain().epochs[0].end, Some(4));
    });
}

#[test]
fn of_two_moves_for_one_round_only_the_first_is_signed_even_after_a_restart() {
    at_each_table(|game, cheaters, own| {
        cheaters.move_and_withhold(game);
        let first = cheaters.states.pop().unwrap();
        let cheater = cheaters.among(cheaters.seats)[0];
        game.restart(own);
        game.relay.send_only_to(own, &cheaters.sign_move(cheater, &[255]));
        game.run_until_idle();
        let other =
            cheaters.successors(game).into_iter().find(|next| *next != first.state).unwrap();
        let (forged, genuine) = cheaters.signed(game, first.epoch, other);
        assert!(!genuine && !cheaters.show(game, &forged));

        game.relay.send(&cheaters.sign_state(first.epoch, &forged.state, cheater));
        game.run_until_idle();
        assert_eq!(
            game.drivers[&own].stall_reason(),
            Some(StallReason::Fault(Fault::OtherState(cheater)))
        );
        assert_wins(game, own);
    });
}

#[test]
fn two_moves_shown_to_different_honest_seats_cost_neither() {
    let mut game = ChannelMatch::new(4, Seats(0b0011), TURNS);
    let mut cheaters = Cheaters::of(&mut game);
    game.run_until_idle();
    game.relay.send(&cheaters.sign_move(2, &[1]));
    [0, 1]
        .into_iter()
        .for_each(|seat| game.relay.send_only_to(seat, &cheaters.sign_move(3, &[seat])));
    game.run_until_idle();
    assert_eq!(game.actions, [Action::Dispute]);
    assert_eq!(game.finish()[2..], [0, 0]);
}

#[test]
fn two_processes_with_one_journal_sign_one_state() {
    at_each_table(|game, cheaters, own| {
        let elsewhere = FaultyRelay::new(0);
        let mut second = game.second_process(own, &elsewhere);
        for seat in cheaters.among(cheaters.seats) {
            elsewhere.send_only_to(own, &cheaters.sign_move(seat, &[99]));
        }
        second.refresh().block_on().unwrap();
        cheaters.move_and_withhold(game);
        for _ in 0..3 {
            second.step(|_| Some(1)).block_on().unwrap();
        }
        let ours = game.relay.state().published.clone();
        let theirs = elsewhere.state().published.clone();
        assert!(theirs.len() >= 2 && theirs.iter().all(|message| ours.contains(message)));
        assert_wins(game, own);
    });
}

#[test]
fn an_invalid_move_shown_to_one_process_does_not_keep_it_from_what_the_other_signed() {
    at_each_table(|game, cheaters, own| {
        let elsewhere = FaultyRelay::new(0);
        let mut second = game.second_process(own, &elsewhere);
        elsewhere
            .send_only_to(own, &cheaters.sign_move(cheaters.among(cheaters.seats)[0], &[1, 2]));
        second.refresh().block_on().unwrap();
        cheaters.play(game, 2);
        game.drivers.insert(own, second);
        assert!(cheaters.show(game, &cheaters.states[0].clone()));
        assert_wins(game, own);
        assert_eq!(game.on_chain().epochs[0].end, Some(2));
    });
}

#[test]
fn a_player_who_only_looks_in_now_and_then_still_disputes() {
    at_each_table(|game, _, own| {
        for expected in [&[][..], &[Action::Dispute, Action::Confirm]] {
            game.run_until_idle();
            assert_eq!(game.actions, [], "the relays get time to bring what was missed");
            game.wait(20);
            (0..2).for_each(|_| drop(game.step(own)));
            assert_eq!(game.actions, expected);
            game.wait(PATIENCE);
            game.restart(own);
        }
    });
}

#[test]
fn an_invalid_move_is_disputed_at_once() {
    at_each_table(|game, cheaters, own| {
        let cheater = cheaters.among(cheaters.seats)[0];
        game.relay.send(&cheaters.sign_move(cheater, &[1, 2]));
        game.run_until_idle();
        assert_eq!(game.actions, [Action::Dispute]);
        assert_eq!(
            game.drivers[&own].stall_reason(),
            Some(StallReason::Fault(Fault::InvalidMove(cheater)))
        );
        assert_wins(game, own);
    });
}

#[test]
fn a_state_held_back_and_shown_at_the_last_moment_leaves_the_seat_able_to_play() {
    for rounds in [0, 2, ROUNDS - 1] {
        at_each_table(|game, cheaters, own| {
            cheaters.play(game, rounds);
            cheaters.move_and_withhold(game);
            game.run_for(PATIENCE + 50);
            game.wait(CLOCK);
            assert!(cheaters.show(game, &cheaters.newest()));
            game.restart(own);
            assert_wins(game, own);
            assert_eq!(game.on_chain().epochs[0].end, Some(rounds as u32 + 1));
        });
    }
}

#[test]
fn a_final_state_held_back_is_void_once_the_window_has_closed() {
    at_each_table(|game, cheaters, own| {
        cheaters.play(game, ROUNDS - 1);
        cheaters.move_and_withhold(game);
        game.run_for(PATIENCE + 50);
        game.wait(CLOCK + 1);
        assert!(
            cheaters.newest().state.owing.is_empty() && !cheaters.show(game, &cheaters.newest())
        );
        assert_wins(game, own);
    });
}

#[test]
fn nothing_is_said_during_a_dispute_or_while_the_chain_is_out_of_sight() {
    for is_down in [false, true] {
        at_each_table(|game, cheaters, own| {
            cheaters.play(game, 1);
            cheaters.move_and_withhold(game);
            let before = published(game);
            assert!(cheaters.show(game, &cheaters.states[0].clone()));
            game.node.is_down.store(is_down, Ordering::Relaxed);
            cheaters.release(game);
            cheaters.play(game, 3);
            game.run_for(CLOCK / 2);
            assert_eq!(published(game), before);
            game.node.is_down.store(false, Ordering::Relaxed);
            assert_wins(game, own);
        });
    }
}

#[test]
fn resigning_rewinds_nothing_and_costs_a_flagged_seat_its_bond() {
    at_each_table(|game, cheaters, own| {
        let rounds = (2..).find(|round| round % game.invitation.terms.seats() != own).unwrap();
        cheaters.play(game, rounds.into());
        let flagged = cheaters.newest().state.flagged.iter().next().unwrap();
        assert!(Cheaters::resign(game, flagged));
        assert_wins(game, own);
        let record = game.on_chain();
        assert_eq!(
            (record.epochs[0].end, record.resigned),
            (Some(rounds.into()), Seats::only(flagged))
        );
        assert!(record.paid(wallet(flagged).address()).is_zero());
    });
}

#[test]
fn cheaters_cannot_sign_that_the_honest_seat_resigned_or_lost() {
    at_each_table(|game, cheaters, own| {
        cheaters.play(game, 2);
        for seat in cheaters.among(cheaters.seats) {
            game.relay.send(&cheaters.resignation(
                seat,
                own,
                cheaters.newest().state.flagged.has(own),
            ));
        }
        game.run_until_idle();
        assert!(
            game.relay.state().published.iter().all(|said| said.kind() != Some(Kind::Resignation))
        );
        assert!(!cheaters.concede(game, own));

        let shares: Vec<u32> =
            (0..game.invitation.terms.seats()).map(|seat| (seat != own).into()).collect();
        let state = alloy::sol_types::SolValue::abi_encode(&shares).into();
        let lost = Round { owing: Seats(0), state, ..cheaters.newest().state };
        assert!(!cheaters.show(game, &cheaters.signed(game, cheaters.newest().epoch, lost).0));
        assert_wins(game, own);
    });
}

#[test]
fn a_signed_resignation_pays_at_once_unless_it_would_dodge_a_flag() {
    for (forfeits, expected) in [(true, &[Action::Settle][..]), (false, &[])] {
        let mut game = ChannelMatch::new(2, Seats::only(0), TURNS);
        let mut cheaters = Cheaters::of(&mut game);
        cheaters.play(&mut game, 1);
        game.relay.send(&cheaters.resignation(1, 1, forfeits));
        game.run_until_idle();
        assert_eq!(game.actions, expected);
        assert_eq!(game.finish(), [2 * STAKE + 2 * BOND, 0]);
    }
}

#[test]
fn an_honest_seat_that_resigns_keeps_its_bond_with_or_without_help_and_never_plays_on() {
    for (seats, honest) in [(2, 0b11), (2, 0b01), (4, 0b1111), (4, 0b0001)] {
        let mut game = ChannelMatch::new(seats, Seats(0b1111 >> (4 - seats)), TURNS);
        for _ in 0..2 {
            game.honest.iter().for_each(|seat| drop(game.step(seat)));
            game.choosing = false;
        }
        game.run_until_idle();
        game.honest = Seats(honest);
        game.drivers.get_mut(&0).unwrap().resign();
        game.step(0);
        game.restart(0);
        let before = published(&game);
        game.choosing = true;
        game.run_for(2 * CLOCK);
        let record = game.on_chain();
        assert_eq!(
            (record.resigned, record.paid(record.terms.players()[0]).to()),
            (Seats::only(0), BOND)
        );
        let said = game.relay.state().published.clone();
        let mut later = said[before..].iter().filter(|message| !said[..before].contains(message));
        assert!(later.all(|said| said.seat != 0 || said.kind() != Some(Kind::Move)));
        assert_eq!(game.actions == [Action::Settle], honest == 0b11);
    }
}

#[test]
fn disputing_and_returning_for_ever_ends_the_game_all_the_same() {
    for (seats, own) in [(2, 0), (2, 1), (4, 0), (4, 2)] {
        let game = &mut ChannelMatch::new(seats, Seats::only(own), 12);
        let mut cheaters = Cheaters::of(game);
        for _ in 0..200 {
            cheaters.catch_up(game);
            cheaters.show(game, &cheaters.newest());
            cheaters.offer_return(game);
            for seat in cheaters.among(cheaters.seats) {
                Cheaters::confirm(game, seat);
            }
            game.run_for(50);
            if !cheaters.reopen(game) && !game.on_chain().is_in_channel() {
                for seat in cheaters.among(cheaters.seats) {
                    Cheaters::move_on_chain(game, seat, 1);
                }
            }
        }
        assert_eq!(assert_wins(game, own), 0);
        let record = game.on_chain();
        // The first channel, and the three returns that a client agrees to.
        assert_eq!((record.epochs.len(), record.slashed), (4, Seats(0)));
    }
}

#[test]
fn a_signature_from_another_epoch_match_or_chain_or_with_another_v_counts_for_nothing() {
    at_each_table(|game, cheaters, own| {
        cheaters.move_and_withhold(game);
        let Signed { epoch, state, .. } = cheaters.newest();
        let real = game.invitation.clone();
        let mut other_match = real.clone();
        for sitter in &mut other_match.terms.sitters {
            (sitter.signer, sitter.nonce) = (Default::default(), B256::repeat_byte(1));
        }
        let elsewhere = [
            Invitation { chain_id: 1, ..real.clone() },
            Invitation { arena: real.terms.rules, ..real.clone() },
            other_match,
        ];
        for seat in cheaters.among(cheaters.seats) {
            let genuine = cheaters.sign_state(epoch, &state, seat);
            let mut bad: Vec<_> = (elsewhere.iter())
                .map(|other| SessionKey::new(&wallet(seat), other))
                .map(|key| key.sign(epoch, 0, Kind::State, seat, genuine.content.clone()))
                .collect();
            bad.extend([cheaters.sign_state(B256::ZERO, &state, seat), genuine.clone(), genuine]);
            bad[3].epoch = epoch;
            bad[4].signature[64] -= 27;
            bad[5].signature[64] += 10;
            bad.iter().for_each(|message| game.relay.send_only_to(own, message));
        }
        game.run_until_idle();
        assert_eq!(game.signatures_of(own, cheaters.seats), 0);

        cheaters.release(game);
        game.run_until_idle();
        assert_eq!(game.signatures_of(own, cheaters.seats), cheaters.seats.count());
        assert!(!game.drivers[&own].record().played.is_empty());
        assert_wins(game, own);
    });
}

#[test]
fn a_state_of_an_earlier_epoch_is_void_in_the_next() {
    at_each_table(|game, cheaters, own| {
        cheaters.play(game, 3);
        // Only because the seat misses the window can the new epoch start below the old one's states.
        assert!(cheaters.show(game, &cheaters.states[0].clone()));
        game.wait(CLOCK + 1);
        cheaters.enforce_deadlines(game);
        for seat in cheaters.among(cheaters.seats) {
            Cheaters::move_on_chain(game, seat, 1);
        }
        game.run_until_idle();
        cheaters.offer_return(game);
        game.run_until_idle();
        cheaters.reopen(game);
        assert_eq!(game.on_chain().epochs[1].opening.round.number, 1);
        assert!(!cheaters.show(game, &cheaters.states[3].clone()));

        cheaters.catch_up(game);
        cheaters.play(game, ROUNDS - 1);
        let record = game.on_chain();
        assert_eq!(record.ending.unwrap().winners, Seats::only(own));
        assert_eq!(game.drivers[&own].record().played.len(), ROUNDS);
    });
}
