//! What must hold in every mode, over many seeded games.

use std::collections::BTreeMap;

use alloy::primitives::Bytes;
use fogbound::chain;
use fogbound::game::Level;
use fogbound::world::{self, Mode, Open, Options, Traceless, Tracks, USUAL_MOVES, View, WorldBot};
use fogbound_circuits::witness;
use fogbound_circuits::world::{Biome, Content, Direction, Door, FACTS, Position, Room};
use rand::Rng;

use super::harness::{Harness, startCall, terms};
use crate::support::rng;

/// The name and value of each fact of a room that is drawn, and not fixed by the hall or the edge.
fn facts(position: Position, room: Room) -> impl Iterator<Item = (usize, u64, u8)> {
    let values = room.values();
    let is_drawn = move |&fact: &usize| {
        let across = Direction::ALL.get(fact).map_or(Some(position), |&way| position.beside(way));
        let can_differ = fact != 4 || position.is_shrine();
        can_differ && !position.is_hall() && across.is_some_and(|across| !across.is_hall())
    };
    (0..FACTS).filter(is_drawn).map(move |fact| (fact, position.fact_names()[fact], values[fact]))
}

/// For each era and name: the kind of fact, its value, and the seats that saw it.
type Sightings = BTreeMap<(u16, u64), (usize, u8, u8)>;

fn record(sightings: &mut Sightings, view: &View) {
    let Some(seen) = view.rooms.get(&view.position) else { return };
    for (fact, name, value) in facts(view.position, seen.room) {
        let known = sightings.entry((seen.era, name)).or_insert((fact, value, 0));
        assert_eq!(known.1, value, "fact {fact} of {} has two values", view.position);
        known.2 |= 1 << view.seat;
    }
}

fn explorers_agree_and_facts_have_their_odds<M: Mode>(
    games: u64,
    options: impl Fn(u64) -> Options,
) {
    let mut all = Vec::new();
    let mut lengths = Vec::new();
    for seed in 0..games {
        let mut game = Harness::<M>::start(options(seed), seed);
        let mut sightings = Sightings::new();
        game.until(|game| {
            game.living().for_each(|view| record(&mut sightings, view));
            false
        });
        let Options { players, moves, .. } = options(seed);
        for seat in 0..players {
            let owed = game.played.iter().filter(|played| played.round.owing.has(seat));
            assert!(owed.count() as u32 <= world::most_turns::<M>(players, moves));
        }
        let escaped: Vec<u32> = game.living().map(|view| view.escapes().into()).collect();
        if escaped.contains(&1) {
            assert_eq!(game.shares, Some(escaped));
            lengths.push(game.view(0).progress.moves);
        } else {
            assert_eq!(game.view(0).progress.moves, options(seed).moves);
            assert_eq!(game.shares, Some(vec![1; escaped.len()]));
        }
        all.extend(sightings.into_values());
    }
    let shared = all.iter().filter(|fact| fact.2.count_ones() > 1).count();
    lengths.sort();
    println!("{} facts, {shared} seen by several; games were won in {lengths:?} moves", all.len());
    assert!(shared as u64 > 10 * games && lengths.len() as u64 >= games / 2);

    let odds = [
        (0..4, Door::Open as u8, 1. / 2.),
        (0..4, Door::Locked as u8, 1. / 4.),
        (4..5, Content::Key as u8, 1. / 2.),
        (4..5, Content::Exit as u8, 1. / 8.),
    ];
    for (kinds, value, odds) in
        odds.into_iter().chain(Biome::ALL.map(|biome| (5..6, biome as u8, 1. / 3.)))
    {
        let drawn: Vec<_> = all.iter().filter(|fact| kinds.contains(&fact.0)).collect();
        let count = drawn.len() as f64;
        let hits = drawn.iter().filter(|fact| fact.1 == value).count();
        let deviations = (hits as f64 - count * odds) / (count * odds * (1. - odds)).sqrt();
        println!("facts {kinds:?} are {value} in {hits} of {count}");
        assert!(count > 40. && deviations.abs() < 3.5, "{hits} of {count}, for odds of {odds}");
    }
}

fn shifting(seed: u64) -> Options {
    Options { shift: (seed % 4 == 3).then_some(15), ..terms(2 + (seed % 3) as u8, 160) }
}

#[test]
fn traceless_worlds_are_consistent_and_have_the_stated_odds() {
    explorers_agree_and_facts_have_their_odds::<Traceless>(8, shifting);
}

#[test]
fn open_worlds_are_consistent_and_have_the_stated_odds() {
    explorers_agree_and_facts_have_their_odds::<Open>(40, |seed| terms(2 + (seed % 3) as u8, 160));
}

#[test]
#[ignore = "long"]
fn hundreds_of_worlds_are_consistent_and_have_the_stated_odds() {
    explorers_agree_and_facts_have_their_odds::<Traceless>(60, |seed| {
        terms(2 + (seed % 3) as u8, 160)
    });
    explorers_agree_and_facts_have_their_odds::<Open>(300, |seed| terms(2 + (seed % 3) as u8, 160));
}

/// Plays races on the real Rules, in which the hard bot takes each seat in turn against one of `level`.
/// It gives the median length, how many were won, and how many the hard bot won alone.
fn races_against<M: Mode>(level: Level, races: u64) -> (u16, u64, u64) {
    let (mut lengths, mut won, mut wins) = (Vec::new(), 0, 0);
    for seed in 0..races {
        let mut game = Harness::<M>::start(terms(2, USUAL_MOVES), seed);
        let rival = seed as u8 % 2;
        game.bots[usize::from(rival)] = WorldBot::with_level(rng(seed), level);
        game.until(|_| false);
        let escaped = game.view(0).progress.escaped;
        lengths.push(game.view(0).progress.moves);
        won += u64::from(!escaped.is_empty());
        wins += u64::from(!escaped.is_empty() && !escaped.has(rival));
    }
    lengths.sort();
    let median = lengths[lengths.len() / 2];
    println!(
        "{} against {level:?}: median {median}, {won} of {races} won, {wins} by hard",
        M::NAME
    );
    (median, won, wins)
}

/// The margins allow for so few races. The games crate measures a thousand of each kind in a model.
fn real_races_reward_planning<M: Mode>(races: u64) {
    let (median, won, _) = races_against::<M>(Level::Hard, races);
    assert!(median >= 45 && 10 * won >= 9 * races);
    let (.., wins) = races_against::<M>(Level::Easy, races);
    assert!(10 * wins >= 6 * races);
}

#[test]
#[ignore = "long"]
fn real_races_are_long_and_won_and_reward_planning() {
    real_races_reward_planning::<Open>(100);
    real_races_reward_planning::<Traceless>(30);
    real_races_reward_planning::<Tracks>(30);
}

/// Fails unless the living agree on every fact that they have seen.
fn assert_agreement<M: Mode>(game: &Harness<M>) {
    let mut values = BTreeMap::new();
    for view in game.living() {
        for (&position, seen) in &view.rooms {
            for (_, name, value) in facts(position, seen.room) {
                assert_eq!(*values.entry((seen.era, name)).or_insert(value), value);
            }
        }
    }
}

/// Plays to the end. For some rounds, every statement must have a witness.
fn survivors_finish<M: Mode>(game: &mut Harness<M>, checked_rounds: u32) {
    let until = game.round.number + checked_rounds;
    while game.shares.is_none() {
        game.play(|game, seat| {
            let draft = game.bot_draft(seat);
            for (_, statement) in draft.statements.iter().filter(|_| game.round.number < until) {
                witness(&**statement).unwrap();
            }
            draft
        });
        assert_agreement(game);
    }
    let shares = game.shares.as_ref().unwrap();
    assert!((0..).zip(shares).all(|(seat, &share)| share == 0 || game.round.live.has(seat)));
    assert!(shares.contains(&1));
}

fn any_seat_can_die_in_any_round<M: Mode>(moves: u16, checked_rounds: u32) {
    let mut whole = Harness::<M>::start(terms(3, moves), 1);
    whole.until(|_| false);
    for (round, seat) in
        (0..whole.round.number).flat_map(|round| (0..3).map(move |seat| (round, seat)))
    {
        let mut game = Harness::<M>::start(terms(3, moves), 1);
        assert!(game.until(|game| game.round.number == round));
        game.kill(seat);
        survivors_finish(&mut game, checked_rounds);
        assert_eq!(game.living().next().unwrap().progress.moves, moves, "{round} {seat}");
    }
}

#[test]
fn the_others_finish_whoever_dies_and_whenever() {
    any_seat_can_die_in_any_round::<Traceless>(2, 3);
    any_seat_can_die_in_any_round::<Open>(3, 4);
    any_seat_can_die_in_any_round::<Tracks>(1, 0);
}

fn two_can_die_at_random<M: Mode>(games: u64, moves: u16, rounds: u32) {
    for seed in 0..games {
        let mut game = Harness::<M>::start(terms(4, moves), seed);
        for _ in 0..2 {
            let gap = if game.rng.gen_bool(0.3) { 0 } else { game.rng.gen_range(0..rounds) };
            let round = game.round.number + gap;
            let victim = game.rng.gen_range(0..game.round.live.iter().count());
            if game.until(|game| game.round.number == round) {
                game.kill(game.round.live.iter().nth(victim).unwrap());
            }
        }
        survivors_finish(&mut game, 2);
    }
}

#[test]
fn the_living_agree_after_two_deaths() {
    // The second dies while all are asking again because of the first.
    let mut game = Harness::<Traceless>::start(terms(4, 2), 0);
    game.until(|game| game.round.number == 3);
    [1, 3].into_iter().for_each(|seat| game.kill(seat));
    survivors_finish(&mut game, 3);

    two_can_die_at_random::<Traceless>(5, 10, 9);
    two_can_die_at_random::<Open>(25, 30, 80);
}

fn only_sound_terms_start<M: Mode>(tail: &[u8]) {
    let game = Harness::<M>::start(terms(2, 1), 0);
    let starts = |limit: &[u8], seats| {
        let config = Bytes::from([limit, tail].concat());
        chain::read(
            &game.chain,
            game.rules,
            &startCall { context: Default::default(), config, seats },
        )
        .is_ok()
    };
    assert!((0..9).all(|seats| starts(&[0, 1], seats) == (2..=4).contains(&seats)));
    assert_eq!(
        [0u16, 1, 1000, 1001].map(|limit| starts(&limit.to_be_bytes(), 2)),
        [false, true, true, false]
    );
    assert!(!starts(&[1], 2) && !starts(&[0, 1, 0], 2));
}

#[test]
fn the_rules_refuse_other_terms() {
    only_sound_terms_start::<Traceless>(&[0, 9]);
    only_sound_terms_start::<Open>(&[]);
    only_sound_terms_start::<Tracks>(&[]);
}
