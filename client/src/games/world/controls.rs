//! What the keys do: walking, picking a room with the cursor, and looking at shown paths.

use fogbound_circuits::world::{Content, Direction, Position, Step};
use fogbound_games::world::{Choice, Routes, View};
use ratatui::crossterm::event::KeyCode;

use crate::game::Illegal;

/// What earlier keys have begun.
#[derive(Default)]
pub struct Controls {
    /// The room that is picked to travel to, or to look at.
    pub cursor: Option<Position>,
    /// Whether the last key asked for the hall, so that the same key again goes there.
    wants_hall: bool,
    /// How often the player has asked for the next of the shown paths.
    pages_turned: usize,
}

fn direction(code: KeyCode) -> Option<Direction> {
    match code {
        KeyCode::Up | KeyCode::Char('k') => Some(Direction::Up),
        KeyCode::Right | KeyCode::Char('l') => Some(Direction::Right),
        KeyCode::Down | KeyCode::Char('j') => Some(Direction::Down),
        KeyCode::Left | KeyCode::Char('h') => Some(Direction::Left),
        _ => None,
    }
}

impl Controls {
    /// Takes a key. A choice is checked when its turn comes, since the explorer may be elsewhere by then.
    pub fn press(&mut self, view: &View, code: KeyCode) -> Result<Option<Choice>, Illegal> {
        let code = code.as_char().map_or(code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        let wanted_hall = std::mem::take(&mut self.wants_hall);
        if let Some(way) = direction(code) {
            return Ok(self.go(view, way));
        }
        let choice = match (code, self.cursor) {
            (KeyCode::Enter | KeyCode::Char(' '), Some(goal)) => Choice::Travel(goal),
            (KeyCode::Char(' '), None) => Step::Stay.into(),
            (KeyCode::Char('e'), _) => Choice::TravelToExit,
            (KeyCode::Char('b'), _) if wanted_hall => Step::Hall.into(),
            (KeyCode::Char('b'), _) => {
                self.wants_hall = true;
                let warning =
                    "press b again to go back to the hall, and lose any keys that you hold";
                return Err(Illegal(warning.to_owned()));
            }
            _ => {
                self.look(view, code);
                return Ok(None);
            }
        };
        self.cursor = None;
        Ok(Some(choice))
    }

    /// Takes a click on a room.
    pub fn click(&mut self, view: &View, room: Position) -> Option<Choice> {
        self.wants_hall = false;
        self.cursor = None;
        (room != view.position).then_some(Choice::Travel(room))
    }

    /// The seat whose path is on the map. The player's own map comes after the last of them.
    pub fn shown_seat(&self, view: &View) -> Option<u8> {
        let paths = &view.progress.paths;
        paths.keys().copied().nth(self.pages_turned % (paths.len() + 1))
    }

    /// The room that the map keeps in sight.
    pub fn focus(&self, view: &View) -> Position {
        let shown = self.shown_seat(view).map(|seat| view.progress.paths[&seat].end());
        self.cursor.or(shown).unwrap_or(view.position)
    }

    /// Walks, or moves the cursor while one is out or the match is over.
    fn go(&mut self, view: &View, way: Direction) -> Option<Choice> {
        if self.cursor.is_none() && view.progress.paths.is_empty() {
            return Some(Step::Walk(way).into());
        }
        let from = self.focus(view);
        self.cursor = from.beside(way).or(Some(from));
        None
    }

    /// Takes a key that makes no choice.
    fn look(&mut self, view: &View, code: KeyCode) {
        self.cursor = match code {
            KeyCode::Char('g') if self.cursor.is_none() => Some(view.position),
            KeyCode::Char('g') | KeyCode::Backspace => None,
            KeyCode::Tab => self.next_place(view),
            KeyCode::Char('p') if !view.progress.paths.is_empty() => {
                self.pages_turned += 1;
                None
            }
            _ => self.cursor,
        };
    }

    /// The next room, from the nearest, that is unseen or holds an exit or a key that is lacking.
    fn next_place(&self, view: &View) -> Option<Position> {
        let is_exit = |at| view.certain(at).is_some_and(|room| room.content == Content::Exit);
        let rooms = Routes::known(view).map(|route| route.to);
        let places: Vec<Position> =
            rooms.filter(|&room| view.is_worth_a_visit(room) || is_exit(room)).collect();
        let after = places.iter().skip_while(|&&room| Some(room) != self.cursor).nth(1);
        after.or(places.first()).copied()
    }
}
