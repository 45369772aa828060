//! Laser puzzles on the full screen, and the progress that is saved from there.

use std::fs;
use std::path::Path;

use fogbound::lasers::{
    Attempt, Figures, LasersScreen, Level, ProgressFile, PuzzleName, Reward, Sitting, Surroundings,
    Tour, summary,
};
use fogbound::{Day, clock};
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::style::Color;
use ratatui::{Frame, Terminal};
use serde_json::{Value, json};

use crate::puzzles::FILE;
use crate::support::{assert_in_order, fog_command};

const LEFT_CLICK: MouseEventKind = MouseEventKind::Down(MouseButton::Left);
/// The keys that leave the mirror of the first puzzle one turn from its solution.
const NEARLY_FIRST: &str = "vv>>>\nt";

/// What a terminal shows.
struct Shot(Buffer);

impl Shot {
    fn of((width, height): (u16, u16), draw: impl FnOnce(&mut Frame<'_>)) -> Self {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        Self(terminal.draw(draw).unwrap().buffer.clone())
    }

    fn text(&self) -> String {
        let rows = self.0.content.chunks(self.0.area.width.into());
        rows.flat_map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"])).collect()
    }

    /// The column and row at which some text is.
    #[track_caller]
    fn find(&self, wanted: &str) -> (u16, u16) {
        let text = self.text();
        let found = (0..)
            .zip(text.lines())
            .find_map(|(y, row)| Some((row[..row.find(wanted)?].chars().count() as u16, y)));
        found.unwrap_or_else(|| panic!("no {wanted:?} in:\n{text}"))
    }

    fn lacks(&self, unwanted: &str) -> bool {
        !self.text().contains(unwanted)
    }
}

/// The events for some keys, in which `<`, `>`, `^` and `v` are the arrows.
fn keys(keys: &str) -> impl Iterator<Item = Event> {
    let code = |key| match key {
        '<' => KeyCode::Left,
        '>' => KeyCode::Right,
        '^' => KeyCode::Up,
        'v' => KeyCode::Down,
        '\n' => KeyCode::Enter,
        key => KeyCode::Char(key),
    };
    keys.chars().map(move |key| Event::Key(code(key).into()))
}

fn mouse(kind: MouseEventKind, (column, row): (u16, u16)) -> Event {
    Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
}

fn open(level: Level) -> LasersScreen {
    LasersScreen::new(Attempt::new(level), false)
}

/// Sends events to a screen, and gives what it then shows.
fn after(
    screen: &mut LasersScreen,
    size: (u16, u16),
    events: impl IntoIterator<Item = Event>,
) -> Shot {
    events.into_iter().for_each(|event| _ = screen.handle(&event));
    Shot::of(size, |frame| screen.draw(frame, &Surroundings::default()))
}

/// Starts `fog play lasers` in a data folder.
fn tour(data: &Path) -> Tour {
    let sitting = Sitting::new(Some(ProgressFile::in_folder(data)));
    let first = sitting.name().clone();
    Tour::new(sitting, first, false)
}

/// Presses keys in a tour, and gives what it then shows. A claim's proof is tested in `lasers.rs`.
fn press(tour: &mut Tour, pressed: &str) -> Shot {
    let reward = || Reward { bounty: "A bounty.".to_owned(), costs: "Some gas.".to_owned() };
    for event in keys(pressed) {
        tour.handle(&event);
        tour.work(&|_, _| Ok(reward())).unwrap();
    }
    Shot::of((80, 24), |frame| tour.draw(frame))
}

#[test]
fn beams_follow_the_keyboard_and_the_mouse_with_or_without_colour() {
    let size = (80, 24);
    let screen = &mut open(
        Level::parse(FILE.replace("* Tr", "Tr .").replace("solution:", "//").as_bytes()).unwrap(),
    );
    let shot = after(screen, size, []);
    let (x, y) = shot.find("Sr→────────");
    assert_eq!(shot.0[(x + 4, y)].fg, Color::LightRed);
    // A mirror is put down so that it catches the beam.
    after(screen, size, keys(">>>\n")).find("─+◥↙");
    after(screen, size, keys("ttc")).find("Sr→──r───────r──+◢↖");

    after(screen, size, [mouse(LEFT_CLICK, (x + 9, y))]).find("+Fr");
    let right_click = MouseEventKind::Down(MouseButton::Right);
    assert!(after(screen, size, [mouse(right_click, (x + 11, y + 1))]).lacks("+Fr"));
    after(screen, size, [mouse(LEFT_CLICK, (x, y))]).find("A1 holds a fixed piece");
    after(screen, size, [mouse(MouseEventKind::ScrollUp, (x + 17, y))]).find("+║←");

    after(screen, size, keys("u")).find("+◢↖");
    assert!(after(screen, size, keys("r")).lacks("+◢↖"));
    after(screen, size, keys("u")).find("+◢↖");
    after(screen, size, keys("r<1\n")).find("Tr✓");
    // Nothing spoils a solution.
    after(screen, size, keys("\ntxur")).find("Tr✓");
}

#[test]
fn a_board_that_scrolls_says_what_is_out_of_sight() {
    let size = (80, 24);
    let screen = &mut open(Level::built_in().pop().unwrap());
    let shot = after(screen, size, []);
    shot.find("▼ 3 more rows, 1 target");
    assert!(shot.lacks("▲"));

    let shot = after(screen, size, [mouse(MouseEventKind::ScrollDown, (0, 0))]);
    assert_in_order(&shot.text(), &["▲ 1 more row, 1 target", "A   B", "▼ 2 more rows, 1 target"]);
    let shot = after(screen, size, keys("vvv"));
    assert!(shot.lacks("▼"));
    let (x, y) = shot.find("12  ·");
    after(screen, size, [mouse(LEFT_CLICK, (x + 8, y))]).find("mirror B12");

    assert!(after(screen, (80, 30), []).lacks("more row"));
}

#[test]
fn a_larger_terminal_gets_a_larger_board_on_which_clicks_find_their_square() {
    for (size, pitch) in [((80, 24), 2), ((100, 32), 3), ((160, 50), 4)] {
        let screen = &mut open(Level::built_in().swap_remove(14));
        let shot = after(screen, size, []);
        let (left, top) = shot.find(" 1  ·");
        assert_eq!(shot.find(" 9  ·"), (left, top + 8 * pitch));
        let square_h8 = (left + 4 + 7 * 2 * pitch, top + 7 * pitch);
        after(screen, size, [mouse(LEFT_CLICK, square_h8)]).find("mirror H8");
    }
    for size in [(1, 1), (79, 24), (80, 19), (80, 20), (81, 21), (400, 120)] {
        let screen = &mut open(Level::built_in().pop().unwrap());
        let is_too_small = size.0 < 80 || size.1 < 20;
        assert_eq!(after(screen, size, keys("vvvvvvvvvvvv")).lacks("Board"), is_too_small);
    }
}

#[test]
fn the_help_fits_the_smallest_screen_and_any_key_closes_it() {
    let data = tempfile::tempdir().unwrap();
    let tour = &mut tour(data.path());
    press(tour, "?");
    let help = Shot::of((80, 20), |frame| tour.draw(frame)).text();
    assert_in_order(
        &help,
        &["no bomb is lit.", "white.", "✓.", "blue right.", "undo", "proof's time"],
    );
    assert!(!tour.is_ended_by(&keys("q").next().unwrap()));
    press(tour, "n").find("First light");
}

#[test]
fn play_goes_on_where_it_was_left() {
    let data = tempfile::tempdir().unwrap();
    press(&mut tour(data.path()), NEARLY_FIRST);

    let second = &mut tour(data.path());
    press(second, "").find("+║←");
    let solved = press(second, "vv>>>t");
    assert_in_order(
        &solved.text(),
        &["✓ 1 of 16", "Solved: 1 piece, 3 moves, 0:", "Next: Round the wall"],
    );
    assert!(solved.lacks("Some gas."));
    press(second, "$").find("Some gas.");

    let third = &mut tour(data.path());
    press(third, "").find("Round the wall");
    assert_in_order(
        &press(third, "l").text(),
        &["1 of 16 puzzles solved", "✓ 1", "3 moves", "> ", "Round"],
    );
    press(third, "^\n").find("Your best: 1 piece, 3 moves");
    press(third, "vv>>>\nTTTTTT").find("7 moves");
    press(third, "l^^^\n").find("Easy no. 1");
    press(&mut tour(data.path()), "").find("Easy no. 1");
    assert_eq!(summary(data.path()).unwrap().to_string(), "1 of 16 puzzles solved");
}

#[test]
fn players_in_several_terminals_lose_nothing() {
    let data = tempfile::tempdir().unwrap();
    let today = Day::at(clock::system().now());
    let play = |numbers: &[usize]| {
        let mut sitting = Sitting::new(Some(ProgressFile::in_folder(data.path())));
        for &number in numbers {
            let mut attempt = sitting.open(PuzzleName::Campaign(number));
            attempt.choose(&attempt.choices()[0].clone()).unwrap();
            sitting.keep(&mut attempt);
        }
        assert_eq!(sitting.trouble(), None);
    };
    let numbers: Vec<usize> = (1..=16).collect();
    std::thread::scope(|scope| numbers.chunks(2).for_each(|own| _ = scope.spawn(|| play(own))));
    let listed = ProgressFile::in_folder(data.path()).read().unwrap().list(today);
    assert!(listed[..16].iter().all(|puzzle| puzzle.is_started), "{listed:?}");

    // One that only looks at a puzzle does not undo what another has done there since.
    let mut onlooker = tour(data.path());
    let mut player = Sitting::new(Some(ProgressFile::in_folder(data.path())));
    let mut attempt = player.open(PuzzleName::Campaign(1));
    attempt.reset();
    attempt.place_all("mirror D3 nw").unwrap();
    player.keep(&mut attempt);
    press(&mut onlooker, "v>n");
    let best = ProgressFile::in_folder(data.path()).read().unwrap().best(&PuzzleName::Campaign(1));
    assert!(matches!(best, Some(Figures { pieces: 1, .. })));
}

#[test]
fn a_damaged_or_newer_file_is_left_alone_and_the_player_is_told() {
    let data = tempfile::tempdir().unwrap();
    let path = data.path().join("lasers.json");
    for (file, cause) in [
        ("", "it is damaged"),
        (r#"{"format": 1, "solved": {"1": "#, "it is damaged"),
        (r#"{"format": 1, "solved": {}, "unfinished": {}, "stars": 3}"#, "it is damaged"),
        (r#"{"format": 2, "stars": 3}"#, "format 2, which needs a newer release"),
    ] {
        fs::write(&path, file).unwrap();
        let tour = &mut tour(data.path());
        press(tour, NEARLY_FIRST).find("Progress is not saved");
        press(tour, "t").find("Solved");
        assert_eq!(fs::read_to_string(&path).unwrap(), file);
        let error = format!("{:#}", summary(data.path()).unwrap_err());
        assert_in_order(&error, &["lasers.json", "move it away", cause]);
    }
}

#[test]
fn programs_and_scripts_neither_see_nor_change_what_is_saved() {
    let data = tempfile::tempdir().unwrap();
    press(&mut tour(data.path()), &format!("{NEARLY_FIRST}tn\n"));
    let saved = || fs::read(data.path().join("lasers.json")).unwrap();
    let before = saved();
    let run = |arguments: &str, input: &str| {
        let script = data.path().join("script");
        fs::write(&script, input).unwrap();
        let mut fog = fog_command(&format!("{arguments} --data-dir ."), data.path());
        String::from_utf8(fog.stdin(fs::File::open(script).unwrap()).output().unwrap().stdout)
            .unwrap()
    };

    let lines = run(
        "play lasers",
        "undo\nmirror B1 n\nreset\nundo\nlist\n?\nundo\nundo\nreset\nmirror D3 nw\nnext\n",
    );
    assert_in_order(
        &lines,
        &["First light", "nothing to undo", "mirror B1 n, yours", "Stops light", "You won"],
    );
    assert!(!lines.contains("Round the wall"));

    let place = json!({"place": {"square": "B1", "kind": "mirror", "facing": "n"}});
    let choices = [place, json!("reset"), json!("undo"), json!("undo"), json!("undo")];
    let answers = choices.map(|choice| format!("{}\n", json!({"choice": choice}))).concat();
    let events = run("play lasers 2 --json", &answers);
    let events: Vec<Value> = events.lines().map(|line| line.parse().unwrap()).collect();
    let asks = events.iter().filter(|event| event["event"] == "ask");
    let left: Vec<&Value> = asks.map(|ask| &ask["view"]["inventory"][0]["left"]).collect();
    assert_eq!(left, [3, 2, 3, 2, 3, 3]);
    assert!(events.contains(&json!({"event": "refused", "reason": "there is nothing to undo"})));
    assert_eq!(saved(), before);

    let listed: Value = run("lasers puzzles --json", "").parse().unwrap();
    assert_eq!(listed["puzzles"][0]["best"]["pieces"], 1);
    assert_eq!(listed["puzzles"][1]["is_started"], true);
    assert_eq!(listed["summary"]["campaign_solved"], 1);
    assert_in_order(
        &run("lasers puzzles", ""),
        &["✓ 1", "solved: 1 piece", "started", "daily", "hard-1"],
    );
}
