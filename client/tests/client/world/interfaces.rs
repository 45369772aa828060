//! The map, the lines and the commands.

use fogbound::game::{Illegal, Lines, Screen};
use fogbound::world::{
    Open, SeenRoom, Terms, Traces, Tracks, View, World, WorldLines, WorldScreen,
};
use fogbound_circuits::world::Door::{self, Wall};
use fogbound_circuits::world::{Biome, Content, Direction, Position, Room, Step};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};
use serde_json::Value;

use crate::support::{assert_in_order, fog};

fn at(x: i32, y: i32) -> Position {
    Position::new(x, y).unwrap()
}

/// The view of an explorer who stands on a key north of the hall, and came by an exit.
fn view() -> View {
    let mut view = View::new(0, 3, Terms { limit: 160, period: 0 });
    let exit = Room {
        doors: [Wall, Wall, Door::Open, Door::Open],
        content: Content::Exit,
        biome: Biome::Tide,
    };
    let key = Room {
        doors: [Door::Open, Door::Open, Wall, Wall],
        content: Content::Key,
        biome: Biome::Ember,
    };
    view.rooms.extend(
        [(at(16, 15), exit), (at(15, 15), key)].map(|(at, room)| (at, SeenRoom { room, era: 0 })),
    );
    view.position = at(15, 15);
    view.here = Some(key);
    view.keys = view.keys.after(key);
    view
}

fn draw(screen: &mut WorldScreen, view: &View) -> String {
    draw_in::<Open>(screen, view)
}

fn draw_in<M: fogbound::world::Mode>(screen: &mut WorldScreen, view: &View) -> String {
    let mut terminal =
        Terminal::new(TestBackend::new(80, <WorldScreen as Screen<World<Open>>>::HEIGHT)).unwrap();
    let frame =
        terminal.draw(|frame| Screen::<World<M>>::draw(screen, frame, frame.area(), view, true));
    let rows = frame.unwrap().buffer.content.chunks(80);
    rows.map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"]).collect::<String>()).collect()
}

#[test]
fn the_map_shows_rooms_biomes_keys_exits_and_what_a_shift_has_made_uncertain() {
    let mut view = view();
    let picture = <WorldLines as Lines<World<Open>>>::picture;
    let expected = "\
Keys: ember
Exits: (16,15)
 ░░░
╷   ╶───┐
│^@♦ ~⌂~│░░░
└───╴   ╵   ·
 ░░░ : : : : ░░░
    ·   ·   ·
 ░░░ : : : : ░░░
    ·   ·   ·
     ░░░ ░░░";
    assert_eq!(picture(&view), expected);

    view.progress.era = 1;
    assert_in_order(&picture(&view), &["Exits: none", "╷   ╶┄┄┄┐", "│^@♦ ~⌂~┆", "└───╴"]);
    assert_in_order(
        &draw(&mut WorldScreen::default(), &view),
        &["♦ ember key", "no exit known", "┄ shifted"],
    );
}

#[test]
fn rivals_are_drawn_only_where_the_mode_shows_them_and_the_map_follows_the_explorer() {
    let mut view = view();
    let screen = &mut WorldScreen::default();
    assert_in_order(
        &draw(screen, &view),
        &["- moss key", "1 known, 1→", "1 somewhere", "2 somewhere"],
    );
    view.progress.positions.insert(1, at(16, 15));
    view.progress.trails.insert((at(13, 15), 1));
    view.progress.dead.0 = 0b100;
    assert_in_order(&draw(screen, &view), &["•     │^@♦ ~1⌂│", "1 at 16,15", "2 dropped out"]);

    for corner in [at(0, 0), at(31, 31)] {
        view.position = corner;
        view.here = Some(Room { biome: Biome::Tide, ..Room::HALL }.at(corner));
        assert!(draw(screen, &view).contains("~@~"));
    }
}

#[test]
fn the_map_shows_footprints_company_faded_rooms_and_answers_by_name() {
    let mut view = view();
    let screen = &mut WorldScreen::default();
    view.traces.insert(at(16, 15), Traces { remembered_by: [1; 6], present: 0 });
    view.traces.insert(at(15, 15), Traces { remembered_by: [0, 1, 0, 0, 0, 0], present: 0 });
    view.progress.by_name = Some(false);
    assert_in_order(
        &draw_in::<Tracks>(screen, &view),
        &["Answers anonymous", "│^@♦ ∴⌂~│", "∴ footprints"],
    );

    view.traces.insert(at(15, 15), Traces { remembered_by: [1; 6], present: 1 });
    view.faded.insert(at(16, 15));
    view.progress.by_name = Some(true);
    let expected =
        ["Answers by name", "no exit known", "│?@♦ ∴⌂~┆", "? someone is here", "┄ faded"];
    assert_in_order(&draw_in::<Tracks>(screen, &view), &expected);
}

#[test]
#[ignore = "long"]
fn the_demo_with_footprints_answers_through_its_mixer() {
    let run = fog("demo world --mode tracks --players 4 --moves 2 --channel --json", None);
    let report: Value = serde_json::from_str(&run.out).expect(&run.err);
    let mixed = report["log"].as_array().unwrap().iter().filter(|sent| sent["action"] == "mix");
    assert!(mixed.count() == 24 && !run.err.contains("by name"), "{}", run.err);
}

#[test]
fn arrows_walk_and_walls_are_named() {
    let press = |code: KeyCode| {
        Screen::<World<Open>>::handle(
            &mut WorldScreen::default(),
            &view(),
            &Event::Key(code.into()),
        )
    };
    let walk = |way| Ok(Some(Step::Walk(way)));
    assert_eq!(
        [press(KeyCode::Up), press(KeyCode::Right)],
        [walk(Direction::Up), walk(Direction::Right)]
    );
    let taken = |code| view().allow(press(code)?.unwrap());
    assert_eq!(taken(KeyCode::Left), Err(Illegal("a wall blocks the way left".into())));
    assert_eq!(taken(KeyCode::Down), Err(Illegal("a wall blocks the way down".into())));
    assert_eq!(
        [' ', 'h', 'x'].map(|key| press(KeyCode::Char(key)).unwrap()),
        [Some(Step::Stay), Some(Step::Hall), None]
    );
}

#[test]
fn a_person_plays_in_lines_and_answers_without_being_asked() {
    let run = fog("play world --mode open --moves 3", Some(b"sideways\x1b\nUP\nboard\nh\nstay\n"));
    let expected = [
        "world-open on the embedded chain",
        "Move 1 of 3. 16,16 is the hall. Doors: up, right, down, left.",
        "\"sideways\\u{1b}\" is not one of up, right",
        "You went up to 16,15.",
        "Bot went ",
        "Move 2 of 3. 16,15 is a",
        "Keys: ",
        "You returned to the hall.",
        "You stayed.",
        "The moves ran out.",
        "share the pot",
    ];
    assert_in_order(&run.out, &expected);
}

#[test]
fn terms_that_make_no_sense_are_refused_with_the_cause() {
    for (flags, cause) in [
        ("--players 5", "2..=4"),
        ("--moves 0", "1..=1000"),
        ("--mode secret", "traceless, open, tracks"),
        ("--mode open --shift 5", "--shift needs --mode traceless"),
    ] {
        let run = fog(&format!("demo world {flags}"), None);
        assert!(run.code != Some(0) && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn three_explorers_in_a_channel_meet_the_gas_target_and_their_maps_stand_side_by_side() {
    for (flags, game) in [("--moves 1", "world-traceless"), ("--moves 3 --mode open", "world-open")]
    {
        let run = fog(&format!("demo world --players 3 --channel --json {flags}"), None);
        let report: Value = serde_json::from_str(&run.out).expect(&run.err);
        println!("{game}: {} gas", report["gas"]);
        assert_eq!((&report["game"], &report["transactions"]), (&game.into(), &4.into()));
        assert!(report["gas"].as_u64().unwrap() <= 450_000);
        assert_eq!(report["payouts"], Value::from(["11000000000000000"; 3]));
        let has_all =
            |line: &str| line.split_whitespace().eq(["Seat", "0", "Seat", "1", "Seat", "2"]);
        assert!(run.err.lines().any(has_all) && run.err.matches('@').count() == 3, "{}", run.err);
    }
}
