//! What a player decides: one step, or a journey of many.

use fogbound_circuits::world::{Keyring, Position, Step};
use fogbound_core::game::Illegal;

use super::event::EventKind;
use super::routes::{Route, Routes};
use super::view::View;

/// One decision of an explorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// One move.
    Step(Step),
    /// As many moves as the shortest known route to this room takes.
    Travel(Position),
    /// As many moves as the shortest known route to an exit takes.
    TravelToExit,
}

impl From<Step> for Choice {
    fn from(step: Step) -> Self {
        Self::Step(step)
    }
}

impl Choice {
    /// The step that it makes next, or the reason why it cannot be made.
    pub fn step(self, view: &View) -> Result<Step, Illegal> {
        match self {
            Self::Step(step) => view.allow(step),
            Self::Travel(goal) => Ok(view.route_to(goal)?.first),
            Self::TravelToExit => Ok(view.route_to_exit()?.first),
        }
    }

    /// The rest of a journey that takes more than this move.
    pub fn rest(self, view: &View) -> Option<Journey> {
        let route = match self {
            Self::Step(_) => return None,
            Self::Travel(goal) => view.route_to(goal),
            Self::TravelToExit => view.route_to_exit(),
        };
        let route = route.ok().filter(|route| route.moves > 1)?;
        Some(Journey { goal: route.to, keys: view.keys, news: count_news(view) })
    }
}

/// A journey that is under way, with what the explorer knew at its last step.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    goal: Position,
    keys: Keyring,
    news: usize,
}

impl Journey {
    /// The choice that goes on with it, unless something has happened that could change the plan.
    pub fn carry_on(self, view: &View) -> Option<Choice> {
        let is_quiet = view.keys == self.keys && count_news(view) == self.news;
        (is_quiet && view.route_to(self.goal).is_ok()).then_some(Choice::Travel(self.goal))
    }
}

/// Counts the events that stop a journey.
fn count_news(view: &View) -> usize {
    let is_news = |kind| match kind {
        EventKind::FoundLastKey(seat) => seat != view.seat,
        EventKind::Met(..) | EventKind::Escaped(_) | EventKind::Died(_) | EventKind::Shifted => {
            true
        }
        _ => false,
    };
    view.events.iter().chain(&view.progress.events).filter(|event| is_news(event.kind)).count()
}

impl View {
    /// The shortest known route to `goal`, or the reason why there is none.
    pub fn route_to(&self, goal: Position) -> Result<Route, Illegal> {
        Routes::known(self).find(|route| route.to == goal).ok_or_else(|| {
            Illegal(if goal == self.position {
                format!("you are at {goal} already")
            } else if self.rooms.contains_key(&goal) && self.certain(goal).is_none() {
                format!("{goal} may have changed, and you know no way there")
            } else {
                format!("you know no way to {goal} that your keys open")
            })
        })
    }

    /// The shortest known route to an exit in another room, or the reason why there is none.
    pub fn route_to_exit(&self) -> Result<Route, Illegal> {
        let exits: Vec<Position> = self.exits().collect();
        Routes::known(self).find(|route| exits.contains(&route.to)).ok_or_else(|| {
            let reason = if exits.contains(&self.position) {
                "you stand on an exit already"
            } else if exits.is_empty() {
                "you know of no exit"
            } else {
                "you know no way to an exit that your keys open"
            };
            Illegal(reason.to_owned())
        })
    }
}
