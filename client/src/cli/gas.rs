//! What a command may spend on gas. Each shows its limit before it sends anything, and keeps to it.

use std::sync::Arc;

use alloy::primitives::aliases::U96;
use alloy::primitives::{Address, U256};
use anyhow::Result;
use clap::Args;
use fogbound_core::AnyDriver;
use fogbound_core::chain::{Budget, Cost};
use fogbound_core::staking::Quote;
use fogbound_core::units::{ether, parse_amount, round_up};
use pollster::FutureExt;

use super::node::Node;
use crate::terminal::note;

/// The flag that limits gas.
#[derive(Args, Clone)]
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
        let balance = node.chain.balance(payer).block_on()?;
        let plan = Quote { payer, balance, value, cost }.plan(self.limit())?;
        note(format!("Gas      at most {}: {cost}", ether(plan.limit)));
        Ok(Arc::new(Budget::new(plan)))
    }

    /// Gives a match the limit that was named, if one was.
    pub(super) fn apply(&self, driver: &mut AnyDriver) {
        if let Some(limit) = self.limit() {
            driver.set_gas_limit(limit);
        }
    }
}

/// Says how a match's budget stands, before a command sends anything for it. A `new_limit` is one
/// that the command is about to set.
pub(super) fn show(driver: &AnyDriver, new_limit: Option<U256>) {
    if let Some(sheet) = driver.budget() {
        let limit = ether(new_limit.unwrap_or(sheet.plan.limit));
        let spent = ether(round_up(sheet.spent()));
        note(format!("Gas      at most {limit} for this match, of which {spent} is spent"));
    }
}
