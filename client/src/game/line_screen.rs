//! A full screen for any game that can be played in lines.

use fogbound_core::game::{Game, Illegal, Lines, Reply};
use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Paragraph;

use super::screen::Screen;
use crate::terminal::panel;

/// The most characters of a line, which is what fits the input's row.
const LONGEST_INPUT: usize = 72;

/// A [`Screen`] that shows the picture of `L`, and gives it the lines that are typed below that.
///
/// A picture gets 13 rows on the smallest terminal, and up to 26. If it has more, its top is cut.
#[derive(Default)]
pub struct LineScreen<L> {
    lines: L,
    typed: String,
    /// The last [`Reply::Say`].
    said: String,
}

impl<G: Game, L: Lines<G>> Screen<G> for LineScreen<L> {
    const HEIGHT: u16 = 15;
    const TALLEST: u16 = 28;
    const TAKES_ALL_LETTERS: bool = true;

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, view: &G::View, asking: bool) {
        let panel = panel(&format!(" {} ", G::NAME));
        let panel =
            panel.title_bottom(if asking { format!(" > {}_ ", self.typed) } else { "".into() });
        let said = self.said.lines().count() as u16;
        let [top, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(said)])
            .areas(panel.inner(area));
        let picture = L::picture(view);
        let cut = (picture.lines().count() as u16).saturating_sub(top.height);
        frame.render_widget(panel, area);
        frame.render_widget(Paragraph::new(picture).scroll((cut, 0)), top);
        frame.render_widget(Paragraph::new(&*self.said), bottom);
    }

    fn prompt(&self, view: &G::View) -> String {
        self.lines.prompt(view)
    }

    fn keys(&self, _: &G::View) -> &'static [(&'static str, &'static str)] {
        &[("enter", "send the line"), ("backspace", "erase")]
    }

    fn is_typing(&self) -> bool {
        !self.typed.is_empty()
    }

    fn handle(&mut self, view: &G::View, event: &Event) -> Result<Option<G::Choice>, Illegal> {
        match event.as_key_event().map(|key| key.code) {
            Some(KeyCode::Enter) if !self.typed.trim().is_empty() => {
                let line = std::mem::take(&mut self.typed);
                self.said.clear();
                match self.lines.read(view, line.trim())? {
                    Reply::Chosen(choice) => return Ok(Some(choice)),
                    Reply::ChosenImplicitly(choice) => {
                        self.typed = line;
                        return Ok(Some(choice));
                    }
                    Reply::Say(text) => self.said = text,
                }
            }
            Some(KeyCode::Backspace) => _ = self.typed.pop(),
            Some(KeyCode::Char(key)) if !key.is_control() && self.typed.len() < LONGEST_INPUT => {
                self.typed.push(key);
            }
            _ => {}
        }
        Ok(None)
    }
}
