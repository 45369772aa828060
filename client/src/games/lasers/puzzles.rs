//! Finding the puzzle that a command names, and the bot's solution to it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use fogbound_games::Day;
use fogbound_games::lasers::{BotRun, Level, NameError, PuzzleName};
use verifier_gen::files;

use super::link::Link;
use crate::cli::note;
use crate::clock;

/// The bounty of an author who names none.
pub const DEFAULT_BOUNTY: &str = "0.01ether";
/// The help of every argument that names a puzzle.
pub const PUZZLE_HELP: &str = "A number from 1 to 16, daily, a date, a grade and a seed such as hard-7, \
    a puzzle's text or link, or a file";

/// Reads a puzzle file, or a file into which a puzzle's text was pasted.
pub fn read_level(path: &Path) -> Result<Level> {
    let read = || anyhow::Ok(Level::read(&files::read_at_most(path, Level::LARGEST_FILE)?)?);
    read().with_context(|| format!("cannot use {path:?}"))
}

/// Finds the puzzle that an argument names. A file comes before any name but a number.
pub fn find(argument: &str) -> Result<PuzzleName> {
    // Somebody else wrote a link, so it never names a file.
    if let Some(link) = Link::read(argument) {
        return Ok(PuzzleName::read(link.puzzle, Day::today())?);
    }
    let path = Path::new(argument);
    let is_file = path.exists() && !path.is_dir();
    let from_file = || Ok(PuzzleName::Custom(Box::new(read_level(path)?)));
    match PuzzleName::read(argument, Day::today()) {
        Ok(name @ PuzzleName::Campaign(_)) => Ok(name),
        _ if is_file => from_file(),
        Err(NameError::Unknown) => {
            bail!("there is no file {path:?}. Besides a file, {}", NameError::Unknown)
        }
        named => Ok(named?),
    }
}

/// Lets the bot look for a solution with as few pieces as any.
pub fn run_bot(level: &Level) -> BotRun {
    note("Looking for a solution…");
    BotRun::on(&level.puzzle, &*clock::system())
}
