//! The keys and the mouse on the world's screen.

use fogbound::game::{Illegal, Screen};
use fogbound::world::{Choice, Open, World, WorldScreen};
use fogbound_circuits::world::{Direction, Step};
use ratatui::crossterm::event::KeyCode::{self, Char, Down, Enter, Left, Right, Tab, Up};
use ratatui::crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::interfaces::{at, draw, view};

fn handle(screen: &mut WorldScreen, event: Event) -> Result<Option<Choice>, Illegal> {
    Screen::<World<Open>>::handle(screen, &view(), &event)
}

/// The choices that these keys make.
fn press(screen: &mut WorldScreen, codes: &[KeyCode]) -> Vec<Choice> {
    codes.iter().filter_map(|&code| handle(screen, Event::Key(code.into())).ok()?).collect()
}

#[test]
fn arrows_and_hjkl_walk() {
    let screen = &mut WorldScreen::default();
    let walks = Direction::ALL.map(|way| Choice::Step(Step::Walk(way)));
    assert_eq!(press(screen, &[Up, Right, Down, Left]), walks);
    assert_eq!(press(screen, &['k', 'l', 'J', 'h'].map(Char)), walks);
    let others = [Step::Stay.into(), Choice::TravelToExit];
    assert_eq!(press(screen, &[' ', 'x', 'e'].map(Char)), others);
}

#[test]
fn the_hall_takes_its_key_twice_in_a_row() {
    let screen = &mut WorldScreen::default();
    let Illegal(warning) = handle(screen, Event::Key(Char('b').into())).unwrap_err();
    assert!(warning.contains("lose any keys"));
    assert_eq!(press(screen, &['x', 'b', 'x'].map(Char)), []);
    assert_eq!(press(screen, &['b', 'b', 'b'].map(Char)), [Step::Hall.into()]);
}

#[test]
fn the_cursor_shows_a_route_and_travels_it() {
    let screen = &mut WorldScreen::default();
    assert_eq!(press(screen, &[Char('g'), Left, Left, Left]), []);
    let drawn = draw(screen, &view());
    assert!(
        drawn.contains("[⌂] ~*~ ^*^e^@♦") && drawn.contains("12,15 is 3 moves away"),
        "{drawn}"
    );
    press(screen, &[Down]);
    assert!(draw(screen, &view()).contains("No known way leads to 12,16"));
    assert_eq!(press(screen, &[Up, Enter, Enter]), [Choice::Travel(at(12, 15))]);
    assert_eq!(press(screen, &[Char('g'), Left, Char('g'), Enter]), []);

    let places = [at(15, 14), at(12, 15)].map(Choice::Travel);
    assert_eq!(press(screen, &[Tab, Tab, Tab, Enter, Tab, Tab, Enter]), places);
}

#[test]
fn a_click_travels_to_the_room_under_it() {
    let screen = &mut WorldScreen::default();
    let drawn = draw(screen, &view());
    let mut click_on = |mark: char| {
        let find = |(row, line): (u16, &str)| Some((row, line.chars().position(|c| c == mark)?));
        let (row, column) =
            (0..).zip(drawn.lines()).filter_map(find).min_by_key(|at| at.1).unwrap();
        let kind = MouseEventKind::Down(MouseButton::Left);
        let click = MouseEvent { kind, column: column as u16, row, modifiers: KeyModifiers::NONE };
        handle(screen, Event::Mouse(click)).unwrap()
    };
    assert_eq!(click_on('⌂'), Some(Choice::Travel(at(12, 15))));
    assert_eq!([click_on('@'), click_on('╭')], [None; 2]);
}
