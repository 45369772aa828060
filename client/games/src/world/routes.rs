//! The ways from where an explorer stands, as far as it knows them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fogbound_circuits::world::{Direction, Position, Step};

use super::view::View;

/// What a step through a known door costs.
pub(super) const STEP_COST: u32 = 10;
/// What a step through an unseen door costs, allowing for the detours when it turns out to be shut.
const GUESS_COST: u32 = 17;

/// The cheapest way to one room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// The room that it leads to.
    pub to: Position,
    /// The room before that one.
    pub before: Position,
    /// The step with which it begins.
    pub first: Step,
    /// How many moves it takes.
    pub moves: u16,
    pub(super) cost: u32,
}

/// The routes to all other rooms, from the cheapest. None of them costs the explorer a key.
pub struct Routes<'a> {
    view: &'a View,
    /// The order in which doors are tried, which decides between routes of one cost.
    ways: [Direction; 4],
    /// Whether routes go on through unseen rooms.
    guesses: bool,
    best: BTreeMap<Position, Route>,
    /// Each room to go on from, after its cost and the order in which it was found.
    queue: BinaryHeap<Reverse<(u32, usize, Position)>>,
}

impl<'a> Routes<'a> {
    /// The routes through certain rooms alone. One may end in the unseen room behind a door.
    pub fn known(view: &'a View) -> Self {
        Self::new(view, Direction::ALL, false)
    }

    pub(super) fn new(view: &'a View, ways: [Direction; 4], guesses: bool) -> Self {
        let here = view.position;
        let start = Route { to: here, before: here, first: Step::Stay, moves: 0, cost: 0 };
        let best = BTreeMap::from([(here, start)]);
        let mut routes = Self { view, ways, guesses, best, queue: BinaryHeap::new() };
        routes.go_on_from(start);
        if view.keys().next().is_none() {
            routes.offer(start, Step::Hall, STEP_COST);
        }
        routes
    }

    /// The rooms of the route to `goal`, from the last to the first.
    pub fn rooms_to(mut self, goal: Position) -> Option<Vec<Position>> {
        let last = self.find(|route| route.to == goal)?;
        let legs = std::iter::successors(Some(&last), |route| self.best.get(&route.before));
        Some(legs.take(last.moves.into()).map(|route| route.to).collect())
    }

    fn go_on_from(&mut self, route: Route) {
        let room = self.view.certain(route.to);
        if room.is_none() && !self.guesses {
            return;
        }
        for way in self.ways {
            let facing = || Some(self.view.certain(route.to.beside(way)?)?.door(way.opposite()));
            let cost = match room.map(|room| room.door(way)).or_else(facing) {
                Some(door) if self.view.keys.passes(door, route.to.lock(way)) => STEP_COST,
                Some(_) => continue,
                None => GUESS_COST,
            };
            self.offer(route, Step::Walk(way), cost);
        }
    }

    /// Keeps the route that is `so_far` and one more step, if none is cheaper.
    fn offer(&mut self, so_far: Route, step: Step, cost: u32) {
        let Some(to) = so_far.to.after(step, self.view.seat) else { return };
        let cost = so_far.cost + cost;
        if self.best.get(&to).is_some_and(|best| best.cost <= cost) {
            return;
        }
        let first = if so_far.moves == 0 { step } else { so_far.first };
        self.best.insert(to, Route { to, before: so_far.to, first, moves: so_far.moves + 1, cost });
        self.queue.push(Reverse((cost, self.best.len(), to)));
    }
}

impl Iterator for Routes<'_> {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        loop {
            let Reverse((cost, _, position)) = self.queue.pop()?;
            let route = self.best[&position];
            if route.cost == cost {
                self.go_on_from(route);
                return Some(route);
            }
        }
    }
}
