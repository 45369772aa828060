//! What an author learns about a bounty before any wallet is asked.

use alloy::primitives::aliases::U96;
use anyhow::{Result, anyhow, ensure};
use fogbound_core::clock;
use fogbound_core::units::{ether, parse_amount};
use fogbound_games::lasers::{BotRun, Level, Search, notation};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the bot makes of a puzzle, in the words of `fog lasers publish`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LaserAppraisal {
    /// What the bot did, such as "cracked it in 0.20 s and 31,000 tries".
    pub verdict: String,
    /// What that means for a bounty, in a sentence.
    pub warning: String,
    /// The pieces of the bot's solution, if it found one.
    solution: Option<String>,
    /// Whether the bot showed that there is no solution.
    is_impossible: bool,
}

/// Runs the bot on the puzzle with this text, which can take a minute.
pub fn appraise(text: String) -> Result<LaserAppraisal> {
    let puzzle = Level::from_text(&text)?.puzzle;
    let run = BotRun::on(&puzzle, &*clock::system());
    Ok(LaserAppraisal {
        verdict: run.to_string(),
        warning: run.warning().to_owned(),
        solution: run.solution().ok().map(|grid| notation::placements(&puzzle, &grid)),
        is_impossible: run.found == Search::Impossible,
    })
}

/// Reads a bounty that was typed in ether.
pub fn read_bounty(typed: &str) -> Result<U96> {
    let is_number = typed.trim().chars().all(|it| it.is_ascii_digit() || it == '.');
    ensure!(
        is_number && typed.contains(|it: char| it.is_ascii_digit()),
        "write a number of ether, such as 0.01"
    );
    let bounty = parse_amount(&format!("{typed} ether")).map_err(|cause| anyhow!(cause))?;
    ensure!(!bounty.is_zero(), "a bounty is more than nothing");
    Ok(bounty)
}

/// Gives a bounty that was typed in words, such as "0.01 ETH".
pub fn check_bounty(typed: String) -> Result<String> {
    Ok(ether(read_bounty(&typed)?.to()))
}
