//! The world's bot.

use fogbound_circuits::world::{Biome, Content, Direction, Position, Step};
use fogbound_core::game::{Bot, Level};
use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha20Rng;

use super::choice::Choice;
use super::game::World;
use super::mode::Mode;
use super::routes::{Route, Routes, STEP_COST};
use super::view::View;

/// The share of its moves in which the normal bot plays as the easy one does.
const LAPSES: f64 = 0.3;
/// How many of the nearest unseen shrines the hard bot weighs.
const SHRINES_WEIGHED: usize = 5;
/// The moves that it takes to get from one shrine to the next, on average.
const MOVES_TO_A_SHRINE: f64 = 5.5;
/// The chances that a shrine holds a key, and an exit.
const KEY_ODDS: f64 = 1. / 2.;
const EXIT_ODDS: f64 = 1. / 8.;
/// The moves that the hard bot counts for each room between a shrine and the nearest known exit.
const PULL_OF_AN_EXIT: f64 = 0.3;

/// The world's bot. At every level it goes back for a key that it has seen and lacks, and to a known
/// exit once it has all three.
///
/// Otherwise the easy bot takes the nearest unseen door. The hard bot plans a way through the fog to the
/// shrine that promises most. The normal bot does now the one, and now the other.
pub struct WorldBot {
    rng: ChaCha20Rng,
    level: Level,
}

impl WorldBot {
    /// A bot whose steps depend on nothing but `rng` and the views that it is shown.
    pub fn with_level(rng: ChaCha20Rng, level: Level) -> Self {
        Self { rng, level }
    }

    /// A legal step.
    pub fn step(&mut self, view: &View) -> Step {
        let plans = match self.level {
            Level::Easy => false,
            Level::Normal => !self.rng.gen_bool(LAPSES),
            Level::Hard => true,
        };
        let mut ways = Direction::ALL;
        ways.shuffle(&mut self.rng);
        let routes = || Routes::new(view, ways, plans);
        let explore = || {
            if plans {
                best_shrine(view, routes())
            } else {
                routes().find(|route| view.certain(route.to).is_none())
            }
        };
        let route = nearest_prize(view, routes()).or_else(explore);
        route.map_or_else(|| self.when_shut_in(view), |route| route.first)
    }

    /// Gives up the keys if that is the only way out. Otherwise it wanders, until the dungeon changes.
    fn when_shut_in(&mut self, view: &View) -> Step {
        let is_cut_off = !view.position.is_hall() && view.route_to(Position::start(0)).is_err();
        if is_cut_off && view.terms.period == 0 {
            return Step::Hall;
        }
        let walks = Direction::ALL.map(Step::Walk).into_iter();
        walks.filter(|&step| view.allow(step).is_ok()).choose(&mut self.rng).unwrap_or(Step::Stay)
    }
}

/// The way to the nearest room that is known to hold what the explorer needs.
fn nearest_prize(view: &View, mut routes: Routes<'_>) -> Option<Route> {
    let is_prize = |position| {
        view.certain(position).is_some_and(|room| match room.content {
            Content::Key => !view.keys.has(room.biome),
            Content::Exit => view.keys.is_full(),
            Content::Nothing => false,
        })
    };
    // Without this test, a search in vain would cover the whole world.
    view.rooms.keys().find(|&&position| is_prize(position))?;
    routes.find(|route| is_prize(route.to))
}

/// The way to the unseen shrine by which the explorer can expect to win soonest.
fn best_shrine(view: &View, routes: Routes<'_>) -> Option<Route> {
    let exits: Vec<Position> = view.exits().collect();
    let promise = |biome: Option<Biome>| {
        let lacked = Biome::ALL.into_iter().filter(|&key| !view.keys.has(key));
        let share = match biome {
            Some(biome) => f64::from(!view.keys.has(biome)),
            None => lacked.count() as f64 / 3.,
        };
        let needs_exit = exits.is_empty() || view.keys.is_full();
        KEY_ODDS * share + EXIT_ODDS * f64::from(needs_exit)
    };
    let expected_moves = |route: &Route| {
        let saved = MOVES_TO_A_SHRINE * promise(view.biome_at(route.to)) / promise(None);
        let astray = exits.iter().map(|&exit| distance(exit, route.to)).min().unwrap_or(0);
        f64::from(route.cost) / f64::from(STEP_COST) - saved + PULL_OF_AN_EXIT * f64::from(astray)
    };
    let shrines = routes.filter(|route| route.to.is_shrine() && view.certain(route.to).is_none());
    shrines.take(SHRINES_WEIGHED).min_by(|a, b| expected_moves(a).total_cmp(&expected_moves(b)))
}

/// The moves between two rooms, if no wall were in the way.
pub(super) fn distance(from: Position, to: Position) -> u32 {
    let [(x, y), (to_x, to_y)] = [from, to].map(Position::coordinates);
    x.abs_diff(to_x) + y.abs_diff(to_y)
}

impl<M: Mode> Bot<World<M>> for WorldBot {
    fn new(rng: ChaCha20Rng) -> Self {
        Self::with_level(rng, Level::Hard)
    }

    fn at_level(rng: ChaCha20Rng, level: Level) -> Self {
        Self::with_level(rng, level)
    }

    fn choose(&mut self, view: &View) -> Choice {
        self.step(view).into()
    }
}
