//! `Draws.sol` and the `Drawer`, against seats that want to choose what is drawn.

use std::collections::BTreeSet;

use alloy::primitives::{B256, U256};
use alloy::sol_types::SolValue;
use ark_bn254::{Fq, Fr};
use ark_ff::PrimeField;
use fogbound::arena::Seats;
use fogbound::game::{Bot, Move, Playable};
use fogbound_circuits::draw::{DrawKey, Stage};
use liars_dice::Liars;

use crate::table::{Table, error, rng};

const Q: U256 = U256::from_limbs(Fq::MODULUS.0);
const R: U256 = U256::from_limbs(Fr::MODULUS.0);

/// A move with one of its words changed.
fn changed(data: &[u8], at: usize, change: impl Fn(U256) -> U256) -> Vec<u8> {
    let mut data = data.to_vec();
    let word = &mut data[32 * at..][..32];
    word.copy_from_slice(&change(U256::from_be_slice(word)).to_be_bytes::<32>());
    data
}

fn committing_to(key: DrawKey) -> Move {
    Move { data: key.commitment().into(), secret: key.to_bytes() }
}

/// The Rules check every share and count that Rust makes, so this also compares the circuit with both.
#[test]
fn rust_solidity_and_the_circuit_agree_through_whole_matches() {
    for seats in 2..=8 {
        let mut table = Table::new(seats, seats.into());
        let mut bot = <Liars as Playable>::Bot::new(rng(seats.into()));
        let mut draws = 0;
        while let Some(mover) = table.round.owing.first() {
            let live = table.round.live;
            assert_eq!(table.round.flagged, if live.count() > 2 { live } else { Seats(0) });
            assert_eq!(table.view(mover).is_bidding, table.round.owing.count() == 1);
            let stage = table.draws().stage;
            let view = table.view(mover);
            table.play(view.is_bidding.then(|| bot.choose(view)).flatten());
            if stage == Stage::Drawing {
                draws += 1;
                let drawn = table.view(mover).events.last().unwrap().0;
                assert_eq!(table.round.owing, Seats::only(drawn));
            }
        }
        let shares = Vec::<u32>::abi_decode(&table.round.state).unwrap();
        let held = table.view(0).held.iter().map(|&held| u32::from(held));
        assert_eq!(shares, held.collect::<Vec<_>>());
        assert_eq!(table.round.live.iter().filter(|&it| shares[usize::from(it)] == 0).count(), 1);
        assert!(draws >= 5);
    }
}

#[test]
fn the_last_to_open_has_one_valid_move_in_one_form() {
    let mut table = Table::new(3, 0).after(1);
    let moves = table.honest_moves(None);
    let share = &moves[2].data[..];
    assert_eq!(table.check(2, share), Ok(()));

    let other_key = DrawKey::random(&mut rng(1)).share(&table.draws(), 2);
    let mut cheats = vec![
        changed(share, 1, |y| Q - y),
        changed(&changed(share, 0, |_| U256::ZERO), 1, |_| U256::ZERO),
        [&other_key[..64], &share[64..]].concat(),
        other_key,
        [&moves[0].data[..64], &share[64..]].concat(),
        [share, &[0]].concat(),
        share[..191].to_vec(),
        vec![0; 192],
        Vec::new(),
    ];
    for at in 0..6 {
        cheats.push(changed(share, at, |coordinate| coordinate + Q));
        cheats.push(changed(share, at, |coordinate| coordinate + U256::ONE));
    }
    for cheat in cheats {
        assert_eq!(table.check(2, &cheat), error("InvalidShare"));
    }
}

#[test]
fn a_share_serves_only_its_own_seat_draw_and_match() {
    let mut table = Table::new(2, 0).after(1);
    let first = table.honest(0, None).data;
    let elsewhere = Table::in_match(B256::repeat_byte(8), 2, 0).after(1).honest(0, None).data;
    assert_eq!(first[64..], elsewhere[64..], "the key is the same");
    assert_eq!(table.check(0, &elsewhere), error("InvalidShare"));
    assert_eq!(table.check(0, &table.key(0).share(&table.draws(), 1)), error("InvalidShare"));
    assert_eq!(table.check(1, &first), error("InvalidShare"));

    for choice in [None, Some((1, 1)), None, None] {
        table.play(choice);
    }
    assert_eq!(table.draws().stage, Stage::Drawing);
    assert_eq!(table.check(0, &first), error("InvalidShare"));
}

#[test]
fn a_copied_commitment_cannot_be_opened_and_stops_no_honest_seat() {
    let mut table = Table::new(2, 0);
    let honest = table.honest(0, None);
    let copy = Move { data: honest.data.clone(), ..table.honest(1, None) };
    table.play_moves(&[honest, copy]);

    let [share, own] = [0, 1].map(|seat| table.honest(seat, None).data);
    assert_eq!(table.check(0, &share), Ok(()));
    assert_eq!(table.check(1, &share), error("InvalidShare"));
    assert_eq!(table.check(1, &own), error("InvalidShare"));
}

#[test]
fn allies_with_one_key_roll_different_dice() {
    let mut table = Table::new(3, 0);
    let mut moves = table.honest_moves(None);
    moves[2] = moves[1].clone();
    table.play_moves(&moves);
    table.play(None);
    assert_ne!(table.view(1).dice, table.view(2).dice);
}

#[test]
fn a_commitment_has_one_length_and_no_alias() {
    let mut table = Table::new(2, 0);
    let commitment = &table.honest(0, None).data[..];
    for cheat in [
        changed(commitment, 1, |hash| hash + R),
        changed(commitment, 1, |_| R),
        [commitment, &[0]].concat(),
        commitment[..63].to_vec(),
    ] {
        assert_eq!(table.check(0, &cheat), error("MalformedCommitment"));
    }
}

/// The key at infinity is the one whose shares everybody knows.
#[test]
fn a_degenerate_key_has_one_share_and_leaves_the_honest_seat_able_to_prove() {
    let mut table = Table::new(2, 0);
    let mut moves = table.honest_moves(None);
    moves[1].data = [alloy::primitives::keccak256([0; 128]), B256::ZERO].concat().into();
    table.play_moves(&moves);

    let mut moves = table.honest_moves(None);
    let any_point = [&moves[0].data[..64], &[0; 128]].concat();
    assert_eq!(table.check(1, &any_point), error("InvalidShare"));
    moves[1].data = vec![0; 192].into();
    table.play_moves(&moves);
    table.play(Some((1, 1)));
    table.play(None);

    let [honest, cheat] = [0, 1].map(|seat| table.honest(seat, None).data);
    assert_eq!(table.check(0, &honest), Ok(()));
    assert_eq!(table.check(1, &cheat), error("InvalidProof"));
}

/// Seat 0 has opened, and a reorg then lets its two opponents commit again. They try keys until the share
/// that they have seen would give them the first bid.
#[test]
fn committing_again_after_a_roll_back_is_a_blind_roll() {
    const TRIES: usize = 90;
    let seen = Table::new(3, 0).after(1).honest(0, None).data;
    let rng = &mut rng(1);
    let mut first_bids = [0; 3];
    while first_bids.iter().sum::<usize>() < TRIES {
        let mut table = Table::new(3, 0);
        let [one, two] = [(); 2].map(|()| committing_to(DrawKey::random(rng)));
        let journaled = table.honest(0, None);
        table.play_moves(&[journaled, one, two]);

        let moves = table.honest_moves(None);
        let guess = [(0, &seen[..]), (1, &moves[1].data[..]), (2, &moves[2].data[..])];
        if table.draws().outcome(guess).unwrap().public_seat(0) != 0 {
            assert_eq!(moves[0].data[64..], seen[64..], "the honest key is the same");
            assert_eq!(table.check(0, &seen), error("InvalidShare"));
            table.play_moves(&moves);
            first_bids[usize::from(table.round.owing.first().unwrap())] += 1;
        }
    }
    assert!(first_bids.iter().all(|count| (18..=42).contains(count)), "{first_bids:?}");
}

#[test]
fn the_last_to_commit_cannot_fix_its_own_dice() {
    let key = DrawKey::random(&mut rng(0));
    let dice_against = |honest_seed| {
        let mut table = Table::new(2, honest_seed);
        let honest = table.honest(0, None);
        table.play_moves(&[honest, committing_to(key)]);
        table.after(1).view(1).dice.clone()
    };
    assert_eq!((1..=10).map(dice_against).collect::<BTreeSet<_>>().len(), 10);
}

#[test]
fn withholding_a_share_buys_the_allies_no_new_roll() {
    let mut table = Table::new(3, 0).after(1);
    let seen = table.honest_moves(None);
    table.drop_seats(Seats::only(2), &seen[..2]);
    assert_eq!(table.round.owing, Seats(0));
    assert_eq!(Vec::<u32>::abi_decode(&table.round.state).unwrap(), [5, 5, 0]);
    assert_eq!(table.view(0).held, [5, 5, 0]);
}

#[test]
fn resigning_before_the_last_die_is_lost_pays_as_losing_it_does() {
    let [lost, resigned] = [false, true].map(|resigns| {
        let mut table = Table::new(3, 0).after(1);
        for dice_left in (1..=5).rev() {
            table.play(None);
            bid_too_much(&mut table, 2);
            table.play(None);
            if resigns && dice_left == 1 {
                table.drop_seats(Seats::only(2), &[]);
            } else {
                table.play(None);
            }
        }
        (table.round.owing, Vec::<u32>::abi_decode(&table.round.state).unwrap())
    });
    assert_eq!(lost, (Seats(0), vec![5, 5, 0]));
    assert_eq!(resigned, lost);
}

/// Has the seats bid more dice than are in play, until `loser` has done so.
fn bid_too_much(table: &mut Table, loser: u8) {
    let too_many = table.view(0).held.iter().sum::<u8>() + 1;
    for face in 1.. {
        let is_last = table.round.owing == Seats::only(loser);
        table.play(Some((too_many, face)));
        if is_last {
            break;
        }
    }
}

/// Every possible bid is made, and the seat with the most dice loses each hand.
#[test]
fn the_slowest_match_has_no_more_rounds_than_the_game_names() {
    let mut table = Table::new(3, 0).after(1);
    while !table.round.owing.is_empty() {
        table.play(None);
        let mut last_bidder = Seats(0);
        for bid in table.view(0).raises().collect::<Vec<_>>() {
            last_bidder = table.round.owing;
            table.play(Some(bid));
        }
        let richest = (0..3).max_by_key(|&seat| table.view(0).held[usize::from(seat)]).unwrap();
        if last_bidder != Seats::only(richest) {
            bid_too_much(&mut table, richest);
        }
        table = table.after(2);
    }
    let most = Liars::most_turns(3, &[]).unwrap();
    assert!((most - most / 20..=most).contains(&table.round.number), "{}", table.round.number);
}

#[test]
fn a_drop_among_the_commitments_has_the_survivors_commit_again() {
    let mut table = Table::new(3, 0);
    let discarded = table.honest_moves(None);
    table.start_again_with_two(&discarded[..1]);
    assert_eq!(table.draws().stage, Stage::Committing);
    let table = table.after(2);
    assert_ne!(table.key(0).to_bytes(), discarded[0].secret);
    assert!(table.view(0).is_bidding);
}
