//! The full screen, and the parts that all games draw on it.

use std::io::{self, IsTerminal};

use anyhow::Result;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::execute;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Padding};

/// Whether the full screen can be used.
pub fn has_screen() -> bool {
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    !dumb && io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// A line that lists keys, each with what it does.
pub fn key_line<'a>(keys: impl Iterator<Item = (&'a str, &'a str)>) -> Line<'static> {
    keys.flat_map(|(key, does)| [format!(" {key} ").cyan(), format!("{does} ").dim()]).collect()
}

/// The terminal in full-screen mode. It is given back when this is dropped, also after an error or a panic.
pub struct FullScreen(pub DefaultTerminal);

impl FullScreen {
    /// Switches to the full screen, and asks for mouse events.
    pub fn enter() -> Result<Self> {
        let screen = Self(ratatui::try_init()?);
        execute!(io::stdout(), EnableMouseCapture)?;
        Ok(screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        _ = execute!(io::stdout(), DisableMouseCapture);
        ratatui::restore();
    }
}

/// A titled border with room at its sides.
pub fn panel(title: &str) -> Block<'static> {
    outline(title, false).padding(Padding::horizontal(1))
}

/// A titled border, lit while it is `active`.
pub fn outline(title: &str, active: bool) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if active { Color::Green } else { Color::DarkGray })
        .title(title.to_owned().reset().bold())
}
