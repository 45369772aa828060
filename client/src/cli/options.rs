use alloy::primitives::aliases::U96;
use clap::Args;

use super::units::{parse_amount, parse_clock};
use crate::Stakes;

/// 0.01 ETH.
pub const USUAL_STAKE: U96 = U96::from_limbs([10_000_000_000_000_000, 0]);

/// The bond for a stake, unless the host names another.
pub fn usual_bond(stake: U96) -> U96 {
    stake / U96::from(10)
}

#[derive(Args)]
pub struct PlayOptions {
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    pub lines: bool,
    #[command(flatten)]
    pub common: CommonOptions,
}

#[derive(Args)]
pub struct DemoOptions {
    /// Print one JSON object on standard output, and the game on standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub common: CommonOptions,
}

#[derive(Args)]
pub struct CommonOptions {
    /// Fix the bots' choices. Salts and keys are always fresh
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Deploy to a local anvil and use its accounts, instead of the embedded chain
    #[arg(long, value_name = "URL")]
    pub rpc_url: Option<String>,
    /// Play in a channel, over a relay that is started on loopback
    #[arg(long)]
    pub channel: bool,
    #[command(flatten)]
    pub terms: TermOptions,
}

/// The terms that every game has. Every command takes them from here.
#[derive(Args)]
#[command(next_help_heading = "Terms")]
pub struct TermOptions {
    /// Each seat's part of the pot, such as 0.01ether or 5gwei [default: 0.01ether, or more if gas is dear]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    pub stake: Option<U96>,
    /// What a seat also loses if its clock runs out [default: a tenth of the stake]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    pub bond: Option<U96>,
    /// The time for each move, such as 90s or 10m
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = parse_clock)]
    clock: u32,
}

impl TermOptions {
    /// The terms of a match whose seats are all taken at once, on a chain without reorgs.
    pub fn stakes(&self) -> Stakes {
        self.stakes_or(USUAL_STAKE)
    }

    /// The same terms, with this stake if none was named.
    pub fn stakes_or(&self, stake: U96) -> Stakes {
        let stake = self.stake.unwrap_or(stake);
        Stakes {
            stake,
            bond: self.bond.unwrap_or(usual_bond(stake)),
            clock: self.clock,
            open_for: 3600,
            confirmations: 1,
            guests: Vec::new(),
            channel: None,
        }
    }
}
