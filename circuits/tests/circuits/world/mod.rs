//! The hidden world's rules and circuits.

mod gadgets;
mod open;
mod traceless;
mod tracks;

use ark_ff::{AdditiveGroup, Field};
use fogbound_circuits::world::open::{Enrol, Settle, Tell, Walk};
use fogbound_circuits::world::traceless::{Answer, Stride};
use fogbound_circuits::world::{Biome, Content, Direction, Keyring, Position, Room, SIDE};
use fogbound_circuits::{Fr, Statement};
use rand::Rng;

use crate::Checker;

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

/// Forces the low bits of `value` on the variables of that name, from the `first` on.
fn bits(name: &str, first: usize, value: u64, count: usize) -> Vec<(&str, usize, Fr)> {
    let bit = |at: usize| if value >> at & 1 == 1 { Fr::ONE } else { Fr::ZERO };
    (0..count).map(|at| (name, first + at, bit(at))).collect()
}

/// Draws a room, with keys and exits more often than in a real world.
fn random_room(rng: &mut impl Rng) -> Room {
    std::iter::repeat_with(|| Room::from_code(rng.r#gen())).flatten().next().unwrap()
}

fn positions() -> impl Iterator<Item = Position> {
    (0..SIDE.into()).flat_map(|y| (0..SIDE.into()).filter_map(move |x| Position::new(x, y)))
}

#[test]
fn the_circuits_are_pinned() {
    let examples: [&dyn Statement; 6] = [
        &Stride::example(),
        &Answer::example(),
        &Enrol::example(),
        &Walk::example(),
        &Tell::example(),
        &Settle::example(),
    ];
    let pins = examples.map(Checker::of).map(|checker| {
        format!("{} {} {}", checker.0.constraints(), checker.0.inputs, checker.digest())
    });
    assert_eq!(
        pins,
        [
            "26047 35 f0c4489c6d135f82",
            "9720 14 7eacf4c06e9a546b",
            "1874 2 176dea43d47bc5e7",
            "889 4 b49fa0fbcd8866d7",
            "7062 13 dbde9c5e73f91ad3",
            "4788 11 c3a3049e33e89963"
        ]
    );
}

#[test]
fn each_fact_has_one_name() {
    let mut names = std::collections::BTreeSet::new();
    for position in positions() {
        names.extend(position.fact_names());
        for way in Direction::ALL {
            let Some(next) = position.beside(way) else { continue };
            let (here, there) = (position.fact_names(), next.fact_names());
            assert_eq!(here[way as usize], there[way.opposite() as usize]);
            assert_eq!(here[5] == there[5], position.block() == next.block());
        }
    }
    assert_eq!(names.len(), 2 * 32 * 33 + 32 * 32 + 16 * 16);
}

#[test]
fn draws_give_exactly_the_stated_odds() {
    let rooms: Vec<Room> = (0..=u16::MAX).map(|draw| Room::drawn([draw; 6])).collect();
    let count = |test: &dyn Fn(&Room) -> bool| rooms.iter().filter(|room| test(room)).count();
    assert_eq!(count(&|room| room.doors[0]), 65536 * 5 / 8);
    assert_eq!(count(&|room| room.content == Content::Key), 65536 * 3 / 16);
    assert_eq!(count(&|room| room.content == Content::Exit), 65536 / 16);
    assert_eq!(Biome::ALL.map(|biome| count(&|room| room.biome == biome)), [21846, 21845, 21845]);
    assert!(rooms.iter().all(|&room| Room::from_code(room.code()) == Some(room)));
}

#[test]
fn the_hall_is_open_and_empty_and_the_world_is_walled() {
    let shut = Room { doors: [false; 4], content: Content::Exit, biome: Biome::Tide };
    let doors =
        |room: Room| positions().flat_map(|at| room.at(at).doors).filter(|&open| open).count();
    assert_eq!(doors(shut), 4 * 4 + 8);
    assert_eq!(doors(Room::HALL), 4 * 32 * 32 - 4 * 32);
    let empty = positions().filter(|&at| shut.at(at).content == Content::Nothing);
    assert_eq!(Vec::from_iter(empty), [0, 1, 2, 3].map(Position::start));
}
