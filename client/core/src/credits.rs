//! Payouts that an account did not accept at the time, and that an Arena holds for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use alloy::primitives::{Address, U256};

use crate::arena::IArena;
use crate::chain::{Budget, Chain, ChainError, Plan, Transaction, Wallet};
use crate::deployment::Deployment;
use crate::error::Error;
use crate::journal::Journal;
use crate::retry::{Retry, Retryable};

/// About the gas of a withdrawal.
const WITHDRAWAL_GAS: u64 = 50_000;
/// The most wei that a transfer which nobody has asked for may cost: 0.01 ETH.
pub(crate) const MOST_UNASKED: U256 = U256::from_limbs([10_000_000_000_000_000, 0, 0, 0]);

/// What one Arena holds for an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Credit {
    /// The Arena.
    pub arena: Address,
    /// The amount.
    pub wei: U256,
}

/// What `player` is owed by this release's Arena, and by those of the journal's matches.
pub async fn owed(
    chain: &dyn Chain,
    journal: &Journal,
    player: Address,
) -> Result<Vec<Credit>, Error> {
    let entries = journal.entries_on(chain.network().chain_id, Some(player))?;
    let mut arenas: BTreeSet<Address> =
        entries.iter().map(|entry| entry.invitation.arena).collect();
    arenas.insert(Deployment::canonical_arena());
    let mut credits = Vec::new();
    for arena in arenas {
        if !chain.code(arena).await?.is_empty() {
            credits.push(Credit {
                arena,
                wei: chain.read(arena, &IArena::creditsCall { player }).await?,
            });
        }
    }
    credits.retain(|credit| !credit.wei.is_zero());
    Ok(credits)
}

impl Credit {
    /// The transaction that sends the credit to the address `to`.
    pub fn withdrawal(&self, to: Address) -> Transaction {
        Transaction::call(self.arena, &IArena::withdrawCall { to })
    }

    /// Sends the credit to its own account, with nobody to ask, and tells whether it is paid. It is not if
    /// the account refuses it, or if gas would cost more than half of it.
    pub async fn try_collect(
        &self,
        chain: &dyn Chain,
        wallet: &Wallet,
    ) -> Result<bool, ChainError> {
        let limit = (self.wei / U256::from(2)).min(MOST_UNASKED);
        let budget = Arc::new(Budget::new(Plan { limit, gas: WITHDRAWAL_GAS }));
        match self.collect(chain, wallet, wallet.address(), budget).await {
            Err(error) if error.retry() == Retry::AfterChange => Ok(false),
            outcome => outcome,
        }
    }

    /// Sends the credit to the address `to`, unless that was done. It tells whether the credit is paid.
    pub async fn collect(
        &self,
        chain: &dyn Chain,
        wallet: &Wallet,
        to: Address,
        budget: Arc<Budget>,
    ) -> Result<bool, ChainError> {
        if chain
            .read(self.arena, &IArena::creditsCall { player: wallet.address() })
            .await?
            .is_zero()
        {
            return Ok(true);
        }
        Ok(chain
            .send(wallet, Transaction { budget: Some(budget), ..self.withdrawal(to) })
            .await?
            .success)
    }
}
