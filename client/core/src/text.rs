//! Other people's text, made fit for a message.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fmt};

const LONGEST_QUOTE: usize = 32;

/// The command that advice tells the player to run: `fog`, or that of another crate's games.
pub static FOG: Program = Program(OnceLock::new());

pub struct Program(OnceLock<String>);

impl Program {
    pub fn take_name_of_process(&self) {
        if let Some(name) = PathBuf::from(env::args_os().next().unwrap_or_default()).file_stem() {
            self.0.get_or_init(|| printable(&name.to_string_lossy()));
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.get().map_or("fog", String::as_str))
    }
}

/// The start of `text` in quotes, with anything escaped that a terminal might act on.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// Control codes, and marks that reorder text, become spaces.
pub fn printable(text: &str) -> String {
    let is_mark = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || is_mark(c), " ")
}
