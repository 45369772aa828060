//! Printing, and the name under which the program runs.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fmt};

use anyhow::Result;
use fogbound_core::text::printable;

/// The command that advice tells the player to run: `fog`, or that of another crate's games.
pub static FOG: Program = Program(OnceLock::new());

/// The name of a command.
pub struct Program(OnceLock<String>);

impl Program {
    pub(crate) fn take_name_of_process(&self) {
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

/// Prints a result on standard output. Unlike `println!`, it does not panic if the reader has left.
pub fn say(text: impl fmt::Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints what is not a result, on standard error.
pub fn note(text: impl fmt::Display) {
    _ = writeln!(io::stderr(), "{text}");
}
