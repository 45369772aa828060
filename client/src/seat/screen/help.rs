//! The rules and the keys, which `?` lays over the game.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};

use super::layout::WIDTH;
use super::panels::wrapped;
use super::state::{Mode, Ui};
use crate::game::{Playable, Screen};
use crate::terminal::{key_line, panel};

impl<G: Playable> Ui<'_, G> {
    /// Draws the help from its line `top` on, or from as far down as it can be scrolled.
    pub(super) fn draw_help(&mut self, frame: &mut Frame<'_>, area: Rect, top: u16) {
        let area = area.centered_horizontally(Constraint::Length(WIDTH));
        let inner = panel("").inner(area);
        let lines = self.help(inner.width);
        let hidden = (lines.len() as u16).saturating_sub(inner.height);
        let top = top.min(hidden);
        self.mode = Mode::Reading(top);
        let hint = if hidden > 0 {
            " ↑ ↓ scroll, and any other key goes back "
        } else {
            " Any key goes back "
        };
        let panel =
            panel(" How to play ").title_bottom(Line::from(hint.reset().dim()).right_aligned());
        let area = Rect { height: area.height.min(lines.len() as u16 + 2), ..area };
        frame.render_widget(Clear, area);
        frame.render_widget(Paragraph::new(lines).scroll((top, 0)).block(panel), area);
    }

    fn help(&self, columns: u16) -> Vec<Line<'static>> {
        let now = &self.session.now;
        let rules = if G::HOW_TO_PLAY.is_empty() { G::ABOUT } else { G::HOW_TO_PLAY };
        let mut lines = Vec::new();
        for paragraph in rules.lines().filter(|paragraph| !paragraph.is_empty()) {
            lines.extend(wrapped(&paragraph.into(), columns));
            lines.push(Line::default());
        }
        let own = now.view.iter().flat_map(|view| self.game.keys(view.of::<G>()));
        let talk = now.has_talk.then_some(("/", "say a phrase"));
        let quit = if now.is_staked { "leave or resign" } else { "resign" };
        let general =
            talk.into_iter().chain([("$", "gas and proof times"), (self.quit_key(), quit)]);
        let mut row = Line::default();
        for key in own.chain(G::Screen::MORE_KEYS).copied().chain(general) {
            let entry = key_line([key].into_iter());
            if row.width() + entry.width() > columns.into() {
                lines.push(std::mem::take(&mut row));
            }
            row.spans.extend(entry.spans.into_iter().chain([" ".into()]));
        }
        lines.push(row);
        lines
    }
}
