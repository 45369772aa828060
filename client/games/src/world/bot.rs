//! The world's bot.

use std::collections::{BTreeMap, VecDeque};

use fogbound_circuits::world::{Content, Direction, Position, Step};
use fogbound_core::game::Bot;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use super::game::World;
use super::mode::Mode;
use super::view::View;

/// A bot that makes for the nearest exit once it has all keys. Until then it makes for the nearest
/// unseen room, allowing for how likely that is to hold a key which it lacks.
pub struct WorldBot(ChaCha20Rng);

/// The moves that it is worth to reach a room of a block whose biome is wanted, is unknown, or is not.
const DETOURS: [usize; 3] = [0, 1, 3];

impl WorldBot {
    /// Finds each room that can be reached through certain ones, with its distance and the first step.
    fn routes(&mut self, view: &View) -> BTreeMap<Position, (usize, Step)> {
        let mut routes = BTreeMap::from([(view.position, (0, Step::Stay))]);
        let mut queue = VecDeque::from([view.position]);
        let mut ways = Direction::ALL;
        while let Some(from) = queue.pop_front() {
            let Some(room) = view.certain(from) else { continue };
            let (distance, first) = routes[&from];
            ways.shuffle(&mut self.0);
            let walks =
                ways.into_iter().filter(|&way| view.passes(from, room, way)).map(Step::Walk);
            for step in walks {
                let Some(to) = from.after(step, view.seat) else { continue };
                routes.entry(to).or_insert_with(|| {
                    queue.push_back(to);
                    (distance + 1, if distance == 0 { step } else { first })
                });
            }
        }
        routes
    }
}

fn detour(view: &View, position: Position) -> usize {
    if position.is_shrine() {
        return 0;
    } else if view.keys.is_full() {
        return DETOURS[2];
    }
    let mates = Direction::ALL.into_iter().filter_map(|way| position.beside(way));
    let mut mates =
        mates.chain([position.diagonal()]).filter(|mate| mate.block() == position.block());
    match mates.find_map(|mate| view.certain(mate)) {
        Some(mate) if !view.keys.has(mate.biome) => DETOURS[0],
        None => DETOURS[1],
        Some(_) => DETOURS[2],
    }
}

impl<M: Mode> Bot<World<M>> for WorldBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self(rng)
    }

    fn choose(&mut self, view: &View) -> Step {
        let mut routes = Vec::from_iter(self.routes(view));
        routes.shuffle(&mut self.0);
        let goals = routes.into_iter().filter_map(|(position, (distance, first))| {
            let cost = match view.certain(position) {
                None => (1, distance + detour(view, position)),
                Some(room) if view.keys.is_full() && room.content == Content::Exit => (0, distance),
                Some(_) => return None,
            };
            Some((cost, first))
        });
        goals.min_by_key(|&(cost, _)| cost).map_or(Step::Hall, |(_, first)| first)
    }
}
