//! The flags for a match's terms.

use alloy::primitives::Bytes;
use alloy::primitives::aliases::U96;
use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use fogbound_core::Stakes;
use fogbound_core::units::{parse_amount, parse_clock};

use crate::game::Playable;

/// The terms that every game has. Every command takes them from here.
#[derive(Args)]
#[command(next_help_heading = "Terms")]
pub(super) struct TermOptions {
    /// Each seat's part of the pot, such as 0.01ether or 5gwei [default: 0.01ether, or more if gas is dear]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    stake: Option<U96>,
    /// What a seat also loses if its clock runs out [default: a tenth of the stake, or all of it if you host three seats or more]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    pub bond: Option<U96>,
    /// The free time for each move, such as 90s or 10m [default: the chain's shortest, 2m if friendly, or none for play money]
    #[arg(long, value_name = "TIME", value_parser = parse_clock)]
    pub clock: Option<u32>,
    /// Each seat's time for the whole match, from which a slower move takes the excess [default: 15m, or none for play money]
    #[arg(long, value_name = "TIME", value_parser = parse_reserve)]
    pub reserve: Option<u32>,
}

impl TermOptions {
    /// The terms of a practice match with these flags, and with this stake if none was named.
    pub fn stakes_or(&self, stake: U96) -> Stakes {
        let usual = Stakes::for_practice(self.stake.unwrap_or(stake));
        Stakes {
            bond: self.bond.unwrap_or(usual.bond),
            clock: self.clock.unwrap_or(usual.clock),
            reserve: self.reserve.unwrap_or(usual.reserve),
            ..usual
        }
    }
}

/// The terms that only one game has, as its flags give them.
pub(super) struct GameTerms {
    pub seats: u8,
    pub config: Bytes,
    pub attachment: Bytes,
}

impl GameTerms {
    /// Adds the flags in `Common` to a command, and then those of the game.
    pub fn flags<G: Playable, Common: Args>(command: Command) -> Command {
        G::Materials::augment_args(G::Options::augment_args(Common::augment_args(command)))
    }

    pub fn read<G: Playable>(flags: &ArgMatches) -> Result<Self> {
        let attachment = G::attachment(&FromArgMatches::from_arg_matches(flags)?)?;
        let (seats, config) = G::terms(&FromArgMatches::from_arg_matches(flags)?, &attachment)?;
        Ok(Self { seats, config, attachment })
    }
}

/// Reads a reserve, which unlike a clock may be nothing.
fn parse_reserve(text: &str) -> Result<u32, String> {
    if ["0", "0s", "0m"].contains(&text.trim()) { Ok(0) } else { parse_clock(text) }
}
