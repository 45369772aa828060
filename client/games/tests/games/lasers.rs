//! The JSON forms of laser puzzles.

use fogbound_circuits::lasers::{Inventory, Piece, Side, Square};
use fogbound_games::lasers::{Attempt, Level};
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::support::rng;

const FILE: &str =
    "title: Corner\nhint: Turn it.\npieces: 1 mirror, 1 red filter\nboard:\nSy-e . .\n* . Tr";

fn attempt() -> Attempt {
    Attempt::new(Level::parse(FILE.as_bytes()).unwrap())
}

fn choose(attempt: &mut Attempt, choice: &Value) -> Result<(), String> {
    let choice = serde_json::from_value(choice.clone()).map_err(|error| error.to_string())?;
    attempt.choose(&choice).map_err(|reason| reason.0)
}

/// The code of each piece on the grid, which unlike a grid can be sorted.
fn codes(attempt: &Attempt) -> Vec<u16> {
    Square::all().map(|square| attempt.grid()[square].code()).collect()
}

/// Finds every grid that one placement or removal can lead to, by trying them all.
fn reachable(attempt: &Attempt) -> Vec<Vec<u16>> {
    let turned = |piece| Side::all().map(move |facing| Piece { facing, ..piece });
    let pieces = Inventory::catalogue().flat_map(turned);
    let pieces: Vec<Piece> =
        pieces.filter(|piece| Piece::from_code(piece.code()).is_some()).collect();
    let mut grids = Vec::new();
    for square in Square::all() {
        for &piece in &pieces {
            let mut after = attempt.clone();
            grids.extend(after.place(square, piece).ok().map(|()| codes(&after)));
        }
        let mut after = attempt.clone();
        grids.extend(after.remove(square).ok().map(|()| codes(&after)));
    }
    grids.sort();
    grids
}

#[test]
fn the_listed_changes_are_exactly_the_legal_ones() {
    for (seed, level) in (0..).zip(Level::built_in()).step_by(3) {
        let rng = &mut rng(seed);
        let mut attempt = Attempt::new(level);
        for _ in 0..4 {
            let listed: Vec<Value> = attempt.choices().iter().map(|choice| json!(choice)).collect();
            let outcome = |choice| {
                let mut after = attempt.clone();
                choose(&mut after, choice).unwrap();
                codes(&after)
            };
            let mut grids: Vec<Vec<u16>> = listed.iter().map(outcome).collect();
            grids.sort();
            assert!(grids == reachable(&attempt), "{}", attempt.level.title);
            choose(&mut attempt, listed.choose(rng).unwrap()).unwrap();
        }
    }
}

#[test]
fn the_view_has_its_published_names() {
    let mut attempt = attempt();
    choose(&mut attempt, &json!({"place": {"square": "C1", "kind": "mirror", "facing": "sw"}}))
        .unwrap();
    let mut seen = json!(attempt.json_view());
    assert!(
        seen.as_object_mut().unwrap().remove("picture").unwrap().as_str().unwrap().contains("+◥↙")
    );
    let piece = |square, kind, colour: Option<&str>, facing: Option<&str>, light: Option<&str>| {
        let is_placed = kind == "mirror";
        json!({"square": square, "kind": kind, "colour": colour, "facing": facing, "is_placed": is_placed, "light": light})
    };
    let yellow = Some("yellow");
    let beam = |square, towards| json!({"square": square, "towards": towards, "colour": yellow});
    let expected = json!({
        "title": "Corner",
        "hint": "Turn it.",
        "width": 3,
        "height": 2,
        "pieces": [
            piece("A1", "source", yellow, Some("e"), None),
            piece("C1", "mirror", None, Some("sw"), yellow),
            piece("A2", "bomb", None, None, None),
            piece("C2", "target", Some("red"), None, yellow),
        ],
        "inventory": [
            {"kind": "mirror", "colour": null, "total": 1, "left": 0},
            {"kind": "filter", "colour": "red", "total": 1, "left": 1},
        ],
        "beams": [beam("A1", "e"), beam("B1", "e"), beam("C1", "s"), beam("C2", "s")],
        "flaws": ["C2"],
        "is_solved": false,
        "moves": 1,
        "can_undo": true,
    });
    assert_eq!(seen, expected);

    choose(&mut attempt, &json!({"place": {"square": "b1", "kind": "filter", "colour": "red"}}))
        .unwrap();
    assert!(attempt.json_view().is_solved);
}

#[test]
fn bad_choices_are_refused_with_the_reason_and_change_nothing() {
    let place = |piece: Value| json!({"place": piece});
    let mut attempt = attempt();
    for (choice, expected) in [
        (place(json!({"square": "A1", "kind": "mirror", "facing": "n"})), "A1 holds a fixed piece"),
        (place(json!({"square": "B1", "kind": "prism", "facing": "n"})), "there is no prism left"),
        (place(json!({"square": "B1", "kind": "bomb"})), "a bomb cannot be placed"),
        (place(json!({"square": "B1", "kind": "mirror"})), "a mirror needs a way to face"),
        (place(json!({"square": "B1", "kind": "filter"})), "a filter needs a colour"),
        (place(json!({"square": "B1", "kind": "wall", "colour": "red"})), "a wall has no colour"),
        (place(json!({"square": "B1", "kind": "wall", "facing": "n"})), "a wall faces no way"),
        (place(json!({"square": "B1", "kind": "wall", "height": 2})), "unknown field"),
        (json!({"remove": "B1"}), "you have no piece on B1"),
        (json!({"remove": "\u{1b}c"}), r#""\u{1b}c" is no square"#),
    ] {
        let reason = choose(&mut attempt, &choice).unwrap_err();
        assert!(reason.contains(expected), "{choice}: {reason}");
        assert_eq!(*attempt.grid(), attempt.level.puzzle.grid);
    }
}
