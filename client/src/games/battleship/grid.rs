//! One grid on the full screen, small or large. Every mark has a shape of its own, so colour is only a help.

use fogbound_circuits::battleship::{SIDE, Square};
use fogbound_games::battleship::{Mark, ShotLog, View};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use crate::cli::outline;

/// The columns of the row numbers.
const NUMBERS: u16 = 3;

/// What one square shows.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    Plain(Mark),
    /// The cursor is here.
    Aimed(Mark),
    /// The opponent's last shot fell here.
    LastShot(Mark),
    /// The next ship would lie here.
    Preview,
    /// The next ship would lie here, on top of another.
    Clash,
}

/// A grid's cells, of which the `marked` one is made by `highlight`.
pub(super) fn cells(
    marks: Vec<Mark>,
    marked: Option<Square>,
    highlight: fn(Mark) -> Cell,
) -> Vec<Cell> {
    let cell =
        |(square, mark)| if marked == Some(square) { highlight(mark) } else { Cell::Plain(mark) };
    Square::all().zip(marks).map(cell).collect()
}

/// The columns and the rows of one square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scale(u16, u16);

impl Scale {
    pub const SMALL: Self = Self(3, 1);
    pub const LARGE: Self = Self(4, 2);

    /// The largest scale at which two grids fit side by side.
    pub fn fitting(room: Size) -> Self {
        let large = Self::LARGE.panel();
        if room.width >= 2 * large.width && room.height >= large.height {
            Self::LARGE
        } else {
            Self::SMALL
        }
    }

    /// The room that a grid takes, with its letters, numbers and frame.
    pub const fn panel(self) -> Size {
        Size::new(self.0 * SIDE as u16 + NUMBERS + 4, self.1 * SIDE as u16 + 3)
    }

    /// Draws a grid, and returns where its squares are.
    pub fn draw(self, frame: &mut Frame<'_>, area: Rect, panel: Block<'_>, cells: &[Cell]) -> Rect {
        let [width, height] = [self.0, self.1].map(|size| size * u16::from(SIDE));
        let inner = panel.inner(area).centered_horizontally(Constraint::Length(NUMBERS + width));
        let letters: String =
            ('A'..='J').map(|letter| format!("{letter:^0$}", self.0.into())).collect();
        let mut lines = vec![Line::from(format!("   {letters}")).dim()];
        for (row, number) in cells.chunks(SIDE.into()).zip(1..) {
            for part in 0..self.1 {
                let label = if part == 0 { format!("{number:2} ").dim() } else { "   ".into() };
                let squares = row.iter().map(|&cell| self.span(cell, part.into()));
                lines.push([label].into_iter().chain(squares).collect());
            }
        }
        frame.render_widget(panel, area);
        frame.render_widget(Paragraph::new(lines), inner);
        Rect::new(inner.x + NUMBERS, inner.y + 1, width, height)
    }

    /// One row of a square.
    fn span(self, cell: Cell, row: usize) -> Span<'static> {
        let (mark, [open, close], style) = match cell {
            Cell::Plain(mark) => (mark, [' ', ' '], look(mark).1),
            Cell::Aimed(mark) => (mark, ['[', ']'], look(mark).1.reversed()),
            Cell::LastShot(mark) => (mark, ['(', ')'], look(mark).1.reversed()),
            Cell::Preview => (Mark::Ship, ['[', ']'], Style::new().green()),
            Cell::Clash => (Mark::Ship, ['[', ']'], Style::new().red().bold()),
        };
        let inside = match (cell, self) {
            (Cell::Clash, _) => "!".repeat(self.1.into()),
            (Cell::Plain(Mark::Ship), Self::LARGE) => {
                return Span::styled(["▗▄▄▖", "▝▀▀▘"][row], style);
            }
            (_, Self::LARGE) => large_shape(mark)[row].to_owned(),
            _ => look(mark).0.to_string(),
        };
        Span::styled(format!("{open}{inside}{close}"), style)
    }
}

fn look(mark: Mark) -> (char, Style) {
    match mark {
        Mark::Water => ('·', Style::new().blue()),
        Mark::Ship => ('■', Style::new().cyan()),
        Mark::Pending => ('?', Style::new().yellow()),
        Mark::Miss => ('o', Style::new()),
        Mark::Hit => ('X', Style::new().yellow().bold()),
        Mark::Wreck => ('#', Style::new().red().bold()),
    }
}

/// The two rows of a mark on a large grid.
fn large_shape(mark: Mark) -> [&'static str; 2] {
    match mark {
        Mark::Water => ["· ", "  "],
        Mark::Ship => ["▄▄", "▀▀"],
        Mark::Pending => ["??", "??"],
        Mark::Miss => ["╭╮", "╰╯"],
        Mark::Hit => ["╲╱", "╱╲"],
        Mark::Wreck => ["##", "##"],
    }
}

/// A frame, with the ships that are afloat and sunk along its lower edge.
pub(super) fn panel(
    title: &'static str,
    view: &View,
    log: &ShotLog,
    active: bool,
) -> Block<'static> {
    let ships = log.ships(view.kind).into_iter().map(|ship| {
        let (symbol, style) = look(if ship.is_afloat { Mark::Ship } else { Mark::Wreck });
        Span::styled(format!("{} ", symbol.to_string().repeat(ship.length.into())), style)
    });
    outline(title, active)
        .title_bottom(Line::from_iter([Span::raw(" ")].into_iter().chain(ships)).centered())
}
