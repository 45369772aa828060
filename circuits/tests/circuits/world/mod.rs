//! The hidden world's rules and circuits.

mod gadgets;
mod open;
mod traceless;
mod tracks;
mod transfer;

use ark_ff::{AdditiveGroup, Field};
use fogbound_circuits::gadgets::fold::Folded;
use fogbound_circuits::world::open::{Enrol, Settle, Tell, Walk};
use fogbound_circuits::world::traceless::{Answer, Stride};
use fogbound_circuits::world::{
    Biome, Content, Direction, Door, Keyring, Position, Room, SIDE, Step,
};
use fogbound_circuits::{Fr, Statement};
use rand::Rng;

use crate::Checker;

const PASSES: &str = "a walk goes through a door that lets it pass";
const FITS: &str = "a lock takes the key of its colour";
const COLOUR: &str = "a lock's colour follows from its place";
const SHRINE: &str = "shrines stand in every third row and column";
const EMPTY: &str = "only a shrine holds anything";
const TAKEN: &str = "a key is taken only where it lies";
const FULL: &str = "the keys are all there only if each is";
const ESCAPE: &str = "an escape takes an exit and three keys";
const RETURN: &str = "a return costs every key";

/// The keys whose bits are set.
fn keyring(bits: u8) -> Keyring {
    let held = Biome::ALL.into_iter().filter(|&biome| bits >> biome as u8 & 1 == 1);
    held.fold(Keyring::default(), |keys, biome| {
        keys.after(Room { content: Content::Key, biome, ..Room::HALL })
    })
}

fn claim(tag: u128, flags: u8) -> Fr {
    Fr::from(tag) * Fr::from(256) + Fr::from(flags)
}

/// The lowest two flags of a claim, by the plain rules.
fn news(keys: Keyring, room: Room) -> u8 {
    u8::from(keys.escapes(room)) | u8::from(keys.finds_last_key(room)) << 1
}

/// Whether the plain rules let an explorer with `keys` take `step` from `room` at `position`.
fn is_legal(step: Step, position: Position, room: Room, keys: Keyring) -> bool {
    let Step::Walk(way) = step else { return true };
    keys.passes(room.at(position).door(way), position.lock(way))
}

/// Forces the low bits of `value` on the variables of that name, from the `first` on.
fn bits(name: &str, first: usize, value: u64, count: usize) -> Vec<(&str, usize, Fr)> {
    let bit = |at: usize| if value >> at & 1 == 1 { Fr::ONE } else { Fr::ZERO };
    (0..count).map(|at| (name, first + at, bit(at))).collect()
}

/// Draws a room, with keys and exits more often than in a real world.
fn random_room(rng: &mut impl Rng) -> Room {
    Room::from_values(std::array::from_fn(|_| rng.gen_range(0..3)))
}

fn positions() -> impl Iterator<Item = Position> {
    (0..SIDE.into()).flat_map(|y| (0..SIDE.into()).filter_map(move |x| Position::new(x, y)))
}

#[test]
fn the_circuits_are_pinned() {
    let examples: [&dyn Statement; 6] = [
        &Folded(Stride::example()),
        &Folded(Answer::example()),
        &Folded(Enrol::example()),
        &Folded(Walk::example()),
        &Folded(Tell::example()),
        &Folded(Settle::example()),
    ];
    let pins = examples.map(Checker::of).map(|checker| {
        format!("{} {} {}", checker.0.constraints(), checker.0.inputs, checker.digest())
    });
    assert_eq!(
        pins,
        [
            "25343 3 ffe0a04255eeb79f",
            "10500 3 a9980061c885009d",
            "1120 3 36a4a4ce8c88bb5f",
            "1482 3 21e704a8387cee92",
            "6843 3 2faa4c336f658afb",
            "4296 3 375ccd40f5b93943"
        ]
    );
}

#[test]
fn each_fact_has_one_name_and_each_lock_one_colour() {
    let mut names = std::collections::BTreeSet::new();
    for position in positions() {
        names.extend(position.fact_names());
        for way in Direction::ALL {
            let Some(next) = position.beside(way) else { continue };
            let (here, there) = (position.fact_names(), next.fact_names());
            assert_eq!(here[way as usize], there[way.opposite() as usize]);
            assert_eq!(position.lock(way), next.lock(way.opposite()));
            assert_eq!(here[5] == there[5], position.block() == next.block());
        }
    }
    assert_eq!(names.len(), 2 * 32 * 33 + 32 * 32 + 16 * 16);
}

#[test]
fn draws_give_exactly_the_stated_odds() {
    let rooms: Vec<Room> = (0..=u16::MAX).map(|draw| Room::drawn([draw; 6])).collect();
    let count = |test: &dyn Fn(&Room) -> bool| rooms.iter().filter(|room| test(room)).count();
    let doors = [Door::Open, Door::Locked, Door::Wall];
    assert_eq!(doors.map(|door| count(&|room| room.doors[0] == door)), [32768, 16384, 16384]);
    assert_eq!(count(&|room| room.content == Content::Key), 65536 / 2);
    assert_eq!(count(&|room| room.content == Content::Exit), 65536 / 8);
    assert_eq!(Biome::ALL.map(|biome| count(&|room| room.biome == biome)), [21846, 21845, 21845]);
    assert!(rooms.iter().all(|&room| Room::from_code(room.code()) == Some(room)));
    assert_eq!((0..=u16::MAX).filter_map(Room::from_code).count(), 3usize.pow(6));
}

#[test]
fn the_hall_is_open_the_world_is_walled_and_only_shrines_hold_anything() {
    let shut = Room { doors: [Door::Locked; 4], content: Content::Exit, biome: Biome::Tide };
    let count = |wanted: Door| {
        positions().flat_map(|at| shut.at(at).doors).filter(|&door| door == wanted).count()
    };
    assert_eq!([Door::Open, Door::Wall].map(count), [4 * 4 + 8, 4 * 32]);
    let exits = Vec::from_iter(positions().filter(|&at| shut.at(at).content == Content::Exit));
    assert_eq!(exits, Vec::from_iter(positions().filter(|at| at.is_shrine())));
    assert_eq!(exits.len(), 11 * 11);
}
