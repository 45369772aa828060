//! Travelling to a known room with one choice.

use std::collections::BTreeMap;

use fogbound_circuits::world::{Direction, Door, Keyring, Position, Step};
use fogbound_core::arena::Played;
use fogbound_core::game::Level;
use fogbound_games::world::{Choice, Event, EventKind, Routes, View, WorldBot};
use rand::seq::IteratorRandom;

use super::model::{Facts, Model};
use crate::support::rng;

/// A dungeon in which one explorer has made so many moves.
fn explored(facts: Facts, moves: u16, seed: u64) -> Model {
    let mut model = Model::new(facts, 1, seed);
    let mut bot = WorldBot::with_level(rng(seed), Level::Easy);
    (0..moves).for_each(|_| model.lap(|view| bot.step(view)));
    model
}

fn explored_with_a_key() -> Model {
    let mut models = (0..).map(|seed| explored(Facts::Lasting, 30, seed));
    models.find(|model| model.views[0].keys().count() == 1).unwrap()
}

/// Finds the fewest moves to each room, by trying every step from every certain room until nothing changes.
fn distances(view: &View) -> BTreeMap<Position, u16> {
    let mut found = BTreeMap::from([(view.position, 0)]);
    loop {
        let before = found.clone();
        for (&position, &moves) in &before {
            let Some(room) = view.certain(position) else { continue };
            let passes = |&way: &Direction| view.keys.passes(room.door(way), position.lock(way));
            let walks = Direction::ALL.into_iter().filter(passes).map(Step::Walk);
            for step in walks.chain((view.keys == Keyring::default()).then_some(Step::Hall)) {
                let known =
                    found.entry(position.after(step, view.seat).unwrap()).or_insert(u16::MAX);
                *known = (moves + 1).min(*known);
            }
        }
        if found == before {
            found.remove(&view.position);
            return found;
        }
    }
}

#[test]
fn a_journey_takes_the_fewest_moves_and_costs_no_key() {
    let mut longest = 0;
    for (seed, facts) in (0..60).zip([Facts::Lasting, Facts::Fading].into_iter().cycle()) {
        let mut model = explored(facts, 5 + seed as u16, seed);
        let start = model.views[0].clone();
        let fewest = distances(&start);
        let routes = Routes::known(&start).map(|route| (route.to, route.moves));
        assert_eq!(BTreeMap::from_iter(routes), fewest);

        let (goal, moves) = fewest.into_iter().choose(&mut rng(seed)).unwrap();
        let rooms = Routes::known(&start).rooms_to(goal).unwrap();
        assert_eq!((rooms[0], rooms.len()), (goal, moves.into()));
        let mut next = Some(Choice::Travel(goal));
        while let Some(choice) = next {
            let rest = choice.rest(&model.views[0]);
            model.lap(|view| choice.step(view).unwrap());
            next = rest.and_then(|journey| journey.carry_on(&model.views[0]));
        }
        let end = &model.views[0];
        assert_eq!((end.position, end.progress.moves - start.progress.moves), (goal, moves));
        assert!(start.keys().all(|key| end.keys.has(key)));
        longest = longest.max(moves);
    }
    assert!(longest > 10);
}

#[test]
fn a_journey_stops_for_what_could_change_the_plan_and_for_nothing_else() {
    let mut model = explored_with_a_key();
    let choice = Choice::Travel(Routes::known(&model.views[0]).last().unwrap().to);
    let journey = choice.rest(&model.views[0]).unwrap();
    model.lap(|view| choice.step(view).unwrap());
    let goes_on_after = |change: &dyn Fn(&mut View)| {
        let mut view = model.views[0].clone();
        change(&mut view);
        journey.carry_on(&view) == Some(choice)
    };
    let goes_on_despite =
        |kind| goes_on_after(&|view| view.progress.events.push(Event { round: 99, kind }));

    use EventKind::*;
    assert!([Moved(1), AllMoved(31), FoundLastKey(0), ByName(1)].into_iter().all(goes_on_despite));
    assert!(![Escaped(1), Died(1), Shifted, Met(0, 1)].into_iter().any(goes_on_despite));
    assert!(!goes_on_after(&|view| view.progress.note_keys(&Played::default(), 1, true)));
    assert!(!goes_on_after(&|view| view.faded = view.rooms.keys().copied().collect()));
    assert!(!goes_on_after(&|view| view.keys = Keyring::default()));
}

#[test]
fn a_bot_that_is_shut_in_gives_up_its_keys_unless_a_shift_will_come() {
    let mut view = explored_with_a_key().views.remove(0);
    view.here.as_mut().unwrap().doors = [Door::Wall; 4];
    for level in Level::ALL {
        let mut step = |period| {
            view.terms.period = period;
            WorldBot::with_level(rng(0), level).step(&view)
        };
        assert_eq!([step(0), step(20)], [Step::Hall, Step::Stay]);
    }
}
