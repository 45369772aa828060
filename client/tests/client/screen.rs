//! Battleship's part of the full screen, drawn into a buffer.

use fogbound::battleship::{BattleshipScreen, Choice, View};
use fogbound::game::{Illegal, Screen};
use fogbound_circuits::battleship::{Answer, Direction, FleetKind, Setup};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

fn draw(screen: &mut BattleshipScreen, view: &View) -> Vec<String> {
    let mut terminal = Terminal::new(TestBackend::new(80, BattleshipScreen::HEIGHT)).unwrap();
    let frame = terminal.draw(|frame| screen.draw(frame, frame.area(), view, true)).unwrap();
    frame
        .buffer
        .content
        .chunks(80)
        .map(|row| row.iter().map(|cell| cell.symbol()).collect())
        .collect()
}

fn press(
    screen: &mut BattleshipScreen,
    view: &View,
    keys: &str,
) -> Result<Option<Choice>, Illegal> {
    let code = |key| if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) };
    keys.chars().try_fold(None, |_, key| screen.handle(view, &Event::Key(code(key).into())))
}

/// Clicks where a person sees the square: under its letter, in the `grid`th grid.
fn click(
    screen: &mut BattleshipScreen,
    view: &View,
    grid: usize,
    square: (char, u16),
    button: MouseButton,
) -> Option<Choice> {
    let letters = &draw(screen, view)[1];
    let column =
        letters.chars().enumerate().filter(|(_, c)| *c == square.0).nth(grid).unwrap().0 as u16;
    let kind = MouseEventKind::Down(button);
    let event = MouseEvent { kind, column, row: 1 + square.1, modifiers: KeyModifiers::NONE };
    screen.handle(view, &Event::Mouse(event)).unwrap()
}

#[test]
fn ships_are_placed_by_keyboard_by_mouse_and_at_random() {
    let screen = &mut BattleshipScreen::default();
    let view = View::new(0, FleetKind::Classic);
    assert_eq!(press(screen, &view, "j10\n"), Ok(None));
    assert_eq!(press(screen, &view, "\n"), Err(Illegal("another ship already lies on G10".into())));
    click(screen, &view, 0, ('B', 2), MouseButton::Right);
    click(screen, &view, 0, ('B', 2), MouseButton::Left);
    assert_eq!(press(screen, &view, "e1\nur"), Ok(None));

    let Ok(Some(Choice::Place(fleet))) = press(screen, &view, "\n") else { panic!("no fleet") };
    let ships: Vec<_> =
        fleet.ships().iter().map(|ship| (ship.bow().to_string(), ship.direction())).collect();
    assert_eq!(ships[..2], [("F10".into(), Direction::Across), ("B2".into(), Direction::Down)]);
    assert_eq!(fleet.next_length(), None);
}

#[test]
fn shots_are_aimed_by_keyboard_and_mouse_and_every_mark_shows_without_colour() {
    let screen = &mut BattleshipScreen::default();
    let mut board = Setup::example().board;
    let mut view = View::new(0, FleetKind::Classic);
    for name in ["A5", "B5", "A1", "J1"] {
        let square = name.parse().unwrap();
        view.ours.push(square, board.receive(square));
    }
    view.theirs.push("C1".parse().unwrap(), Answer::Hit);
    view.board = Some(board);

    let fire = |name: &str| Some(Choice::Fire(name.parse().unwrap()));
    assert_eq!(press(screen, &view, "b7\n"), Ok(fire("B7")));
    assert_eq!(press(screen, &view, "c1\n"), Err(Illegal("you already fired at C1 (hit)".into())));
    assert_eq!(click(screen, &view, 0, ('D', 4), MouseButton::Left), None);
    assert_eq!(click(screen, &view, 1, ('J', 1), MouseButton::Left), fire("J1"));

    let rows: Vec<String> = draw(screen, &view).iter().map(|row| row.replace(' ', "")).collect();
    assert_eq!(rows[2], "│1X■■■■····(o)││1··X······[·]│");
    assert!(rows[6].starts_with("│5##·") && rows[12].contains("■■■##─"), "{rows:#?}");
}
