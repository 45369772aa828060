//! Each known way to abuse a channel, against one honest seat of two and of four.

use std::sync::atomic::Ordering;

use alloy::primitives::B256;
use fogbound::arena::{Round, Seats};
use fogbound::channel::{Fault, Kind, SessionKey};
use fogbound::{Action, Hindrance, Invitation, Mode, Step};

use super::air::{Air, Weather};
use super::gang::{Gang, Signed};
use super::ring::{PATIENCE, Ring, wallet};
use crate::support::{BOND, CLOCK, STAKE};

/// With the opening and the closing round, a game has six.
const TURNS: usize = 4;
const ROUNDS: usize = TURNS + 2;

fn at_each_table(test: impl Fn(&mut Ring, &mut Gang, u8)) {
    for (seats, own) in [(2, 0), (2, 1), (4, 0), (4, 2)] {
        println!("seat {own} of {seats}");
        let mut ring = Ring::new(seats, Seats::only(own), TURNS);
        let mut gang = Gang::of(&mut ring);
        test(&mut ring, &mut gang, own);
    }
}

/// The gang's cards are low, so the honest seat takes the pot however the match ends.
#[track_caller]
fn assert_wins(ring: &mut Ring, own: u8) -> u64 {
    let paid = ring.finish();
    let pot = paid.len() as u64 * STAKE;
    assert!(paid[usize::from(own)] >= pot + BOND, "{paid:?}");
    paid[usize::from(own)] - pot - BOND
}

fn heard(ring: &Ring) -> usize {
    ring.air.state().overheard.len()
}

#[test]
fn a_fair_game_takes_one_transaction_after_the_deposits() {
    at_each_table(|ring, gang, own| {
        gang.play(ring, ROUNDS);
        assert_eq!(assert_wins(ring, own), 0);
        assert_eq!(ring.actions, [Action::Settle]);
    });
}

#[test]
fn silence_at_every_point_of_every_round_is_slashed() {
    for (seats, own) in [(2, 0), (2, 1), (4, 0), (4, 2)] {
        'cuts: for cut in 0.. {
            let mut ring = Ring::new(seats, Seats::only(own), 2);
            let mut gang = Gang::of(&mut ring);
            let mut allowed = 0..cut;
            for _ in 0..4 {
                let movers = gang.among(gang.tip().state.owing).into_iter();
                movers
                    .zip(&mut allowed)
                    .for_each(|(seat, _)| ring.air.send(&gang.card(seat, &[1])));
                ring.settle();
                gang.catch_up(&mut ring);
                let Signed { epoch, state, .. } = gang.tip();
                let signers = gang.among(state.live).into_iter().zip(&mut allowed);
                signers.for_each(|(seat, _)| ring.air.send(&gang.vouch(epoch, &state, seat)));
            }
            let bonds = assert_wins(&mut ring, own);
            if ring.actions == [Action::Settle] {
                assert!(cut >= 7 && bonds == 0);
                break 'cuts;
            }
            assert_eq!(ring.actions[..2], [Action::Dispute, Action::Close]);
            assert!(bonds >= BOND && ring.on_chain().slashed == gang.seats);
        }
    }
}

#[test]
fn three_honest_seats_outlast_a_fourth_that_stops_at_any_step() {
    for steps in 0..10 {
        let mut ring = Ring::new(4, Seats(0b1111), TURNS);
        for _ in 0..steps {
            (0..4).for_each(|seat| drop(ring.step(seat)));
        }
        ring.honest = Seats(0b1101);
        let paid = ring.finish();
        assert!(paid.iter().sum::<u64>() == 4 * (STAKE + BOND));
        let record = ring.on_chain();
        assert_eq!(record.slashed.has(1), record.epochs[0].disputed_by.is_some());
        assert!(steps > 3 || (record.slashed == Seats::only(1) && paid[1] == 0));
    }
}

#[test]
fn no_move_is_made_until_every_signature_is_in_and_the_final_one_can_be_done_without() {
    for rounds in 0..ROUNDS {
        at_each_table(|ring, gang, own| {
            gang.play(ring, rounds);
            gang.move_and_withhold(ring);
            ring.pass(PATIENCE - 50);
            let said = ring.air.state().overheard.clone();
            assert!(said.iter().all(|message| message.round as usize <= rounds));
            ring.pass(100);
            let driver = &ring.drivers[&own];
            let stuck = (Some(Mode::Dispute), Some(Hindrance::Signature(gang.seats)));
            assert_eq!((driver.mode(), driver.hindrance()), stuck);
            assert_wins(ring, own);
        });
    }
}

#[test]
fn a_dispute_from_an_old_state_is_answered() {
    at_each_table(|ring, gang, own| {
        gang.play(ring, 4);
        assert!(gang.show(ring, &gang.states[1].clone()));
        // The answer must get in although the dispute changes under it.
        let mut stale = ring.twin(own, &Air::new(0));
        stale.refresh().unwrap();
        assert!(gang.show(ring, &gang.states[2].clone()));
        ring.wait(CLOCK);
        assert!(
            matches!(stale.step(|_| None).unwrap(), Step::Sent(sent) if sent.action == Action::Answer)
        );
        assert!(!gang.show(ring, &gang.states[3].clone()));
        assert_wins(ring, own);
        assert_eq!(ring.on_chain().epochs[0].end, Some(4));
    });
}

#[test]
fn of_two_moves_for_one_round_only_the_first_is_signed_even_after_a_restart() {
    at_each_table(|ring, gang, own| {
        gang.move_and_withhold(ring);
        let (first, cheater) = (gang.states.pop().unwrap(), gang.among(gang.seats)[0]);
        ring.restart(own);
        ring.air.whisper(own, &gang.card(cheater, &[255]));
        ring.settle();
        let other = gang.successors(ring).into_iter().find(|next| *next != first.state).unwrap();
        let (forged, genuine) = gang.signed(ring, first.epoch, other);
        assert!(!genuine && !gang.show(ring, &forged));

        ring.air.send(&gang.vouch(first.epoch, &forged.state, cheater));
        ring.settle();
        assert_eq!(
            ring.drivers[&own].hindrance(),
            Some(Hindrance::Fault(Fault::OtherState(cheater)))
        );
        assert_wins(ring, own);
    });
}

#[test]
fn two_moves_shown_to_different_honest_seats_cost_neither() {
    let mut ring = Ring::new(4, Seats(0b0011), TURNS);
    let mut gang = Gang::of(&mut ring);
    ring.settle();
    ring.air.send(&gang.card(2, &[1]));
    [0, 1].into_iter().for_each(|seat| ring.air.whisper(seat, &gang.card(3, &[seat])));
    ring.settle();
    assert_eq!(ring.actions, [Action::Dispute]);
    assert_eq!(ring.finish()[2..], [0, 0]);
}

#[test]
fn two_processes_with_one_journal_sign_one_state() {
    at_each_table(|ring, gang, own| {
        let elsewhere = Air::new(0);
        let mut twin = ring.twin(own, &elsewhere);
        for seat in gang.among(gang.seats) {
            elsewhere.whisper(own, &gang.card(seat, &[99]));
        }
        twin.refresh().unwrap();
        gang.move_and_withhold(ring);
        for _ in 0..3 {
            twin.step(|_| Some(1)).unwrap();
        }
        let (ours, theirs) =
            (ring.air.state().overheard.clone(), elsewhere.state().overheard.clone());
        assert!(theirs.len() >= 2 && theirs.iter().all(|message| ours.contains(message)));
        assert_wins(ring, own);
    });
}

#[test]
fn an_invalid_move_shown_to_one_process_does_not_keep_it_from_what_the_other_signed() {
    at_each_table(|ring, gang, own| {
        let elsewhere = Air::new(0);
        let mut twin = ring.twin(own, &elsewhere);
        elsewhere.whisper(own, &gang.card(gang.among(gang.seats)[0], &[1, 2]));
        twin.refresh().unwrap();
        gang.play(ring, 2);
        ring.drivers.insert(own, twin);
        assert!(gang.show(ring, &gang.states[0].clone()));
        assert_wins(ring, own);
        assert_eq!(ring.on_chain().epochs[0].end, Some(2));
    });
}

#[test]
fn a_player_who_only_looks_in_now_and_then_still_disputes() {
    at_each_table(|ring, _, own| {
        for expected in [&[][..], &[Action::Dispute]] {
            ring.settle();
            assert_eq!(ring.actions, [], "the relays get time to bring what was missed");
            ring.wait(20);
            (0..2).for_each(|_| drop(ring.step(own)));
            assert_eq!(ring.actions, expected);
            ring.wait(PATIENCE);
            ring.restart(own);
        }
    });
}

#[test]
fn an_invalid_move_is_disputed_at_once() {
    at_each_table(|ring, gang, own| {
        let cheater = gang.among(gang.seats)[0];
        ring.air.send(&gang.card(cheater, &[1, 2]));
        ring.settle();
        assert_eq!(ring.actions, [Action::Dispute]);
        assert_eq!(
            ring.drivers[&own].hindrance(),
            Some(Hindrance::Fault(Fault::InvalidMove(cheater)))
        );
        assert_wins(ring, own);
    });
}

#[test]
fn a_state_held_back_and_shown_at_the_last_moment_leaves_the_seat_able_to_play() {
    for rounds in [0, 2, ROUNDS - 1] {
        at_each_table(|ring, gang, own| {
            gang.play(ring, rounds);
            gang.move_and_withhold(ring);
            ring.pass(PATIENCE + 50);
            ring.wait(CLOCK);
            assert!(gang.show(ring, &gang.tip()));
            ring.restart(own);
            assert_wins(ring, own);
            assert_eq!(ring.on_chain().epochs[0].end, Some(rounds as u32 + 1));
        });
    }
}

#[test]
fn a_final_state_held_back_is_void_once_the_window_has_closed() {
    at_each_table(|ring, gang, own| {
        gang.play(ring, ROUNDS - 1);
        gang.move_and_withhold(ring);
        ring.pass(PATIENCE + 50);
        ring.wait(CLOCK + 1);
        assert!(gang.tip().state.owing.is_empty() && !gang.show(ring, &gang.tip()));
        assert_wins(ring, own);
    });
}

#[test]
fn nothing_is_said_during_a_dispute_or_while_the_chain_is_out_of_sight() {
    for is_down in [false, true] {
        at_each_table(|ring, gang, own| {
            gang.play(ring, 1);
            gang.move_and_withhold(ring);
            let before = heard(ring);
            assert!(gang.show(ring, &gang.states[0].clone()));
            ring.node.is_down.store(is_down, Ordering::Relaxed);
            gang.release(ring);
            gang.play(ring, 3);
            ring.pass(CLOCK / 2);
            assert_eq!(heard(ring), before);
            ring.node.is_down.store(false, Ordering::Relaxed);
            assert_wins(ring, own);
        });
    }
}

#[test]
fn resigning_rewinds_nothing_and_costs_a_flagged_seat_its_bond() {
    at_each_table(|ring, gang, own| {
        let rounds = (2..).find(|round| round % ring.invitation.terms.seats != own).unwrap();
        gang.play(ring, rounds.into());
        let flagged = gang.tip().state.flagged.iter().next().unwrap();
        assert!(Gang::resign(ring, flagged));
        assert_wins(ring, own);
        let record = ring.on_chain();
        assert_eq!(
            (record.epochs[0].end, record.resigned),
            (Some(rounds.into()), Seats::only(flagged))
        );
        assert!(record.paid(wallet(flagged).address()).is_zero());
    });
}

#[test]
fn the_others_cannot_sign_that_the_honest_seat_resigned_or_lost() {
    at_each_table(|ring, gang, own| {
        gang.play(ring, 2);
        for seat in gang.among(gang.seats) {
            ring.air.send(&gang.resignation(seat, own, gang.tip().state.flagged.has(own)));
        }
        ring.settle();
        assert!(
            ring.air.state().overheard.iter().all(|said| said.kind() != Some(Kind::Resignation))
        );
        assert!(!gang.concede(ring, own));

        let shares: Vec<u32> =
            (0..ring.invitation.terms.seats).map(|seat| (seat != own).into()).collect();
        let state = alloy::sol_types::SolValue::abi_encode(&shares).into();
        let lost = Round { owing: Seats(0), state, ..gang.tip().state };
        assert!(!gang.show(ring, &gang.signed(ring, gang.tip().epoch, lost).0));
        assert_wins(ring, own);
    });
}

#[test]
fn a_signed_resignation_pays_at_once_unless_it_would_dodge_a_flag() {
    for (forfeits, expected) in [(true, &[Action::Settle][..]), (false, &[])] {
        let mut ring = Ring::new(2, Seats::only(0), TURNS);
        let mut gang = Gang::of(&mut ring);
        gang.play(&mut ring, 1);
        ring.air.send(&gang.resignation(1, 1, forfeits));
        ring.settle();
        assert_eq!(ring.actions, expected);
        assert_eq!(ring.finish(), [2 * STAKE + 2 * BOND, 0]);
    }
}

#[test]
fn an_honest_seat_that_resigns_keeps_its_bond_with_or_without_help_and_never_plays_on() {
    for (seats, honest) in [(2, 0b11), (2, 0b01), (4, 0b1111), (4, 0b0001)] {
        let mut ring = Ring::new(seats, Seats(0b1111 >> (4 - seats)), TURNS);
        for _ in 0..2 {
            ring.honest.iter().for_each(|seat| drop(ring.step(seat)));
            ring.choosing = false;
        }
        ring.settle();
        ring.honest = Seats(honest);
        ring.drivers.get_mut(&0).unwrap().resign();
        ring.step(0);
        ring.restart(0);
        let before = heard(&ring);
        ring.choosing = true;
        ring.pass(2 * CLOCK);
        let record = ring.on_chain();
        assert_eq!((record.resigned, record.paid(record.players[0]).to()), (Seats::only(0), BOND));
        let later = ring.air.state().overheard[before..].to_vec();
        assert!(later.iter().all(|said| said.seat != 0 || said.kind() != Some(Kind::Move)));
        assert_eq!(ring.actions == [Action::Settle], honest == 0b11);
    }
}

#[test]
fn disputing_and_returning_for_ever_ends_the_game_all_the_same() {
    for (seats, own) in [(2, 0), (2, 1), (4, 0), (4, 2)] {
        let ring = &mut Ring::new(seats, Seats::only(own), 12);
        let mut gang = Gang::of(ring);
        for _ in 0..200 {
            gang.catch_up(ring);
            gang.show(ring, &gang.tip());
            gang.offer_return(ring);
            ring.pass(50);
            if !gang.reopen(ring) && !ring.on_chain().is_in_channel() {
                gang.among(gang.seats)
                    .iter()
                    .for_each(|&seat| _ = Gang::move_on_chain(ring, seat, 1));
            }
        }
        assert_eq!(assert_wins(ring, own), 0);
        let record = ring.on_chain();
        // The first channel, and the three returns that a client agrees to.
        assert_eq!((record.epochs.len(), record.slashed), (4, Seats(0)));
    }
}

#[test]
fn a_signature_from_another_epoch_match_or_chain_or_with_another_v_counts_for_nothing() {
    at_each_table(|ring, gang, own| {
        gang.move_and_withhold(ring);
        let (Signed { epoch, state, .. }, real) = (gang.tip(), ring.invitation.clone());
        let mut other_match = real.clone();
        other_match.terms.salt = B256::ZERO;
        let elsewhere = [
            Invitation { chain_id: 1, ..real.clone() },
            Invitation { arena: real.terms.rules, ..real.clone() },
            other_match,
        ];
        for seat in gang.among(gang.seats) {
            let genuine = gang.vouch(epoch, &state, seat);
            let mut bad: Vec<_> = (elsewhere.iter())
                .map(|other| SessionKey::new(&wallet(seat), other))
                .map(|key| key.sign(epoch, 0, Kind::State, seat, genuine.content.clone()))
                .collect();
            bad.extend([gang.vouch(B256::ZERO, &state, seat), genuine.clone(), genuine]);
            bad[3].epoch = epoch;
            bad[4].signature[64] -= 27;
            bad[5].signature[64] += 10;
            bad.iter().for_each(|message| ring.air.whisper(own, message));
        }
        ring.settle();
        assert!(ring.drivers[&own].record().played.is_empty());

        gang.release(ring);
        ring.settle();
        assert_eq!(ring.drivers[&own].record().played.len(), 1);
        assert_wins(ring, own);
    });
}

#[test]
fn a_state_of_an_earlier_epoch_is_void_in_the_next() {
    at_each_table(|ring, gang, own| {
        gang.play(ring, 3);
        // Only because the seat misses the window can the new epoch start below the old one's states.
        assert!(gang.show(ring, &gang.states[0].clone()));
        ring.wait(CLOCK + 1);
        gang.hurry(ring);
        gang.among(gang.seats).iter().for_each(|&seat| _ = Gang::move_on_chain(ring, seat, 1));
        ring.settle();
        gang.offer_return(ring);
        ring.settle();
        gang.reopen(ring);
        assert_eq!(ring.on_chain().epochs[1].opening.round.number, 1);
        assert!(!gang.show(ring, &gang.states[3].clone()));

        gang.catch_up(ring);
        gang.play(ring, ROUNDS - 1);
        let record = ring.on_chain();
        assert_eq!(record.ending.unwrap().winners, Seats::only(own));
        assert_eq!(ring.drivers[&own].record().played.len(), ROUNDS);
    });
}

fn honest_table(seats: u8, seed: u64, weather: Weather) -> Ring {
    let ring = Ring::with(seats, (0..seats).collect(), 20, seed, None);
    ring.air.state().weather = weather;
    ring
}

#[test]
fn a_crash_after_any_step_costs_no_transaction() {
    for seats in [2, 4, 8] {
        let mut ring = honest_table(seats, 0, Weather::default());
        for _ in 0..50 {
            for seat in 0..seats {
                ring.step(seat);
                ring.restart(seat);
                // This subscribes, and sends nothing.
                ring.drivers.get_mut(&seat).unwrap().refresh().unwrap();
            }
        }
        assert!(ring.on_chain().ending.is_some());
        ring.finish();
        assert_eq!(ring.actions, [Action::Settle]);
    }
}

#[test]
fn a_relay_that_drops_repeats_reorders_or_floods_costs_no_transaction() {
    let calm = Weather::default();
    let weathers = [
        Weather { drops: 0.3, ..calm },
        Weather { repeats: 0.7, ..calm },
        Weather { delays: 0.7, ..calm },
        Weather { floods: 5, ..calm },
        Weather { drops: 0.2, repeats: 0.3, delays: 0.5, floods: 1 },
    ];
    for (seats, (seed, weather)) in
        [2, 4].into_iter().flat_map(|n| (0..).zip(weathers).map(move |w| (n, w)))
    {
        let mut ring = honest_table(seats, seed, weather);
        while !ring.settle() {
            ring.wait(1);
        }
        ring.finish();
        assert_eq!(ring.actions, [Action::Settle], "{seats} seats in {weather:?}");
    }
}

#[test]
fn a_relay_that_dies_takes_the_match_to_the_chain_and_one_that_revives_brings_it_back() {
    for (seats, revives) in [(2, false), (2, true), (4, false), (4, true)] {
        let mut ring = honest_table(seats, 0, Weather::default());
        (0..3 * seats).for_each(|step| drop(ring.step(step % seats)));
        ring.air.state().weather.drops = 1.0;
        ring.pass(PATIENCE + 100);
        assert_eq!(ring.drivers[&0].hindrance(), Some(Hindrance::NoRelay));
        ring.air.state().weather.drops = if revives { 0.0 } else { 1.0 };
        ring.finish();
        let record = ring.on_chain();
        assert_eq!((record.slashed, record.epochs.len()), (Seats(0), 1 + usize::from(revives)));
        assert_eq!(ring.actions.len() < 12, revives, "{:?}", ring.actions);
    }
}
