//! Payouts that an account did not accept at the time, and that an Arena holds for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use alloy::primitives::{Address, U256};

use crate::arena::IArena;
use crate::chain::{Budget, Chain, ChainError, Transaction, Wallet};
use crate::deployment::Deployment;
use crate::error::Error;
use crate::journal::Journal;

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
