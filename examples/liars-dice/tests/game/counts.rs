//! The game's own circuit and Rules, against false bids and false counts.

use alloy::primitives::{B256, Bytes};
use fogbound::arena::{IRules, Played, Recorded};
use fogbound::game::{Playable, Tools, drawn_in};
use fogbound_circuits::draw::{DrawKey, Roll, Seed};
use fogbound_circuits::{Fr, trace, witness};
use liars_dice::Liars;
use liars_dice::circuit::{COUNT, Count, DICE};

use crate::table::{KEYS, Table, ask, error, rng};

/// Plays a round of shares, and gives its seed.
fn draw(table: &mut Table) -> Seed {
    let moves = table.honest_moves(None);
    let seed = table.draws().outcome((0..).zip(moves.iter().map(|made| &made.data[..])));
    table.play_moves(&moves);
    seed.unwrap()
}

/// A move with a true proof of this statement, which may be the wrong one.
fn proving(statement: Count) -> Vec<u8> {
    let witness = witness(&statement).unwrap();
    let count = (0..=5u8).find(|&count| Fr::from(count) == witness[5]).unwrap();
    let proof = Tools::new(&KEYS, &mut rng(0)).prove(&COUNT, &witness).unwrap();
    [&[count], proof.as_flattened()].concat()
}

#[test]
fn the_circuit_is_pinned() {
    let circuit = (COUNT.r1cs)().unwrap();
    let digest = alloy::hex::encode(&circuit.digest()[..8]);
    assert_eq!(
        format!("{} {} {digest}", circuit.constraints(), circuit.inputs),
        "1054 5 b160d2e5082e6e4f"
    );
}

#[test]
fn the_circuit_counts_the_dice_that_are_held() {
    for seed in 0..120u8 {
        let roll = Roll { key: 7.into(), seed: seed.into() };
        let (held, face) = (usize::from(seed % 5 + 1), seed % 6 + 1);
        let count = DICE.faces(&roll)[..held].iter().filter(|&&die| die + 1 == face).count();
        assert_eq!(witness(&Count { roll, held, face }).unwrap()[5], Fr::from(count as u64));
    }
}

#[test]
fn a_prover_can_neither_hide_a_die_nor_invent_one() {
    let roll = Roll::default();
    let statement = Count { roll, held: 3, face: DICE.faces(&roll)[0] + 1 };
    for rule in [
        "the dice held are those in play",
        "a die shows the called face or not",
        "only a die that is held counts",
    ] {
        for forced in [0, 1] {
            let force = &mut |_, name, value| if name == rule { forced.into() } else { value };
            assert_eq!(trace(&statement, force).broken.unwrap().0, rule);
        }
    }
}

#[test]
fn the_rules_refuse_a_false_count_and_a_true_one_of_anything_else() {
    let mut table = Table::new(2, 0).after(1);
    let earlier = draw(&mut table);
    for choice in [Some((10, 6)), None, None] {
        table.play(choice);
    }
    let seat = table.view(0).events.last().unwrap().0;
    let seed = draw(&mut table);
    table.play(Some((1, 3)));
    table.play(None);

    let key = table.key(seat);
    let roll = key.roll(&seed, seat);
    let truth = proving(Count { roll, held: 4, face: 3 });
    assert_eq!(table.check(seat, &truth), Ok(()));
    assert_eq!(table.check(seat, &[&truth[..], &[0]].concat()), error("IllegalMove"));
    assert_eq!(table.check(1 - seat, &truth), error("InvalidProof"));
    let other_key = DrawKey::random(&mut rng(1)).roll(&seed, seat);
    let other_rolls = [other_key, key.roll(&earlier, seat), key.roll(&seed, 1 - seat)];
    let mut cheats = other_rolls.map(|roll| proving(Count { roll, held: 4, face: 3 })).to_vec();
    cheats.push(proving(Count { roll, held: 5, face: 3 }));
    cheats.push(proving(Count { roll, held: 4, face: 4 }));
    cheats.push([&[truth[0] + 1], &truth[1..]].concat());
    for cheat in cheats {
        assert_eq!(table.check(seat, &cheat), error("InvalidProof"));
    }
}

#[test]
fn a_bid_that_is_just_met_costs_the_caller_and_one_more_costs_the_bidder() {
    for excess in [0, 1] {
        let mut table = Table::new(2, 0).after(2);
        let bidder = usize::from(table.round.owing.first().unwrap());
        let face = table.view(0).dice[0];
        let found = table.view(0).own(face) + table.view(1).own(face);
        table.play(Some((found + excess, face)));
        let mut table = table.after(3);
        assert_eq!(table.view(0).held[bidder], 5 - excess);
        // The Rules take these proofs only if they have charged the same seat.
        table.play(Some((1, 1)));
        table.after(2);
    }
}

#[test]
fn a_bid_must_rise_and_any_bid_can_be_called() {
    let mut table = Table::new(2, 0).after(2);
    let first = table.round.owing.first().unwrap();
    for cheat in [&[0][..], &[], &[1, 1]] {
        assert_eq!(table.check(first, cheat), error("IllegalMove"));
    }
    table.play(Some((2, 3)));
    for cheat in [8, 9] {
        assert_eq!(table.check(1 - first, &[cheat]), error("IllegalMove"));
    }
    table.play(Some((43, 3)));
    assert_eq!(table.view(first).raises().count(), 0);
    assert_eq!(table.after(2).view(0).held[usize::from(first)], 5);
}

#[test]
fn the_rules_refuse_other_terms() {
    for (seats, config) in [(1, &[][..]), (9, &[]), (2, &[0])] {
        let config = Bytes::copy_from_slice(config);
        let start = IRules::startCall { context: B256::ZERO, config, seats };
        assert_eq!(ask(start).map(drop), error("BadTerms"));
    }
}

#[test]
fn a_round_with_a_share_missing_draws_nothing_and_junk_is_an_error() {
    let mut table = Table::new(2, 0).after(1);
    let moves = vec![Recorded { seat: 0, data: table.honest(0, None).data }];
    let mut played = Played { round: table.round.clone(), moves, ..Played::default() };
    assert_eq!(drawn_in(&played).unwrap(), None);

    played.moves.push(Recorded { seat: 1, data: Bytes::new() });
    played.round.state = vec![0xff; 200].into();
    let error = Liars::commentary(&[played], None, &["A".into(), "B".into()]).unwrap_err();
    assert_eq!(error.to_string(), "the Rules' state does not begin with a Draws.State");
}
