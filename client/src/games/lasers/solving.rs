//! Where a solution comes from: the flags, the bot or the player.

use anyhow::{Context, Result};
use clap::Args;
use fogbound_circuits::lasers::Grid;
use fogbound_games::lasers::Level;

use super::puzzles::run_bot;
use super::{lines, screen};
use crate::cli::has_screen;

/// The flags that say who solves a puzzle, and how.
#[derive(Args)]
pub struct SolvingOptions {
    /// Use these pieces, such as "mirror C3 ne, red filter D1"
    #[arg(long, value_name = "PIECES", conflicts_with = "bot")]
    solution: Option<String>,
    /// Let the bot look for a solution
    #[arg(long)]
    bot: bool,
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    lines: bool,
}

impl SolvingOptions {
    /// Gets a solution. It fails if the player gives up.
    pub fn solve(&self, level: &Level) -> Result<Grid> {
        let played = if let Some(pieces) = &self.solution {
            return level.check_solution(pieces).map_err(anyhow::Error::msg);
        } else if self.bot {
            return run_bot(level).solution();
        } else if !self.lines && has_screen() {
            screen::solve(level)?
        } else {
            lines::solve(level)?
        };
        played.context("the puzzle is not solved")
    }
}
