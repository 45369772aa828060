//! Sending what a play account holds back to its wallet.

use std::sync::Arc;

use alloy::primitives::U256;

use super::account::PlayAccount;
use crate::chain::{Budget, Chain, ChainError, Plan, Transaction};
use crate::credits::MOST_UNASKED;
use crate::staking::usual_limit;

/// A refund is sent only if it carries this many times the most that it can cost.
const WORTH: u64 = 4;

/// The transaction that empties a play account, but for the room that its own fee needs.
pub struct Refund(pub Transaction);

impl Refund {
    /// Prices the refund of this `balance`. There is none while gas would take too much of it.
    pub async fn of(
        account: &PlayAccount,
        balance: U256,
        chain: &dyn Chain,
    ) -> Result<Option<Self>, ChainError> {
        if balance.is_zero() {
            return Ok(None);
        }
        // A wallet can be a contract, whose code runs only when ether comes.
        let transfer =
            Transaction { to: Some(account.wallet), value: U256::ONE, ..Default::default() };
        let cost = chain.estimate(account.address(), &transfer).await?;
        let limit = usual_limit(cost);
        let value = balance.saturating_sub(limit);
        if limit > MOST_UNASKED || value < limit * U256::from(WORTH) {
            return Ok(None);
        }
        let budget = Some(Arc::new(Budget::new(Plan { limit, gas: cost.gas })));
        Ok(Some(Self(Transaction { value, budget, ..transfer })))
    }
}
