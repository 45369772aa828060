//! The board on the full screen: as large as fits, and scrolled if it must be.

use std::ops::Range;

use fogbound_circuits::lasers::{Colour, Kind, Square};
use fogbound_games::lasers::Attempt;
use fogbound_games::lasers::drawing::{self, Feature, SQUARE_WIDTH, Scale};
use ratatui::Frame;
use ratatui::layout::{Constraint, Position, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::cli::outline;
use crate::units::counted;

/// Where and how the board was last drawn.
pub struct BoardPanel {
    /// The drawing, from its row of column letters down.
    area: Rect,
    scale: Scale,
    /// The rows of squares that are in sight.
    pub rows: Range<u8>,
}

impl Default for BoardPanel {
    fn default() -> Self {
        Self { area: Rect::default(), scale: Scale::SMALL, rows: 0..0 }
    }
}

impl BoardPanel {
    /// The square that was drawn at a point of the screen.
    pub fn square_at(&self, point: Position) -> Option<Square> {
        if !self.area.contains(point) || point.y == self.area.y {
            return None;
        }
        let y = usize::from(point.y - self.area.y) + self.hidden_lines();
        let square = self.scale.square_at(usize::from(point.x - self.area.x), y)?;
        self.rows.contains(&square.row()).then_some(square)
    }

    /// Draws the board, and scrolls only if the cursor would be out of sight.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        area: Rect,
        attempt: &Attempt,
        cursor: Square,
        letters: bool,
    ) {
        let mut panel = outline(" Board ", attempt.solution().is_some());
        let inner = panel.inner(area);
        let (width, height) = attempt.size();
        self.scale = Scale::fitting((width, height), inner.width.into(), inner.height.into());
        let fits = |&rows: &u8| self.scale.extent((width, rows)).1 <= inner.height.into();
        let in_sight = (1..=height).rfind(fits).unwrap_or(1);
        let top = self.rows.start.clamp((cursor.row() + 1).saturating_sub(in_sight), cursor.row());
        let top = top.min(height - in_sight);
        self.rows = top..top + in_sight;

        if let Some(above) = out_of_sight(attempt, '▲', 0..self.rows.start) {
            panel = panel.title_top(above);
        }
        if let Some(below) = out_of_sight(attempt, '▼', self.rows.end..height) {
            panel = panel.title_bottom(below);
        }
        frame.render_widget(panel, area);

        let (columns, lines) = self.scale.extent((width, in_sight));
        self.area =
            inner.centered(Constraint::Length(columns as u16), Constraint::Length(lines as u16));
        let drawn = drawing::draw(attempt, self.scale, letters);
        let (x, y) = self.scale.position(cursor);
        let line = |row: usize| -> Line<'static> {
            let cell = |(column, &(symbol, feature))| {
                let is_cursor = row == y && (x..x + SQUARE_WIDTH).contains(&column);
                let style = style(feature);
                Span::styled(
                    String::from(symbol),
                    if is_cursor { style.not_dim().reversed() } else { style },
                )
            };
            drawn[row].iter().enumerate().map(cell).collect()
        };
        // The column letters stay in sight.
        let shown = [0].into_iter().chain((1..lines).map(|row| row + self.hidden_lines()));
        frame.render_widget(Paragraph::new(shown.map(line).collect::<Vec<_>>()), self.area);
    }

    fn hidden_lines(&self) -> usize {
        usize::from(self.rows.start) * self.scale.pitch()
    }
}

/// Says how many rows are scrolled away, and which sources and targets they hold.
fn out_of_sight(attempt: &Attempt, arrow: char, rows: Range<u8>) -> Option<Line<'static>> {
    if rows.is_empty() {
        return None;
    }
    let mut parts = vec![counted(rows.len(), "more row")];
    for (kind, noun) in [(Kind::Source, "source"), (Kind::Target, "target")] {
        let hidden = attempt.squares().filter(|square| rows.contains(&square.row()));
        let count = hidden.filter(|&square| attempt.grid()[square].kind == kind).count();
        parts.extend((count > 0).then(|| counted(count, noun)));
    }
    Some(Line::from(format!(" {arrow} {} ", parts.join(", ")).yellow().bold()).right_aligned())
}

/// Styles a character. White light and plain pieces take the terminal's own colour, which shows on any
/// background.
pub fn style(feature: Feature) -> Style {
    use Color::*;
    const HUES: [Color; 8] =
        [Reset, LightRed, LightGreen, Yellow, LightBlue, LightMagenta, LightCyan, Reset];
    let hue = |colour: Colour| Style::new().fg(HUES[usize::from(colour.bits())]);
    match feature {
        Feature::Faint => Style::new().dim(),
        Feature::Beam(colour) => hue(colour),
        Feature::Piece(colour) => hue(colour).bold(),
        Feature::Lit(colour) => hue(colour).bold().underlined(),
        Feature::Alarm => Style::new().white().on_red().bold(),
    }
}
