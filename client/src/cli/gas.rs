//! What a command may spend on gas. Each shows its limit before it sends anything, and keeps to it.

use std::sync::Arc;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, U256};
use anyhow::{Result, ensure};
use clap::Args;

use super::account::Node;
use super::note;
use super::units::{amount, ether, gwei, parse_amount, round_up, thousands};
use crate::DISPUTE_GAS;
use crate::chain::{Budget, Chain, Cost, Plan, Sheet};

/// A cost or a stake above this many wei, which is 0.1 ETH, needs a person's word.
pub const MOST_UNASKED: u64 = 100_000_000_000_000_000;
/// The room for tips in the usual limit of a single command: 0.1 gwei, or a hundred times the least.
const TIP_ROOM: u64 = 100_000_000;
/// A match is taken to post one byte of data for this much gas. The games here take 80 to 280 for each.
const GAS_PER_BYTE: u64 = 64;

#[derive(Args)]
pub struct GasOptions {
    /// The most to spend on gas, such as 0.01ether [default: shown before anything is sent]
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount)]
    max_gas: Option<U96>,
}

impl GasOptions {
    /// The limit that the person has named.
    pub fn limit(&self) -> Option<U256> {
        self.max_gas.map(U256::from)
    }

    /// Shows what some transactions will cost by the node's estimate, and gives their budget. It fails
    /// unless `payer` has that much besides the `value` that they carry.
    pub fn budget(
        &self,
        node: &Node,
        payer: Address,
        cost: Cost,
        value: U256,
    ) -> Result<Arc<Budget>> {
        let (expected, usual) = (cost.total(), usual_limit(cost));
        let limit = self.limit().unwrap_or(usual);
        let estimate = format!(
            "about {} for {} gas at {}",
            ether(round_up(expected)),
            thousands(cost.gas),
            gwei(cost.price)
        );
        ensure!(
            expected <= self.limit().unwrap_or(U256::from(MOST_UNASKED)),
            "nothing was sent, because it would cost {estimate}: pass --max-gas {} to agree",
            amount(usual)
        );
        let (needed, balance) = (value + expected, node.chain.balance(payer)?);
        ensure!(
            balance >= needed,
            "too little money: this takes {} with gas, but {payer} has {}",
            ether(round_up(needed)),
            ether(balance)
        );
        note(format!("Gas      at most {}: {estimate}", ether(limit)));
        Ok(Arc::new(Budget::new(Plan { limit, gas: cost.gas })))
    }
}

/// Leaves room for the price to double, and for a tip that has had to rise.
pub fn usual_limit(cost: Cost) -> U256 {
    let roomy = Cost { price: cost.price + U256::from(TIP_ROOM / 2), ..cost };
    round_up(roomy.total().saturating_mul(U256::from(2)))
}

/// What one seat would pay now for a game of `most_gas` on the chain, with every dispute of its channel.
pub fn longest_game(node: &Node, most_gas: u64, has_channel: bool) -> Result<Cost> {
    let gas = most_gas + if has_channel { DISPUTE_GAS } else { 0 };
    Ok(node.chain.cost(gas, gas / GAS_PER_BYTE)?)
}

/// The least budget, and the least that a wallet must hold, for such a game. A player who cannot pay
/// for a move loses the stake, so the price is allowed to double.
pub fn least_budget(longest_game: Cost) -> U256 {
    round_up(longest_game.total().saturating_mul(U256::from(2)))
}

/// The least stake for which the pot and the bond come to `budget`. Without a `bond`, that is a tenth
/// of the stake.
pub fn least_stake(budget: U256, seats: u8, bond: Option<U96>) -> U96 {
    let stake = match bond {
        Some(bond) => budget.saturating_sub(U256::from(bond)).div_ceil(U256::from(seats)),
        None => {
            budget.saturating_mul(U256::from(10)).div_ceil(U256::from(10 * u64::from(seats) + 1))
        }
    };
    // One more wei makes up for a bond that is rounded down.
    round_up(stake.saturating_add(U256::ONE)).saturating_to()
}

/// The stake for a host who names none: the `usual` one, unless gas is too dear for that. A higher one
/// leaves room for the price to rise by half before a guest joins.
pub fn proposed_stake(usual: U96, longest_game: Cost, seats: u8, bond: Option<U96>) -> U96 {
    let budget = least_budget(longest_game);
    if least_stake(budget, seats, bond) <= usual {
        return usual;
    }
    least_stake(budget.saturating_add(budget / U256::from(2)), seats, bond)
}

/// Says how a match's budget stands, before a command sends anything for it. A `new_limit` is one
/// that the command is about to set.
pub fn show(budget: Option<Sheet>, new_limit: Option<U256>) {
    if let Some(sheet) = budget {
        let (limit, spent) =
            (ether(new_limit.unwrap_or(sheet.plan.limit)), ether(round_up(sheet.spent())));
        note(format!("Gas      at most {limit} for this match, of which {spent} is spent"));
    }
}
