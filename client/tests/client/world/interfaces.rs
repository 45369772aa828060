//! The map, the lines and the commands.

use fogbound::arena::Played;
use fogbound::game::{Lines, Reply, Screen};
use fogbound::world::{
    Event, EventKind, Open, Terms, Traces, Tracks, View, World, WorldLines, WorldScreen,
};
use fogbound_circuits::world::Door::{self, Locked, Wall};
use fogbound_circuits::world::{Biome, Content, Position, Room};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::{Value, json};

use crate::support::{assert_in_order, fog};

pub fn at(x: i32, y: i32) -> Position {
    Position::new(x, y).unwrap()
}

/// The view of an explorer who stands on a key, and has seen an exit beyond a lock.
pub fn view() -> View {
    let mut view = View::new(0, 3, Terms { limit: 160, period: 0 });
    let room = |doors, content, biome| Room { doors, content, biome };
    let rooms = [
        (at(12, 15), room([Wall, Door::Open, Wall, Wall], Content::Exit, Biome::Tide)),
        (at(13, 15), room([Wall, Door::Open, Wall, Door::Open], Content::Nothing, Biome::Tide)),
        (at(14, 15), room([Wall, Locked, Wall, Door::Open], Content::Nothing, Biome::Ember)),
        (at(18, 14), room([Wall, Wall, Door::Open, Wall], Content::Nothing, Biome::Moss)),
        (at(15, 15), room([Door::Open, Locked, Wall, Locked], Content::Key, Biome::Ember)),
    ];
    for (position, room) in rooms {
        view.position = position;
        view.see(&Played::default(), room);
    }
    view
}

pub fn draw(screen: &mut WorldScreen, view: &View) -> String {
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
    let expected = r#"Keys: ember
Exits: (12,15)
Shrines to see: (15,12), (18,15 moss)
    12  13  14  15  16  17  18
                           ┌───┐
14              ░░░        │" "│
   ┌───────────╴   ╷       ╵   ╵
15 │~⌂~ ~ ~ ^ ^e^@♦T░░░ ░░░ "○"
   └───────────────┘   ·   ·
16              ░░░ : : : : ░░░
                   ·   ·   ·
17              ░░░ : : : : ░░░
                   ·   ·   ·
18   ○           ○  ░░░ ░░░  ○"#;
    assert_eq!(picture(&view), expected);

    view.progress.era = 1;
    assert_in_order(&picture(&view), &["Exits: none", "┆~○~ ~ ~ ^ ^e^@♦T"]);
    assert_in_order(
        &draw(&mut WorldScreen::default(), &view),
        &["♦ ember key e lock", "- tide key  T lock", "no exit known", "┄ shifted"],
    );
}

#[test]
fn rivals_are_drawn_only_where_the_mode_shows_them_and_the_map_follows_the_explorer() {
    let mut view = view();
    let screen = &mut WorldScreen::default();
    view.progress.note_keys(&Played::default(), 2, true);
    assert_in_order(
        &draw(screen, &view),
        &["- moss key", "exit 3 moves away", "Rival 1 unseen", "Rival 2 found 3 keys"],
    );
    let names = ["You", "Ada", "Bo"].map(String::from);
    let story = <WorldLines as Lines<World<Open>>>::story(&[&view], &names);
    assert_eq!(story.last().unwrap(), "Bo found the last of the three keys.");

    assert!(
        Screen::<World<Open>>::prompt(screen, &view).starts_with("A rival has found all three")
    );

    view.progress.positions.insert(1, at(12, 15));
    view.progress.trails.insert((at(11, 15), 1));
    view.progress.dead.0 = 0b100;
    assert_in_order(&draw(screen, &view), &["• │~1⌂ ~ ~", "1 at 12,15", "2 dropped out"]);

    for corner in [at(0, 0), at(31, 31)] {
        view.position = corner;
        view.see(&Played::default(), Room { biome: Biome::Tide, ..Room::HALL }.at(corner));
        assert!(draw(screen, &view).contains("~@"));
    }
}

#[test]
fn the_map_shows_footprints_company_faded_rooms_and_answers_by_name() {
    let mut view = view();
    let screen = &mut WorldScreen::default();
    view.traces.insert(at(12, 15), Traces { remembered_by: [1; 6], nearby: [0; 6], present: 0 });
    view.traces.insert(
        at(15, 15),
        Traces { remembered_by: [0, 1, 0, 0, 0, 0], nearby: [0; 6], present: 0 },
    );
    view.progress.by_name = Some(false);
    assert_in_order(
        &draw_in::<Tracks>(screen, &view),
        &["Answers anonymous", "│∴⌂~ ~ ~ ^ ^e^@♦T", "∴ footprints"],
    );

    view.traces.insert(at(15, 15), Traces { remembered_by: [1; 6], nearby: [0; 6], present: 1 });
    view.faded.insert(at(12, 15));
    view.progress.by_name = Some(true);
    let expected =
        ["Answers by name", "no exit known", "┆∴○~ ~ ~ ^ ^e?@♦T", "┄ faded", "? someone is here"];
    assert_in_order(&draw_in::<Tracks>(screen, &view), &expected);
}

#[test]
fn a_run_of_answers_by_name_is_told_once() {
    use EventKind::{ByName, Moved};
    let mut view = View::new(0, 3, Terms { limit: 160, period: 0 });
    let kinds = [Moved(0), ByName(0), Moved(0), ByName(0), Moved(0), Moved(0), ByName(0)];
    let names = ["You".to_owned()];
    let told = kinds.map(|kind| {
        view.progress.events.push(Event { round: 0, kind });
        <WorldLines as Lines<World<Tracks>>>::story(&[&view], &names).len() - 1
    });
    assert_eq!(told, [0, 1, 1, 1, 1, 1, 2]);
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
fn a_person_plays_in_lines_and_answers_without_being_asked() {
    let typed = b"sideways\x1b\nUP\nboard\nh\nhall\ngo exit\nGo (18, 17)\nstay\n";
    let run = fog("play world --mode open --moves 6", Some(typed));
    let expected = [
        "world-open",
        "This is a race",
        "Move 1 of 6. 16,16 is the hall. Doors: up, right, down, left.",
        "\"sideways\\u{1b}\" is not one of up, right",
        "You went up to 16,15.",
        "Move 2 of 6. 16,15 is a",
        "Keys: ",
        "h could mean left or hall",
        "You returned to the hall",
        "\nYou know of no exit.\n",
        "You went right to 18,17.",
        "Move 6 of 6. 18,17 is a",
        "You stayed.",
        "The moves ran out.",
    ];
    assert_in_order(&run.out, &expected);
    assert!(!run.out.contains("Move 4") && !run.out.contains("Move 5"), "{}", run.out);
}

#[test]
fn a_program_travels_with_one_choice() {
    let typed = b"{\"choice\":{\"travel\":{\"x\":18,\"y\":17}}}\n{\"choice\":\"stay\"}\n";
    let run = fog("play world --mode open --moves 4 --json", Some(typed));
    let events = run.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let asks: Vec<Value> = events
        .filter(|event| event["event"] == "ask")
        .map(|ask| json!([ask["view"]["moves"], ask["view"]["position"]]))
        .collect();
    assert_eq!(asks, [json!([0, {"x": 16, "y": 16}]), json!([3, {"x": 18, "y": 17}])]);
}

#[test]
fn a_shut_way_gets_a_plain_note_in_lines() {
    let note = |line| match Lines::<World<Open>>::read(&mut WorldLines, &view(), line) {
        Ok(Reply::Say(note)) => note,
        _ => panic!("{line} got no note"),
    };
    assert_eq!(note("down"), "A wall blocks the way down.");
    assert_eq!(note("r"), "The way right is locked, and needs the tide key.");
    assert_eq!(note("go 16 15"), "You know no way to 16,15 that your keys open.");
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
