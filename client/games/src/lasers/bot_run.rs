//! What the bot makes of a puzzle, which its author is told before paying in a bounty.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use fogbound_circuits::lasers::{Grid, Puzzle};
use fogbound_core::clock::Clock;
use fogbound_core::units::thousands;

use super::bot::{MOST_TRIES, Search, search_within};

/// One search by the bot. It displays as what the bot achieved, and in what time.
pub struct BotRun {
    /// What the bot found.
    pub found: Search,
    tries: u64,
    time: Duration,
}

impl BotRun {
    /// Looks for a solution with as few pieces as any.
    pub fn on(puzzle: &Puzzle, clock: &dyn Clock) -> Self {
        let started = clock.uptime();
        let (found, tries) = search_within(puzzle, MOST_TRIES);
        Self { found, tries, time: clock.uptime() - started }
    }

    /// The solution that was found.
    pub fn solution(&self) -> Result<Grid> {
        match &self.found {
            Search::Solved(solution) => Ok(**solution),
            Search::Impossible => bail!("the puzzle has no solution"),
            Search::TooHard(_) => bail!("the bot {self}"),
        }
    }

    /// Says in a sentence what the outcome means for a bounty.
    pub fn warning(&self) -> &'static str {
        match self.found {
            Search::Solved(_) => "Anybody can run it, and take the bounty as quickly.",
            _ => "A better bot may still crack it.",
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
