//! What somebody learns who reads every transaction, receipt and event.

use std::collections::HashSet;

use alloy::primitives::{Bytes, U64};
use ark_ff::{BigInteger, PrimeField};
use fogbound::battleship::TurnMove;
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::{Answer, MatchKey};
use serde_json::Value;

use crate::support::{Anvil, BattleshipMatch};

/// All that shows of a transaction besides the values of its random-looking words.
#[derive(Debug, PartialEq)]
struct Shape {
    calldata: usize,
    /// Gas without the price of calldata, which counts the zero bytes of random words.
    execution: u64,
    events: Vec<(Value, usize)>,
}

fn shape((transaction, receipt): (Value, Value)) -> Shape {
    let bytes = |value: &Value| serde_json::from_value::<Bytes>(value.clone()).unwrap();
    let input = bytes(&transaction["input"]);
    let price: u64 = input.iter().map(|&byte| if byte == 0 { 4 } else { 16 }).sum();
    let gas: u64 = serde_json::from_value::<U64>(receipt["gasUsed"].clone()).unwrap().to();
    let events = receipt["logs"].as_array().unwrap().iter();
    let events = events.map(|log| (log["topics"][0].clone(), bytes(&log["data"]).len())).collect();
    Shape { calldata: input.len(), execution: gas - price, events }
}

/// Has both seats fire these shots. It gives what the chain shows, the turns, and the match key.
fn play(shots: &str) -> (Vec<Shape>, Vec<TurnMove>, MatchKey) {
    let anvil = Anvil::start();
    let mut game = BattleshipMatch::start(anvil.chain.clone()).set_up();
    for shot in shots.split(' ') {
        game.fire(0, shot);
        game.fire(1, shot);
    }
    let rounds = &game.record(0).played[2..];
    let turns =
        rounds.iter().map(|round| TurnMove::decode(&round.moves[0].data).unwrap()).collect();
    let key = game.drivers[0].player().unwrap().match_key().unwrap();
    (anvil.history().into_iter().skip(4).map(shape).collect(), turns, key)
}

#[test]
fn a_game_of_misses_looks_like_a_game_of_hits_and_sinkings() {
    let (misses, missed, _) = play("J10 J9 J8 J7 J6 J5 J4 J3");
    let (hits, hit, key) = play("A5 B5 A4 B4 C4 A3 B3 C3");
    assert_eq!(misses, hits);

    // The key opens what the chain does not show.
    let answers: Vec<_> =
        hit.iter().map(|turn| key.open(turn.public.sealed()).unwrap().answer).collect();
    assert!(answers.contains(&Answer::Hit) && answers.contains(&Answer::Sunk(3)));
    assert!(missed.iter().all(|turn| key.open(turn.public.sealed()).is_none()));

    // Equal fleets, equal shots and unchanged boards: yet no two words are equal or even near,
    // as they would be if a salt counted up or a pad were used twice.
    let words =
        missed.iter().chain(&hit).flat_map(|turn| [turn.public.commitment, turn.public.ciphertext]);
    let high_halves: HashSet<_> =
        words.map(|word: Fr| word.into_bigint().to_bytes_be()[..16].to_vec()).collect();
    assert_eq!(high_halves.len(), 2 * 32);
}
