//! Finding the puzzle that a command names, and the bot's solution to it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use fogbound_circuits::lasers::Grid;
use fogbound_games::lasers::{Level, Search, search};
use verifier_gen::files;

use crate::cli::note;

/// The bounty of an author who names none.
pub const DEFAULT_BOUNTY: &str = "0.01ether";
/// The most bytes of a puzzle file, which is thirty times the largest puzzle.
const LARGEST_FILE: u64 = 64 << 10;

/// Reads a puzzle file.
pub fn read_level(path: &Path) -> Result<Level> {
    let read = || anyhow::Ok(Level::parse(&files::read_at_most(path, LARGEST_FILE)?)?);
    read().with_context(|| format!("cannot use {path:?}"))
}

/// Gives the puzzles on offer, and the place among them of the one that a number or a path names.
pub fn choose(name: &str) -> Result<(Vec<Level>, usize)> {
    let levels = Level::built_in();
    match name.parse::<usize>() {
        Ok(number) if (1..=levels.len()).contains(&number) => Ok((levels, number - 1)),
        Ok(_) => bail!("the game's own puzzles are numbered 1 to {}", levels.len()),
        Err(_) => Ok((vec![read_level(Path::new(name))?], 0)),
    }
}

/// Finds a solution with as few pieces as any.
pub fn solve_by_bot(level: &Level) -> Result<Grid> {
    note("Looking for a solution…");
    match search(&level.puzzle) {
        Search::Solved(solution) => Ok(*solution),
        Search::Impossible => bail!("the puzzle has no solution"),
        Search::TooHard(pieces) => {
            bail!("the bot gave up: any solution has {pieces} pieces or more")
        }
    }
}
