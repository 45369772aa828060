//! The world's JSON forms.

use fogbound_circuits::world::{Biome, Content, Door, Position, Room};
use fogbound_core::arena::Seats;
use fogbound_games::world::{self, Open, SeenRoom, Terms, Traceless, Traces, View, World};
use rand::Rng;
use rand::seq::SliceRandom;
use serde_json::json;

use crate::support::{assert_refused, choices_of, read, rng, view_of};

type Game = World<Traceless>;

const TERMS: Terms = Terms { limit: 40, period: 10 };

fn enter(view: &mut View, position: Position, room: Room) {
    view.position = position;
    view.here = Some(room);
    view.keys = view.keys.after(room);
    view.rooms.insert(position, SeenRoom { room, era: view.progress.era });
}

#[test]
fn the_listed_steps_are_exactly_the_legal_ones_and_lead_where_the_schema_says() {
    let steps = [("up", 0, -1), ("right", 1, 0), ("down", 0, 1), ("left", -1, 0)];
    for seed in 0..4 {
        let rng = &mut rng(seed);
        let mut view = View::new(seed as u8, 4, TERMS);
        for _ in 0..100 {
            let listed = choices_of::<Game>(&view, rng);
            let all = ["up", "right", "down", "left", "stay", "hall"].map(|name| json!(name));
            let legal = all.into_iter().filter(|step| read::<Game>(&view, step).is_ok());
            assert_eq!(listed, legal.collect::<Vec<_>>());
            let walks = &listed[..listed.len() - 2];
            let doors = view_of::<Game>(&view)["here"]["doors"].clone();
            assert!(walks.iter().all(|walk| doors.as_array().unwrap().contains(walk)));

            let chosen = walks.choose(rng).cloned().unwrap_or(json!("hall"));
            let step = read::<Game>(&view, &chosen).unwrap().step(&view).unwrap();
            let (x, y) = view.position.coordinates();
            let position = view.position.after(step, view.seat).unwrap();
            enter(&mut view, position, Room::drawn(rng.r#gen()).at(position));
            if let Some((_, across, down)) = steps.iter().find(|(name, ..)| chosen == *name) {
                assert_eq!(
                    view_of::<Game>(&view)["position"],
                    json!({"x": x + across, "y": y + down})
                );
            }
        }
    }
}

#[test]
fn the_view_has_its_published_names_and_a_shift_makes_rooms_uncertain() {
    let mut view = View::new(0, 2, TERMS);
    let [first, second] = [3, 6].map(|x| Position::new(x, 6).unwrap());
    let doors = [Door::Wall, Door::Locked, Door::Locked, Door::Open];
    enter(&mut view, first, Room { doors, content: Content::Exit, biome: Biome::Moss });
    enter(&mut view, second, Room { doors, content: Content::Key, biome: Biome::Tide });
    view.traces
        .insert(second, Traces { remembered_by: [2; 6], nearby: [1, 0, 0, 0, 0, 1], present: 1 });
    view.progress.moves = 9;
    view.progress.dead = Seats::only(1);
    view.progress.found_last_key = Seats::only(1);
    view.progress.positions.insert(0, second);
    view.progress.trails.insert((first, 0));

    let mut seen = view_of::<Game>(&view);
    assert_eq!(seen.as_object_mut().unwrap().remove("rooms").unwrap().as_array().unwrap().len(), 6);
    let expected = json!({
        "mode": "traceless",
        "seat": 0,
        "moves": 9,
        "move_limit": 40,
        "shift_every": 10,
        "shifts": 0,
        "moves_to_shift": 1,
        "last_step": null,
        "advice": "Find the moss and ember keys.",
        "shrine_hints": [],
        "position": {"x": 6, "y": 6},
        "here": {
            "position": {"x": 6, "y": 6},
            "doors": ["right", "left"],
            "locks": [{"way": "right", "key": "tide"}, {"way": "down", "key": "ember"}],
            "name": "a tide shrine with a key",
            "biome": "tide",
            "content": "key",
            "is_hall": false,
            "is_shrine": true,
            "is_certain": true,
            "footprints": 2,
            "footprints_next_door": ["up"],
            "footprints_in_block": 1,
        },
        "keys": ["tide"],
        "exits": [{"x": 3, "y": 6}],
        "destinations": [
            {"position": {"x": 7, "y": 6}, "moves": 1, "before": {"x": 6, "y": 6}, "is_worth_a_visit": true},
            {"position": {"x": 5, "y": 6}, "moves": 1, "before": {"x": 6, "y": 6}, "is_worth_a_visit": true},
        ],
        "shown_paths": [],
        "company": 1,
        "answers_by_name": null,
        "explorers": [
            {"seat": 0, "status": "exploring", "has_found_last_key": false,
             "position": {"x": 6, "y": 6}, "trail": [{"x": 3, "y": 6}]},
            {"seat": 1, "status": "dropped_out", "has_found_last_key": true, "position": null, "trail": []},
        ],
    });
    assert_eq!(seen, expected);

    view.progress.era += 1;
    let seen = view_of::<Game>(&view);
    let rooms = seen["rooms"].as_array().unwrap().iter();
    let uncertain = rooms.filter(|room| room["is_certain"] == false).map(|room| &room["position"]);
    assert_eq!(uncertain.collect::<Vec<_>>(), [&json!({"x": 3, "y": 6})]);
    assert_eq!(seen["exits"], json!([]));
    assert_refused::<Game>(
        &view,
        &[
            (json!("up"), "a wall blocks the way up"),
            (json!("down"), "the way down is locked, and needs the ember key"),
            (json!("jump"), "unknown variant"),
            (json!({"travel": {"x": 6, "y": 6}}), "you are at 6,6 already"),
            (json!({"travel": {"x": 3, "y": 6}}), "3,6 may have changed"),
            (json!({"travel": {"x": 6, "y": 7}}), "no way to 6,7 that your keys open"),
            (json!({"travel": {"x": -1, "y": 32}}), "-1,32 is outside the world"),
        ],
    );
    assert!(read::<Game>(&view, &json!({"travel": {"x": 5, "y": 6}})).is_ok());
}

#[test]
fn only_the_traceless_mode_takes_terms_with_shifts() {
    assert_eq!(Terms::decode(&world::config::<Traceless>(TERMS).unwrap()), TERMS);
    let refusal = world::config::<Open>(TERMS).unwrap_err();
    assert_eq!(refusal.to_string(), "the dungeon does not shift in the open mode");
}
