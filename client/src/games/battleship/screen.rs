//! Battleship on the full screen: placing and aiming, by keys and by mouse.

use fogbound_circuits::battleship::{Direction, Fleet, SIDE, Ship, Square};
use fogbound_games::battleship::{Battleship, Choice, Mark, View};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect, Size};

use super::grid::{Cell, Scale, cells, panel};
use crate::game::{Illegal, Screen};

/// Battleship's screen: the two grids, with a cursor on the one in use.
#[derive(Default)]
pub struct BattleshipScreen {
    cursor: Square,
    /// Whether a person uses the screen, and so needs to see the cursor at all times.
    is_in_use: bool,
    direction: Direction,
    /// The ships placed so far.
    draft: Option<Fleet>,
    /// Where the squares of the grid in use were last drawn.
    squares: Rect,
}

/// What a key or a click asks for.
enum Intent {
    Confirm,
    Rotate,
    Random,
    Undo,
}

impl BattleshipScreen {
    fn draft(&mut self, view: &View) -> &mut Fleet {
        self.draft.get_or_insert_with(|| Fleet::empty(view.kind))
    }

    fn next_length(&self, view: &View) -> Option<u8> {
        self.draft.as_ref().map_or(Some(view.kind.lengths()[0]), Fleet::next_length)
    }

    /// The next ship at the cursor, pushed back onto the board if it would hang over the edge.
    fn preview(&self, view: &View) -> Option<Ship> {
        let length = self.next_length(view)?;
        let (column, row) = (self.cursor.column(), self.cursor.row());
        let bow = match self.direction {
            Direction::Across => Square::new(column.min(SIDE - length), row),
            Direction::Down => Square::new(column, row.min(SIDE - length)),
        };
        Ship::new(bow?, self.direction, length)
    }

    fn key(&mut self, code: KeyCode) -> Option<Intent> {
        let (column, row) = (self.cursor.column(), self.cursor.row());
        let (column, row) = match code {
            KeyCode::Enter | KeyCode::Char(' ') => return Some(Intent::Confirm),
            KeyCode::Tab | KeyCode::Char('t' | 'T') => return Some(Intent::Rotate),
            KeyCode::Char('r' | 'R') => return Some(Intent::Random),
            KeyCode::Backspace | KeyCode::Char('u' | 'U') => return Some(Intent::Undo),
            KeyCode::Left => (column.saturating_sub(1), row),
            KeyCode::Right => (column + 1, row),
            KeyCode::Up => (column, row.saturating_sub(1)),
            KeyCode::Down => (column, row + 1),
            KeyCode::Char(letter @ ('a'..='j' | 'A'..='J')) => {
                (letter.to_ascii_lowercase() as u8 - b'a', row)
            }
            // Typing "10" visits row 1 and ends on row 10.
            KeyCode::Char(digit @ '0'..='9') => (column, (digit as u8 - b'0' + 9) % SIDE),
            _ => return None,
        };
        self.cursor = Square::new(column, row).unwrap_or(self.cursor);
        None
    }

    fn mouse(&mut self, event: MouseEvent) -> Option<Intent> {
        if !self.squares.contains(Position::new(event.column, event.row)) {
            return None;
        }
        let side = u16::from(SIDE);
        let column = (event.column - self.squares.x) * side / self.squares.width;
        let row = (event.row - self.squares.y) * side / self.squares.height;
        self.cursor = Square::new(column as u8, row as u8)?;
        match event.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Intent::Confirm),
            MouseEventKind::Down(MouseButton::Right) => Some(Intent::Rotate),
            _ => None,
        }
    }

    fn arrange(&mut self, view: &View, intent: Intent) -> Result<Option<Choice>, Illegal> {
        let preview = self.preview(view);
        let direction = self.direction;
        let fleet = self.draft(view);
        match (intent, preview) {
            (Intent::Confirm, None) => return Ok(Some(Choice::Place(fleet.clone()))),
            (Intent::Confirm, Some(ship)) => {
                fleet.place(ship.bow(), direction).map_err(|error| Illegal(error.to_string()))?;
            }
            (Intent::Random, None) => *fleet = Fleet::random(view.kind, &mut rand::rngs::OsRng),
            (Intent::Random, Some(_)) => fleet.fill_at_random(&mut rand::rngs::OsRng),
            (Intent::Undo, _) => _ = fleet.undo(),
            (Intent::Rotate, _) if direction == Direction::Across => {
                self.direction = Direction::Down
            }
            (Intent::Rotate, _) => self.direction = Direction::Across,
        }
        Ok(None)
    }

    fn draft_cells(&mut self, view: &View) -> Vec<Cell> {
        let preview = self.preview(view);
        let fleet = self.draft(view);
        let cell = |square| match (
            preview.is_some_and(|ship| ship.covers(square)),
            fleet.ship_at(square).is_some(),
        ) {
            (true, true) => Cell::Clash,
            (true, false) => Cell::Preview,
            (false, true) => Cell::Plain(Mark::Ship),
            (false, false) => Cell::Plain(Mark::Water),
        };
        Square::all().map(cell).collect()
    }
}

impl Screen<Battleship> for BattleshipScreen {
    const HEIGHT: u16 = Scale::SMALL.panel().height;
    const TALLEST: u16 = Scale::LARGE.panel().height;
    const WIDEST: u16 = 2 * Scale::LARGE.panel().width;
    const MORE_KEYS: &'static [(&'static str, &'static str)] =
        &[("right click", "turn a ship"), ("backspace", "take back an early shot")];

    fn rows_in(room: Size) -> u16 {
        Scale::fitting(room).panel().height
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, asking: bool) {
        let scale = Scale::fitting(area.as_size());
        let area = area.centered_vertically(Constraint::Length(scale.panel().height));
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let placing = view.board.is_none();
        let ours = if placing {
            self.draft_cells(view)
        } else {
            cells(
                view.our_marks(),
                view.ours.shots().last().map(|shot| shot.square),
                Cell::LastShot,
            )
        };
        let is_over = view.their_fleet.is_some() || view.theirs.is_cleared();
        let aiming = !placing && !is_over && (asking || self.is_in_use || view.pending.is_some());
        let theirs = cells(view.their_marks(), aiming.then_some(self.cursor), Cell::Aimed);

        let own = panel(" Your fleet ", view, &view.ours, asking && placing);
        let enemy = panel(" Enemy waters ", view, &view.theirs, asking && !placing);
        let own_squares = scale.draw(frame, left, own, &ours);
        let enemy_squares = scale.draw(frame, right, enemy, &theirs);
        self.squares = if placing { own_squares } else { enemy_squares };
    }

    fn prompt(&self, view: &View) -> String {
        match (&view.board, self.next_length(view)) {
            (Some(_), _) if view.has_last_shot() => format!(
                "Your fleet is sunk. Your last shot draws if it sinks theirs. Aiming at {}.",
                self.cursor
            ),
            (Some(_), _) => format!("Your shot. Aiming at {}.", self.cursor),
            (None, Some(length)) => format!("Place your ship of length {length}."),
            (None, None) => "Press Enter or click to commit to this fleet.".to_owned(),
        }
    }

    fn keys(&self, view: &View) -> &'static [(&'static str, &'static str)] {
        match view.board {
            Some(_) => &[("arrows, B7 or mouse", "aim"), ("enter or click", "fire")],
            None => &[
                ("arrows/mouse", "move"),
                ("enter", "place"),
                ("t", "turn"),
                ("r", "random"),
                ("u", "undo"),
            ],
        }
    }

    fn handle(&mut self, view: &View, event: &Event) -> Result<Option<Choice>, Illegal> {
        self.is_in_use = true;
        let intent = match event {
            Event::Key(key) => self.key(key.code),
            Event::Mouse(mouse) => self.mouse(*mouse),
            _ => None,
        };
        match (intent, &view.board) {
            (Some(intent), None) => self.arrange(view, intent),
            (Some(Intent::Confirm), Some(_)) => view.aim(self.cursor).map(Some),
            _ => Ok(None),
        }
    }

    /// A fleet that is changed is no longer the one that was committed to.
    fn takes_back(&self, view: &View, event: &Event) -> bool {
        match event.as_key_event().map(|key| key.code) {
            Some(KeyCode::Backspace | KeyCode::Char('u' | 'U')) => true,
            Some(KeyCode::Char('r' | 'R')) => view.board.is_none(),
            _ => false,
        }
    }
}
