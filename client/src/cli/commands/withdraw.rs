//! `fog withdraw`: collects payouts that the account did not accept at the time.

use alloy::primitives::{Address, U256};
use anyhow::{Result, ensure};
use clap::Args;
use fogbound_core::credits::{self, Credit};
use fogbound_core::units::{ether, parse_address};

use crate::cli::account::{Account, AccountOptions};
use crate::cli::earlier;
use crate::cli::gas::GasOptions;
use crate::cli::home::Home;
use crate::terminal::{note, say};
use crate::words::EARLIER_RELEASE;

#[derive(Args)]
#[group(id = "withdraw")]
pub struct Options {
    /// Where to send them [default: your wallet]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    to: Option<Address>,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    account: AccountOptions,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    if !earlier::matches(&*home.journal()?).is_empty() {
        note(format!("A payout that waits in the first Arena is collected by {EARLIER_RELEASE}."));
    }
    let Account { node, wallet, journal, .. } = options.account.open_as_last_used(home)?;
    let chain = &*node.chain;
    let player = wallet.address();
    let to = options.to.unwrap_or(player);
    let owed: Vec<Credit> = node.persist(async || credits::owed(chain, &journal, player).await)?;
    if owed.is_empty() {
        return say("Nothing is waiting: winnings go straight to your wallet.");
    }
    for credit in owed {
        let cost = node.persist(async || chain.estimate(player, &credit.withdrawal(to)).await)?;
        let budget = options.gas.budget(&node, player, cost, U256::ZERO)?;
        let is_paid =
            node.persist(async || credit.collect(chain, &wallet, to, budget.clone()).await)?;
        ensure!(is_paid, "the withdrawal reverted");
        say(format!("Sent {} to {}.", ether(credit.wei), node.profile.link("address", to)))?;
    }
    Ok(())
}
