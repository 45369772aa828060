//! Every seat's position side by side, for the demo.

use std::io;

use anyhow::Result;
use ratatui::crossterm::terminal;
use ratatui::layout::{Constraint, Layout};
use ratatui::prelude::CrosstermBackend;
use ratatui::style::Stylize;
use ratatui::widgets::Widget;
use ratatui::{DefaultTerminal, Terminal, TerminalOptions, Viewport};

use crate::game::{Playable, Screen};
use crate::terminal::has_screen;

/// The columns of output that goes to no terminal.
const PAPER_WIDTH: usize = 160;
const GAP: usize = 4;

/// Live positions at the foot of the terminal, with the story scrolling away above them.
pub struct Gallery<G: Playable> {
    terminal: DefaultTerminal,
    screens: Vec<G::Screen>,
}

impl<G: Playable> Gallery<G> {
    pub fn open(seats: usize) -> Result<Self> {
        let rows = (terminal::size()?.1 * 3 / 4).min(G::Screen::TALLEST);
        let options = TerminalOptions { viewport: Viewport::Inline(rows) };
        let terminal = Terminal::with_options(CrosstermBackend::new(io::stdout()), options)?;
        Ok(Self { terminal, screens: (0..seats).map(|_| Default::default()).collect() })
    }

    /// Prints the new lines of the story, and draws each seat's name and view.
    pub fn show<'a>(
        &mut self,
        news: impl Iterator<Item = &'a String>,
        views: &[(&str, &G::View)],
        footer: String,
    ) -> Result<()> {
        for line in news {
            self.terminal.insert_before(1, |buffer| line.as_str().render(buffer.area, buffer))?;
        }
        self.terminal.draw(|frame| {
            let [top, foot] =
                Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
            let columns = Layout::horizontal(vec![Constraint::Fill(1); views.len()]).split(top);
            for (seat, (name, view)) in views.iter().enumerate() {
                self.screens[seat].draw_small(frame, columns[seat], view, name);
            }
            // A hidden cursor would stay hidden after Ctrl-C.
            frame.set_cursor_position((foot.x + (footer.len() as u16).min(foot.width), foot.y));
            frame.render_widget(footer.dim(), foot);
        })?;
        Ok(())
    }

    /// Gives its rows back to plain output.
    pub fn close(mut self) -> Result<()> {
        let top = self.terminal.get_frame().area().as_position();
        self.terminal.clear()?;
        Ok(self.terminal.set_cursor_position(top)?)
    }
}

/// Pictures in plain text, joined into as few rows as the width allows.
pub fn side_by_side(pictures: &[String]) -> Vec<String> {
    let screen = terminal::size().ok().filter(|_| has_screen());
    let width = screen.map_or(PAPER_WIDTH, |(columns, _)| columns.into());
    let widest =
        pictures.iter().flat_map(|picture| picture.lines()).map(|line| line.chars().count());
    let column = widest.max().unwrap_or_default() + GAP;
    let join = |row: &[String]| {
        let height = row.iter().map(|picture| picture.lines().count()).max().unwrap_or_default();
        let line = |at| {
            let cells = row.iter().map(|picture| picture.lines().nth(at).unwrap_or_default());
            let line: String = cells.map(|cell| format!("{cell:column$}")).collect();
            line.trim_end().to_owned()
        };
        (0..height).map(line).collect::<Vec<_>>().join("\n")
    };
    pictures.chunks(((width + GAP) / column).max(1)).map(join).collect()
}
