//! One page of the menu on the screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::entries::{Action, MenuEntry};
use crate::terminal::{FOG, key_line, panel, wrap};

const WIDTH: u16 = 100;
/// The columns of an entry's label.
const LABEL: usize = 16;
/// The column in which the line about an entry starts.
const INDENT: usize = LABEL + 3;
/// The columns of the border, the padding and an ellipsis.
const MARGINS: u16 = 5;

/// Entries under their headings, of which one is chosen.
#[derive(Default)]
pub(super) struct List {
    pub entries: Vec<MenuEntry>,
    pub chosen: usize,
    /// Where each entry in sight was last drawn.
    drawn: Vec<(Rect, usize)>,
}

impl List {
    /// The entry at a place on the screen.
    pub fn entry_at(&self, position: Position) -> Option<usize> {
        self.drawn.iter().find(|(area, _)| area.contains(position)).map(|&(_, entry)| entry)
    }

    /// Draws the page under a `remark`, and over its `keys`.
    pub fn draw(&mut self, frame: &mut Frame<'_>, remark: &str, keys: &[(&str, &str)]) {
        let area = frame.area().centered_horizontally(Constraint::Max(WIDTH));
        let rows = self.rows(area.width);
        let parts =
            [Constraint::Length(1), Constraint::Max(rows.len() as u16 + 2), Constraint::Length(1)];
        let [header, body, foot] = Layout::vertical(parts).areas(area);
        frame.render_widget(
            Line::from_iter([" Fogbound".bold(), format!("  {remark}").dim()]),
            header,
        );
        frame.render_widget(key_line(keys.iter().copied()), foot);

        let command = match self.entries.get(self.chosen).map(|entry| &entry.action) {
            Some(Action::Run(picked)) => format!(" {FOG} {:.60} ", picked.arguments.join(" ")),
            _ => String::new(),
        };
        let panel = panel("").title_bottom(command.reset().dim());
        let inner = panel.inner(body);
        let chosen_row = rows.iter().position(|(_, entry)| *entry == Some(self.chosen));
        let top = (chosen_row.unwrap_or_default() + 2)
            .min(rows.len())
            .saturating_sub(inner.height.into());
        let in_sight = inner.rows().zip(&rows[top..]);
        self.drawn = in_sight.filter_map(|(area, (_, entry))| Some((area, (*entry)?))).collect();
        let lines: Vec<Line<'_>> = rows.into_iter().skip(top).map(|(line, _)| line).collect();
        frame.render_widget(Paragraph::new(lines).block(panel), body);
    }

    /// Each row, with the entry that it shows unless it is a heading.
    fn rows(&self, columns: u16) -> Vec<(Line<'static>, Option<usize>)> {
        let room = columns.saturating_sub(INDENT as u16 + MARGINS);
        let mut rows = Vec::new();
        let mut section = "";
        for (place, entry) in self.entries.iter().enumerate() {
            if std::mem::replace(&mut section, entry.section) != entry.section {
                rows.push((entry.section.bold().into(), None));
            }
            let label = format!("{:LABEL$.LABEL$} ", entry.label);
            let label = if place == self.chosen {
                format!("▶ {label}").green().bold()
            } else {
                format!("  {label}").into()
            };
            // A long line about the chosen entry goes on in further rows, and any other is cut short.
            let about = wrap(&entry.about, room, &FOG.to_string());
            let is_cut = place != self.chosen && about.len() > 1;
            let first = about[0].clone() + if is_cut { "…" } else { "" };
            rows.push((Line::from_iter([label, first.dim()]), Some(place)));
            for more in about.iter().skip(1).filter(|_| !is_cut) {
                rows.push((format!("{:INDENT$}{more}", "").dim().into(), Some(place)));
            }
        }
        rows
    }
}
