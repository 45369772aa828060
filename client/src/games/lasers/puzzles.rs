//! Finding the puzzle that a command names, and the bot's solution to it.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use fogbound_circuits::lasers::Grid;
use fogbound_games::Day;
use fogbound_games::lasers::{Level, MOST_TRIES, NameError, PuzzleName, Search, search_within};
use verifier_gen::files;

use super::link::Link;
use crate::cli::note;
use crate::units::thousands;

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

/// One search by the bot. It displays as what the bot achieved, and in what time.
pub struct BotRun {
    pub found: Search,
    tries: u64,
    time: Duration,
}

impl BotRun {
    /// Looks for a solution with as few pieces as any.
    pub fn on(level: &Level) -> Self {
        note("Looking for a solution…");
        let started = Instant::now();
        let (found, tries) = search_within(&level.puzzle, MOST_TRIES);
        Self { found, tries, time: started.elapsed() }
    }

    /// The solution that was found.
    pub fn solution(&self) -> Result<Grid> {
        match &self.found {
            Search::Solved(solution) => Ok(**solution),
            Search::Impossible => bail!("the puzzle has no solution"),
            Search::TooHard(_) => bail!("the bot {self}"),
        }
    }
}

impl fmt::Display for BotRun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = match self.time.as_millis() {
            0..10 => "under 0.01 s".to_owned(),
            _ => format!("{:.2} s", self.time.as_secs_f64()),
        };
        let tries = if self.tries == 1 { "try" } else { "tries" };
        let effort = format!("{time} and {} {tries}", thousands(self.tries));
        match self.found {
            Search::Solved(_) => write!(out, "cracked it in {effort}"),
            Search::Impossible => write!(out, "ruled out any solution in {effort}"),
            Search::TooHard(pieces) => {
                write!(out, "gave up after {effort}: any solution has {pieces} pieces or more")
            }
        }
    }
}
