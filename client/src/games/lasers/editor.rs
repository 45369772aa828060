//! The board and the list of pieces on the full screen, with the keys and clicks that change an attempt.

use fogbound_circuits::lasers::{Kind, Piece, Square};
use fogbound_games::lasers::drawing::{self, Feature};
use fogbound_games::lasers::{Attempt, notation, rules};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::board_panel::{BoardPanel, style};
use crate::cli::panel;

/// What an event came to.
pub enum Edit {
    /// It means nothing here.
    Ignored,
    /// It was obeyed.
    Done,
    /// It was refused, for this reason.
    Refused(String),
}

impl From<Result<(), String>> for Edit {
    fn from(outcome: Result<(), String>) -> Self {
        outcome.map_or_else(Self::Refused, |()| Self::Done)
    }
}

/// An attempt, with a cursor and a chosen piece.
pub struct Editor {
    /// The puzzle as it stands.
    pub attempt: Attempt,
    /// Whether beams name their colour.
    pub letters: bool,
    cursor: Square,
    /// The chosen piece's place among the puzzle's pieces.
    chosen: usize,
    board: BoardPanel,
    /// Where the list of pieces was last drawn.
    pieces: Rect,
}

impl Editor {
    /// Puts the cursor at the top left, and chooses the first piece that is left.
    pub fn new(attempt: Attempt, letters: bool) -> Self {
        let mut editor = Self {
            attempt,
            letters,
            cursor: Square::default(),
            chosen: 0,
            board: BoardPanel::default(),
            pieces: Rect::default(),
        };
        editor.choose_one_that_is_left();
        editor
    }

    /// Takes a key press or a mouse event.
    pub fn handle(&mut self, event: &Event) -> Edit {
        match event {
            Event::Mouse(mouse) => self.mouse(*mouse),
            _ => event.as_key_press_event().map_or(Edit::Ignored, |key| self.key(key.code)),
        }
    }

    fn stock(&self) -> Vec<Piece> {
        self.attempt.level.puzzle.inventory.pieces().collect()
    }

    fn key(&mut self, code: KeyCode) -> Edit {
        let column = self.cursor.column();
        let row = self.cursor.row();
        let kinds = self.stock().len().max(1);
        match code {
            KeyCode::Tab => self.chosen = (self.chosen + 1) % kinds,
            KeyCode::BackTab => self.chosen = (self.chosen + kinds - 1) % kinds,
            KeyCode::Char(digit @ '1'..='9') => {
                self.chosen = (digit as usize - '1' as usize).min(kinds - 1)
            }
            KeyCode::Char('c') => self.letters ^= true,
            KeyCode::Left => self.go_to(column.saturating_sub(1), row),
            KeyCode::Right => self.go_to(column + 1, row),
            KeyCode::Up => self.go_to(column, row.saturating_sub(1)),
            KeyCode::Down => self.go_to(column, row + 1),
            KeyCode::PageUp => self.go_to(column, 0),
            KeyCode::PageDown => self.go_to(column, u8::MAX),
            _ => return self.change(code),
        }
        Edit::Done
    }

    /// Makes the change that a key stands for. A solved board stays as it is, so that one press too many
    /// does not spoil it.
    fn change(&mut self, code: KeyCode) -> Edit {
        if self.attempt.solution().is_some() {
            return Edit::Ignored;
        }
        let outcome = match code {
            KeyCode::Enter | KeyCode::Char(' ') => self.place_or_turn(),
            KeyCode::Char('t') => self.attempt.turn(self.cursor, 1),
            KeyCode::Char('T') => self.attempt.turn(self.cursor, 7),
            KeyCode::Backspace | KeyCode::Delete | KeyCode::Char('x') => {
                self.attempt.remove(self.cursor)
            }
            KeyCode::Char('u') => self.attempt.undo(),
            KeyCode::Char('r') => {
                self.attempt.reset();
                Ok(())
            }
            _ => return Edit::Ignored,
        };
        if outcome.is_ok() {
            self.choose_one_that_is_left();
        }
        outcome.into()
    }

    fn mouse(&mut self, event: MouseEvent) -> Edit {
        let point = Position::new(event.column, event.row);
        if self.pieces.contains(point) && event.kind == MouseEventKind::Down(MouseButton::Left) {
            self.chosen = usize::from(point.y - self.pieces.y);
            return Edit::Done;
        }
        let square = self.board.square_at(point);
        let is_on_own_piece = square.is_some_and(|square| self.attempt.is_placed(square));
        let in_sight = self.board.rows.clone();
        let key = match event.kind {
            MouseEventKind::Down(MouseButton::Left) => Some(KeyCode::Enter),
            MouseEventKind::Down(MouseButton::Right) => Some(KeyCode::Delete),
            MouseEventKind::ScrollDown if is_on_own_piece => Some(KeyCode::Char('t')),
            MouseEventKind::ScrollUp if is_on_own_piece => Some(KeyCode::Char('T')),
            MouseEventKind::ScrollDown if in_sight.end < self.attempt.size().1 => {
                self.go_to(self.cursor.column(), in_sight.end);
                return Edit::Done;
            }
            MouseEventKind::ScrollUp if in_sight.start > 0 => {
                self.go_to(self.cursor.column(), in_sight.start - 1);
                return Edit::Done;
            }
            _ => None,
        };
        let Some(square) = square else { return Edit::Ignored };
        self.go_to(square.column(), square.row());
        key.map_or(Edit::Ignored, |key| self.change(key))
    }

    /// Moves the cursor to the nearest square of the board.
    fn go_to(&mut self, column: u8, row: u8) {
        let (width, height) = self.attempt.size();
        self.cursor = Square::new(column.min(width - 1), row.min(height - 1)).unwrap_or_default();
    }

    /// Turns the piece at the cursor, or places the chosen one there so that it catches the light.
    fn place_or_turn(&mut self) -> Result<(), String> {
        if self.attempt.is_placed(self.cursor) {
            return self.attempt.turn(self.cursor, 1);
        }
        let piece = *self.stock().get(self.chosen).ok_or("this puzzle has no pieces")?;
        self.attempt.place(self.cursor, self.attempt.facing_the_light(self.cursor, piece))
    }

    /// Moves the choice on from a piece that has run out.
    fn choose_one_that_is_left(&mut self) {
        let stock = self.stock();
        let spare = self.attempt.spare();
        let mut in_turn = (0..stock.len()).map(|step| (self.chosen + step) % stock.len());
        self.chosen = in_turn.find(|&at| spare.count(stock[at]) > 0).unwrap_or(self.chosen);
    }

    /// Draws the board, and the pieces beside it.
    pub fn draw(&mut self, frame: &mut Frame<'_>, board: Rect, sidebar: Rect) {
        self.board.draw(frame, board, &self.attempt, self.cursor, self.letters);
        let stock = self.stock();
        let spare = self.attempt.spare();
        let entry = |(at, &piece): (usize, &Piece)| {
            let marker = if at == self.chosen { '>' } else { ' ' };
            let left = spare.count(piece);
            let shown =
                if piece.kind == Kind::Mirror { piece.facing.turned(1) } else { piece.facing };
            let symbol = drawing::symbol(Piece { facing: shown, ..piece });
            let feature = if left == 0 { Feature::Faint } else { Feature::Piece(piece.colour) };
            Line::styled(
                format!("{marker}{left:2} {symbol:2} {}", notation::name(piece)),
                style(feature),
            )
        };
        let mut lines: Vec<Line<'_>> = stock.iter().enumerate().map(entry).collect();

        let here = self.attempt.grid()[self.cursor];
        let (heading, explained) = match (here.kind, stock.get(self.chosen)) {
            (Kind::Empty, Some(&chosen)) if spare.count(chosen) > 0 => {
                (format!("{}: place a {}", self.cursor, notation::name(chosen)), chosen.kind)
            }
            (Kind::Empty, _) => (self.cursor.to_string(), Kind::Empty),
            (kind, _) => (notation::placement(self.cursor, here), kind),
        };
        // The hint comes first, so that it keeps its place while the cursor moves.
        let hint = Line::from(self.attempt.level.hint.clone());
        lines.extend([Line::default(), hint, Line::default(), heading.bold().into()]);
        lines.push(rules::effect(explained).dim().into());

        let panel = panel(if stock.len() > 1 { " Pieces: tab chooses " } else { " Pieces " });
        self.pieces = Rect { height: stock.len() as u16, ..panel.inner(sidebar) };
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }).block(panel), sidebar);
    }
}
