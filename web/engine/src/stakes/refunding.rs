//! Sends a play account's spare money back to its wallet.

use alloy::primitives::U256;
use anyhow::{Result, ensure};
use fogbound_core::chain::{Chain, ChainError};
use fogbound_core::play_account::Refund;
use fogbound_core::retry::persist;
use fogbound_core::units::Wei;

use super::protocol::SentBack;
use super::purse::Purse;
use super::worker::Worker;

/// The most wei that are left in an account for good because gas is too dear to send them: 0.001 ETH.
const MOST_DUST: u64 = 1_000_000_000_000_000;

/// Reads the account's balance, and sends it back if that is due and nothing needs it.
pub async fn look(worker: &Worker, purse: &Purse, chain: &dyn Chain) -> Result<()> {
    let was_busy = purse.is_busy(&worker.ledger);
    // Until a match is closed, a node that lags may be hiding its payout.
    let were_all_closed = purse.entries()?.iter().all(|entry| entry.closed);
    let spare = spare(purse, chain).await?;
    if was_busy || purse.is_busy(&worker.ledger) {
        return Ok(());
    }
    let is_worth_sending = Refund::of(&purse.account, spare, chain).await?.is_some();
    purse.has_money.set(is_worth_sending || spare > U256::from(MOST_DUST));
    let wants_refund = is_worth_sending && purse.is_due();

    // Another browser may play from the same account, and would be left without gas.
    let has_found_seats = worker.ledger.lost().iter().any(|(owner, _)| *owner == purse.address());
    if (wants_refund || has_found_seats) && worker.search(purse, chain, &|_| ()).await? > 0 {
        return Ok(());
    }
    if wants_refund {
        return send_back(worker, purse, chain).await;
    }
    if were_all_closed && !purse.has_money.get() && !purse.is_busy(&worker.ledger) {
        purse.note(|notes| notes.is_due = false)?;
    }
    Ok(())
}

/// What the account holds beyond the gas that it keeps for its bounties.
async fn spare(purse: &Purse, chain: &dyn Chain) -> Result<U256, ChainError> {
    let balance = chain.balance(purse.address()).await?;
    purse.balance.set(Some(balance));
    Ok(balance.saturating_sub(purse.notes().kept_back.0))
}

async fn send_back(worker: &Worker, purse: &Purse, chain: &dyn Chain) -> Result<()> {
    // A refund that has left may yet be mined, so no top-up is worked out until it is settled.
    let _refunding = purse.refunding.lock().await;
    if purse.is_busy(&worker.ledger) {
        return Ok(());
    }
    let send = async || {
        let refund = Refund::of(&purse.account, spare(purse, chain).await?, chain).await?;
        let Some(Refund(transaction)) = refund else { return Ok(None) };
        let amount = Wei(transaction.value);
        chain.send(&purse.account.key, transaction).await.map(|receipt| Some((receipt, amount)))
    };
    let sent = persist(&*worker.gear().clock, chain.profile().poll(), |_| (), send).await?;
    let Some((receipt, amount)) = sent else { return Ok(()) };
    ensure!(receipt.success, "the wallet has not accepted its money");
    purse.wake();
    purse.note(|notes| notes.sent_back = Some(SentBack { hash: receipt.hash, amount }))
}
