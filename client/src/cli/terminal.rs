//! What every game's two interfaces need of a terminal.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::Result;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::execute;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Padding};

use crate::game::Illegal;

/// Far more than any move needs.
const LONGEST_LINE: u64 = 1000;

/// Whether the full screen can be used.
pub fn has_screen() -> bool {
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    !dumb && io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Keys, each with what it does.
pub fn key_line<'a>(keys: impl Iterator<Item = (&'a str, &'a str)>) -> Line<'static> {
    keys.flat_map(|(key, does)| [format!(" {key} ").cyan(), format!("{does} ").dim()]).collect()
}

/// Gives the terminal back when dropped, also after an error or a panic.
pub struct FullScreen(pub DefaultTerminal);

impl FullScreen {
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

pub fn panel(title: &str) -> Block<'static> {
    outline(title, false).padding(Padding::horizontal(1))
}

/// A titled border, lit while it is `active`.
pub(crate) fn outline(title: &str, active: bool) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if active { Color::Green } else { Color::DarkGray })
        .title(title.to_owned().reset().bold())
}

/// The lines of standard input that are not blank. It reads at most one line ahead.
pub fn read_lines() -> Receiver<Result<String, Illegal>> {
    let (lines, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || -> Option<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut bytes = Vec::new();
            let length = (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').trim();
            if length == 0 {
                return None;
            } else if length as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
                lines.send(Err(Illegal(format!("the line is over {LONGEST_LINE} bytes")))).ok()?;
                input.skip_until(b'\n').ok()?;
            } else if !text.is_empty() {
                lines.send(Ok(text.to_owned())).ok()?;
            }
        }
    });
    receiver
}
