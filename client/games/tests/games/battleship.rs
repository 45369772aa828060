//! Battleship's JSON forms.

use fogbound_circuits::battleship::{Board, FleetKind, Square};
use fogbound_games::battleship::{Battleship, Choice, View};
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::support::{assert_refused, choices_of, read, rng, view_of};

/// A fleet whose ships run across from the starts of these rows.
fn fleet(rows: &[u8]) -> Value {
    let ship = |row| json!({"bow": format!("A{row}"), "direction": "across"});
    json!({"place": rows.iter().map(ship).collect::<Value>()})
}

fn board(view: &View, choice: &Value) -> Board {
    let Ok(Choice::Place(fleet)) = read::<Battleship>(view, choice) else { panic!("{choice}") };
    Board::new(fleet).unwrap()
}

#[test]
fn listed_fleets_are_legal_and_the_listed_shots_are_exactly_the_legal_ones() {
    for seed in 0..8 {
        let rng = &mut rng(seed);
        let mut view = View::new(0, FleetKind::from_code(seed as u8 % 2).unwrap());
        let fleets = choices_of::<Battleship>(&view, rng);
        let mut boards: Vec<Board> = fleets.iter().map(|fleet| board(&view, fleet)).collect();
        assert_eq!(boards.len(), 8);
        view.board = boards.pop();

        let enemy = &mut boards[0];
        while !enemy.is_defeated() {
            let listed = choices_of::<Battleship>(&view, rng);
            let all = Square::all().map(|square| json!({"fire": square.to_string()}));
            let legal = all.filter(|shot| read::<Battleship>(&view, shot).is_ok());
            assert_eq!(listed, legal.collect::<Vec<_>>());
            assert_eq!(listed.len(), 100 - view.theirs.shots().len());
            let shot = read::<Battleship>(&view, listed.choose(rng).unwrap());
            let Ok(Choice::Fire(square)) = shot else { panic!("{shot:?}") };
            view.theirs.push(square, enemy.receive(square));
        }
        let seen = view_of::<Battleship>(&view);
        assert_eq!(seen["enemy"]["afloat"], json!([]));
        assert_eq!(seen["enemy"]["sunk"], seen["lengths"]);
    }
}

#[test]
fn the_view_has_its_published_names() {
    let mut view = View::new(1, FleetKind::Ladder);
    let mut enemy = board(&view, &fleet(&[1, 2, 3, 4, 7]));
    view.board = Some(board(&view, &fleet(&[1, 2, 3, 4, 5])));
    view.fleets = 2;
    for square in ["B7", "A1", "A7"].map(|name| name.parse().unwrap()) {
        view.theirs.push(square, enemy.receive(square));
    }
    view.pending = "C7".parse().ok();

    let seen = view_of::<Battleship>(&view);
    let numbers =
        ["seat", "lengths", "fleets_placed", "pending", "shots_left"].map(|name| &seen[name]);
    assert_eq!(json!(numbers), json!([1, [5, 4, 3, 2, 1], 2, "C7", 96]));
    assert_eq!(
        seen["ships"][3],
        json!({"bow": "A4", "direction": "across", "squares": ["A4", "B4"], "is_sunk": false})
    );
    assert_eq!(seen["own"]["rows"][3].as_array().unwrap()[..3], ["ship", "ship", "water"]);
    assert_eq!(seen["enemy"]["rows"][0].as_array().unwrap()[..2], ["hit", "water"]);
    assert_eq!(seen["enemy"]["rows"][6].as_array().unwrap()[..3], ["wreck", "miss", "pending"]);
    let shots = json!([
        {"square": "B7", "answer": "miss", "sunk_length": null},
        {"square": "A1", "answer": "hit", "sunk_length": null},
        {"square": "A7", "answer": "sunk", "sunk_length": 1},
    ]);
    assert_eq!(seen["enemy"]["shots"], shots);
}

#[test]
fn bad_choices_are_refused_with_the_reason() {
    let mut view = View::new(0, FleetKind::Classic);
    let cases = [
        (json!({"fire": "A1"}), "place your fleet first"),
        (fleet(&[1, 2, 3, 4]), "a fleet has 5 ships, not 4"),
        (fleet(&[1, 2, 3, 4, 5, 6]), "a fleet has 5 ships, not 6"),
        (fleet(&[1, 2, 2, 4, 5]), "ship 3 does not fit: another ship already lies on A2"),
        (fleet(&[1, 2, 3, 4, 11]), "\"A11\" is no square: rows run from 1 to 10"),
        (json!({"place": [{"bow": "A1", "direction": "down", "length": 5}]}), "unknown field"),
    ];
    assert_refused::<Battleship>(&view, &cases);

    let mut own = board(&view, &fleet(&[1, 2, 3, 4, 5]));
    view.theirs.push(Square::default(), own.receive(Square::default()));
    view.board = Some(own);
    let cases = [
        (fleet(&[1, 2, 3, 4, 5]), "your fleet is already placed"),
        (json!({"fire": "a1"}), "you already fired at A1 (hit)"),
        (json!({"fire": "\u{1b}[2J"}), r#""\u{1b}[2J" is no square"#),
        (json!({"fire": "B7", "twice": true}), "a single key"),
        (json!({"shoot": "B7"}), "unknown variant"),
    ];
    assert_refused::<Battleship>(&view, &cases);
}
