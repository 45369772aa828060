//! Explorers with footprints, against a model that knows every memory.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fogbound::world::map::{FOOTPRINTS, Map, middle};
use fogbound::world::tracks::Phase;
use fogbound::world::{EventKind, Traces};
use fogbound_circuits::world::tracks::MEMORY;
use fogbound_circuits::world::{Direction, FACTS, Position, Step};
use rand::Rng;
use rand::seq::SliceRandom;

use super::harness::{Game, bring, state, unproved_answers};
use crate::world::harness::terms;

/// Each explorer's memory as names and values, newest first, and where it last arrived.
#[derive(Default)]
struct Model {
    memories: [VecDeque<(u64, u8)>; 4],
    positions: [Option<Position>; 4],
    tally: Tally,
}

#[derive(Debug, Default)]
struct Tally {
    arrivals: usize,
    told: usize,
    footprints: usize,
    sightings: usize,
    /// Facts that had been seen, were forgotten by all, and came out otherwise.
    changed: usize,
    ever_seen: BTreeMap<u64, u8>,
}

impl Model {
    fn recall(&self, seat: u8, name: u64) -> Option<u8> {
        self.memories[usize::from(seat)].iter().find(|fact| fact.0 == name).map(|fact| fact.1)
    }

    /// Checks what `mover` has just learned from these answerers, and then learns it too.
    fn arrive(&mut self, game: &Game, mover: u8, answerers: &[u8]) {
        let view = game.view(mover);
        let hidden = game.players[usize::from(mover)].secrets().hidden();
        let names = view.position.fact_names();
        let values = hidden.room.values();
        let holders = |name| {
            answerers.iter().filter(|&&seat| self.recall(seat, name).is_some()).count() as u8
        };
        let is_here = |&&seat: &&u8| self.positions[usize::from(seat)] == Some(view.position);
        let nearby = names.map(|name| {
            let knows = |seat: u8, name| self.recall(seat, name).is_some();
            answerers.iter().filter(|&&seat| knows(seat, name) && !knows(seat, names[4])).count()
                as u8
        });
        let traces = Traces {
            nearby,
            remembered_by: names.map(holders),
            present: answerers.iter().filter(is_here).count() as u8,
        };
        assert_eq!(view.traces[&view.position], traces);
        assert_eq!(view.here, Some(hidden.room.at(view.position)));

        for (name, value) in names.into_iter().zip(values) {
            let held: Vec<u8> = answerers
                .iter()
                .chain([&mover])
                .filter_map(|&seat| self.recall(seat, name))
                .collect();
            assert!(
                held.iter().all(|&known| known == value),
                "{held:?} are remembered, and {value} was taken"
            );
            self.tally.told += usize::from(!held.is_empty() && self.recall(mover, name).is_none());
            let earlier = self.tally.ever_seen.insert(name, value);
            self.tally.changed += usize::from(earlier.is_some_and(|earlier| earlier != value));
        }
        let memory = &mut self.memories[usize::from(mover)];
        memory.retain(|fact| !names.contains(&fact.0));
        (0..FACTS).rev().for_each(|fact| memory.push_front((names[fact], values[fact])));
        memory.truncate(MEMORY);
        assert!(
            memory.iter().map(|fact| fact.1).eq(hidden
                .memory
                .facts()
                .iter()
                .map(|fact| fact.value))
        );
        self.positions[usize::from(mover)] = Some(view.position);

        // The map is certain only of what the memory holds.
        for (&position, seen) in view.rooms.iter().filter(|(position, _)| !position.is_hall()) {
            let held = position.fact_names().map(|name| self.recall(mover, name));
            assert!(view.certain(position).is_none() || held[5] == Some(seen.room.biome as u8));
            assert!(
                view.certain(position).is_none()
                    || !position.is_shrine()
                    || held[4] == Some(seen.room.content as u8)
            );
            assert!(view.certain(position).is_none() || !held.contains(&None));
        }
        self.tally.arrivals += 1;
        self.tally.footprints += usize::from(traces.footprints() > 0 && !view.position.is_hall());
        self.tally.sightings += usize::from(traces.present > 0);
    }

    fn assert_agreement(&self, living: impl Iterator<Item = u8>) {
        let facts: BTreeSet<_> =
            living.flat_map(|seat| &self.memories[usize::from(seat)]).collect();
        let names: BTreeSet<_> = facts.iter().map(|fact| fact.0).collect();
        assert_eq!(facts.len(), names.len(), "two living memories disagree");
    }
}

/// Lets bots play, with answers sometimes anonymous and sometimes by name, and now and then a death. It
/// gives the number of moves, if somebody escaped.
fn play(seed: u64, moves: u16, tally: &mut Tally) -> Option<u16> {
    let mut game = Game::start(terms(2 + (seed % 3) as u8, moves), seed);
    let mut model = Model { tally: std::mem::take(tally), ..Model::default() };
    let mut answerers = Vec::new();
    model.tally.ever_seen.clear();
    while game.shares.is_none() {
        let before = state(&game);
        let living = Vec::from_iter(game.round.live.iter());
        if living.len() > 2 && game.rng.gen_bool(0.004) {
            let victim = *living.choose(&mut game.rng).unwrap();
            game.kill(victim);
            continue;
        }
        if matches!(before.phase, Phase::Gather | Phase::Answer) {
            answerers = before.others().iter().collect();
        }
        if before.phase == Phase::Gather && game.rng.gen_bool(0.7) {
            let mut answers = unproved_answers(&mut game);
            answers.shuffle(&mut game.rng);
            bring(&mut game, &answers);
        } else if before.phase == Phase::Step && game.rng.gen_bool(0.01) {
            game.play(|game, seat| game.draft(seat, Step::Hall));
        } else {
            game.play(Game::bot_draft);
        }
        if before.phase == Phase::Arrive {
            model.arrive(&game, before.mover, &answerers);
            model.assert_agreement(living.into_iter());
        }
    }
    let shares = game.shares.as_ref().unwrap();
    let is_won = game.living().any(|view| view.escapes());
    assert!(
        game.living()
            .all(|view| (shares[usize::from(view.seat)] == 1) == (!is_won || view.escapes()))
    );
    *tally = model.tally;
    is_won.then(|| game.living().next().unwrap().progress.moves)
}

fn simulate(games: u64, moves: u16) -> Vec<u16> {
    let mut tally = Tally::default();
    let mut lengths = Vec::new();
    for seed in 0..games {
        lengths.extend(play(seed, moves, &mut tally));
    }
    lengths.sort();
    tally.ever_seen.clear();
    println!("{} of {games} games were won, in {lengths:?} moves: {tally:?}", lengths.len());
    assert!(tally.told > 0 && tally.footprints > 0 && tally.sightings > 0 && tally.changed > 0);
    lengths
}

#[test]
fn a_mover_gets_exactly_what_a_model_with_full_knowledge_gives() {
    assert!(!simulate(6, 70).is_empty());
}

#[test]
#[ignore = "long"]
fn thirty_whole_games_match_the_model_and_nearly_all_are_won() {
    assert!(simulate(30, 160).len() >= 27);
}

/// An onlooker has the words of an answer. Each should be a fresh, uniform value.
#[test]
fn answers_look_alike_whether_they_match_or_not_and_however_full_the_memory_is() {
    let mut game = Game::start(terms(3, 160), 1);
    let mut words = BTreeSet::new();
    let mut kinds = BTreeMap::<_, Vec<f64>>::new();
    while game.until(|game| state(game).phase == Phase::Gather) && state(&game).race.moves < 25 {
        let before = state(&game);
        let answers = unproved_answers(&mut game);
        let room = game.view(before.mover).position.fact_names();
        for (seat, answer) in before.others().iter().zip(&answers) {
            assert_eq!(answer.len(), fogbound::world::tracks::ANSWER_BYTES);
            let own = answer.as_chunks::<32>().0[..3 + 64].to_vec();
            assert!(own.iter().all(|&word| words.insert(word)), "a value repeats");
            assert!(own[3..].is_sorted());
            let held = game.players[usize::from(seat)].secrets().hidden().memory.facts().len();
            let view = game.view(seat);
            let mut known =
                view.rooms.keys().filter(|&&at| !at.is_hall() && view.certain(at).is_some());
            let matches = known.any(|at| at.fact_names().iter().any(|name| room.contains(name)));
            // Tags that differed by a value alone would be neighbours.
            assert!(own[3..].windows(2).all(|pair| pair[0][..16] != pair[1][..16]));
            let samples = own[3..]
                .iter()
                .flat_map(|tag| [f64::from(tag[31] % 4) / 3., f64::from(tag[0]) / 47.4]);
            kinds.entry((held * 2 / MEMORY, matches)).or_default().extend(samples);
        }
        bring(&mut game, &answers);
    }
    assert!(kinds.len() >= 5, "{:?}", kinds.keys());
    for (kind, samples) in kinds {
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        assert!((mean - 0.5).abs() < 1.4 / (samples.len() as f64).sqrt(), "{kind:?}: {mean}");
    }
}

#[test]
fn neither_the_order_of_a_batch_nor_going_by_name_gives_another_draw() {
    let random = |answer: fn(&mut Game)| {
        let mut game = Game::start(terms(4, 9), 0);
        game.until(|game| state(game).phase == Phase::Gather);
        answer(&mut game);
        game.until(|game| state(game).phase == Phase::Arrive);
        state(&game).turn.random
    };
    let by_name = random(|_| ());
    let reversed = random(|game| {
        let mut answers = unproved_answers(game);
        answers.reverse();
        bring(game, &answers);
    });
    assert_eq!(by_name, reversed);
    assert_ne!(by_name, random(|game| game.kill(3)));
}

/// The draw is a hash of the nullifiers' sum, so the mover could try each ally's death if they stayed.
#[test]
fn an_answer_tells_nothing_of_the_draw_that_an_allys_death_would_give() {
    for phase in [Phase::Gather, Phase::Answer] {
        let mut game = Game::start(terms(4, 9), 0);
        game.until(|game| state(game).phase == phase);
        let nullifier = |game: &mut Game| game.draft(1, Step::Stay).words[..32].to_vec();
        let mut seen = BTreeSet::from([nullifier(&mut game)]);
        for ally in [3, 2] {
            game.kill(ally);
            assert!(seen.insert(nullifier(&mut game)));
        }
        game.play_proved(Game::bot_draft);
    }
}

#[test]
fn a_mover_is_shown_the_footprints_that_an_answer_gives_away_next_door() {
    let mut game = Game::start(terms(2, 9), 0);
    game.until(|game| state(game).phase == Phase::Step);
    for _ in 0..2 {
        game.play(|game, seat| game.draft(seat, Step::Stay));
        game.until(|game| state(game).phase == Phase::Step);
    }
    let view = game.view(1);
    let traces = view.traces[&view.position];
    assert_eq!(Vec::from_iter(traces.next_door()), [Direction::Left]);
    assert_eq!((traces.footprints(), traces.in_block()), (0, 1));
    let told = view.events.last().unwrap().kind;
    assert_eq!(told, EventKind::FoundFootprintsNextDoor(1, Direction::Left));
    let (row, column) = middle(Position::start(0));
    assert_eq!(Map::of(view).at(row, column - 1).glyph, FOOTPRINTS);
}
