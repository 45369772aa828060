//! A picture at the foot of the terminal, which is drawn anew while lines scroll away above it.

use std::io::{self, Write};

use ratatui::crossterm::cursor::MoveToPreviousLine;
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};

use super::full_screen::has_screen;

/// The picture that is on the screen. Without a screen, nothing is drawn.
#[derive(Default)]
pub struct Footer {
    picture: String,
    rows: u16,
}

impl Footer {
    /// Takes the picture away, so that lines can be printed.
    pub fn erase(&mut self) -> io::Result<()> {
        match std::mem::take(self).rows {
            0 => Ok(()),
            rows => {
                execute!(io::stdout(), MoveToPreviousLine(rows), Clear(ClearType::FromCursorDown))
            }
        }
    }

    /// Draws as much of a picture as fits, in the place of the last one.
    pub fn show(&mut self, picture: String) -> io::Result<()> {
        if picture == self.picture || !has_screen() {
            return Ok(());
        }
        self.erase()?;
        let room = terminal::size()?.1.saturating_sub(1);
        let lines: Vec<&str> = picture.lines().take(room.into()).collect();
        let mut out = io::stdout();
        execute!(out, DisableLineWrap)?;
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        self.rows = lines.len() as u16;
        self.picture = picture;
        execute!(out, EnableLineWrap)
    }
}
