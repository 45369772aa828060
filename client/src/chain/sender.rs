//! Gets a transaction mined. No nonce is kept, which a failed request or a crash could spoil: each
//! try takes the account's count of mined transactions, and so replaces any try before it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use alloy::consensus::{SignableTransaction, Transaction as _, TxEip1559, TxEnvelope};
use alloy::eips::eip1559::Eip1559Estimation as Fees;
use alloy::eips::eip7825::MAX_TX_GAS_LIMIT_OSAKA;
use alloy::eips::{BlockId, Encodable2718};
use alloy::primitives::{Address, B256, U256};
use alloy::providers::Provider;
use alloy::rpc::types::{TransactionReceipt, TransactionRequest};
use alloy::signers::SignerSync;

use super::connection::Connection;
use super::{ChainError, Receipt, Transaction, Wallet};

pub struct Sender {
    pub chain_id: u64,
    /// After this long without a receipt, the caller looks at the chain again and decides anew.
    pub patience: Duration,
    pub poll: Duration,
    /// For each account, the nonce and fees of a transaction that the next one must outbid.
    pub stuck: Mutex<HashMap<Address, (u64, Fees)>>,
}

impl Sender {
    pub fn send(
        &self,
        node: &Connection,
        from: &Wallet,
        transaction: Transaction,
    ) -> Result<Receipt, ChainError> {
        let patience = if transaction.urgency < 2 { self.patience } else { self.patience / 2 };
        let signed = self.sign(node, from, transaction)?;
        let receipt =
            self.deliver(node, from.address(), &signed, patience).inspect_err(|error| {
                let outbid = error.to_string().to_lowercase().replace(' ', "");
                if matches!(error, ChainError::Unsettled(_))
                    || ["underpriced", "replace", "feetoolow"]
                        .iter()
                        .any(|sign| outbid.contains(sign))
                {
                    let fees = Fees {
                        max_fee_per_gas: signed.max_fee_per_gas(),
                        max_priority_fee_per_gas: signed.priority_fee_or_price(),
                    };
                    self.stuck().insert(from.address(), (signed.nonce(), fees));
                }
            })?;
        Ok(Receipt {
            hash: receipt.transaction_hash,
            success: receipt.status(),
            gas: receipt.gas_used,
            fee: U256::from(receipt.gas_used) * U256::from(receipt.effective_gas_price),
            created: receipt.contract_address,
        })
    }

    fn stuck(&self) -> MutexGuard<'_, HashMap<Address, (u64, Fees)>> {
        self.stuck.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sign(
        &self,
        node: &Connection,
        from: &Wallet,
        transaction: Transaction,
    ) -> Result<TxEnvelope, ChainError> {
        let (Transaction { to, data, value, gas, spare_gas, urgency }, account) =
            (transaction, from.address());
        // With the estimate and the nonce from one block, a lagging node's stale view gives a stale
        // nonce, and the transaction is refused for free.
        let block = BlockId::number(node.ask(async |node| node.get_block_number().await)?);
        let gas_limit = match gas {
            Some(gas) => gas,
            None => {
                let request = TransactionRequest { to: Some(to.into()), ..Default::default() };
                let request = request.from(account).value(value).input(data.clone().into());
                let at = |block| {
                    node.ask(async |node| node.estimate_gas(request.clone()).block(block).await)
                };
                // Only the pending block of an idle development node has the true time.
                let estimate =
                    at(block).or_else(|error| at(BlockId::pending()).map_err(|_| error))?;
                estimate.saturating_add(estimate / 8 + spare_gas).min(MAX_TX_GAS_LIMIT_OSAKA)
            }
        };
        let nonce =
            node.ask(async |node| node.get_transaction_count(account).block_id(block).await)?;
        let market = node.ask(async |node| node.estimate_eip1559_fees().await)?;
        let balance = node.ask(async |node| node.get_balance(account).await)?;

        let stuck = self.stuck().get(&account).copied().filter(|stuck| stuck.0 == nonce);
        let fees = bid(market, urgency, stuck.map(|(_, fees)| fees));
        let affordable: u128 =
            (balance.saturating_sub(value) / U256::from(gas_limit.max(1))).saturating_to();
        // The market's cap is the tip and twice the base fee.
        if affordable < market.max_fee_per_gas.saturating_sub(market.max_priority_fee_per_gas) / 2 {
            return Err(ChainError::Unfunded(account));
        }
        let unsigned = TxEip1559 {
            chain_id: self.chain_id,
            nonce,
            gas_limit,
            max_fee_per_gas: fees.max_fee_per_gas.min(affordable),
            max_priority_fee_per_gas: fees.max_priority_fee_per_gas.min(affordable),
            to: to.into(),
            value,
            input: data,
            access_list: Default::default(),
        };
        let signature = from.sign_hash_sync(&unsigned.signature_hash());
        Ok(unsigned
            .into_signed(signature.map_err(|error| ChainError::Node(error.to_string()))?)
            .into())
    }

    /// Asks by hash and not block by block, so blocks that arrive together hide nothing.
    fn deliver(
        &self,
        node: &Connection,
        account: Address,
        signed: &TxEnvelope,
        patience: Duration,
    ) -> Result<TransactionReceipt, ChainError> {
        let (hash, raw, started) = (*signed.tx_hash(), signed.encoded_2718(), Instant::now());
        let broadcast = || node.ask(async |node| node.send_raw_transaction(&raw).await.map(drop));
        // The reply may be what was lost, or the node may hold this from an earlier try.
        if let Err(error) = broadcast()
            && knows(node, hash) == Ok(false)
        {
            return Err(error);
        }
        let (mut pause, mut superseded) = (self.poll / 32, false);
        loop {
            // A failed poll says nothing about the transaction, so keep asking.
            if let Ok(Some(receipt)) =
                node.ask(async |node| node.get_transaction_receipt(hash).await)
            {
                return Ok(receipt);
            }
            if superseded || started.elapsed() >= patience {
                return Err(ChainError::Unsettled(hash));
            }
            if pause == self.poll && knows(node, hash) == Ok(false) {
                let mined =
                    node.ask(async |node| node.get_transaction_count(account).latest().await);
                // If an earlier try has landed, the next clock may be running. This one gets a last look.
                superseded = mined.is_ok_and(|mined| mined > signed.nonce());
                _ = broadcast();
            }
            thread::sleep(pause);
            pause = (pause * 4).min(self.poll);
        }
    }
}

fn knows(node: &Connection, hash: B256) -> Result<bool, ChainError> {
    Ok(node.ask(async |node| node.get_transaction_by_hash(hash).await)?.is_some())
}

/// Urgency adds to the tip, and to the rise in the base fee that a transaction survives. Nodes
/// replace a transaction only if both of its fees rise by a tenth. Bidding stops at ten times the
/// market, so that a node that refuses everything cannot drain the account.
fn bid(market: Fees, urgency: u8, stuck: Option<Fees>) -> Fees {
    let (cap, urgency) = (market.max_fee_per_gas, u128::from(urgency));
    let raise = |fresh: u128, share: u128, old: Option<u128>| {
        let outbid = old.map_or(0, |old| old.saturating_add(old / 4 + 1));
        fresh
            .saturating_add((cap / share).saturating_mul(urgency))
            .max(outbid)
            .min(cap.saturating_mul(10))
    };
    Fees {
        max_fee_per_gas: raise(cap, 1, stuck.map(|fees| fees.max_fee_per_gas)),
        max_priority_fee_per_gas: raise(
            market.max_priority_fee_per_gas,
            4,
            stuck.map(|fees| fees.max_priority_fee_per_gas),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bid_replaces_the_last_until_the_ceiling() {
        let market = Fees { max_fee_per_gas: 2000, max_priority_fee_per_gas: 0 };
        let mut last = bid(market, 0, None);
        assert_eq!(last, market);
        for attempt in 0..40 {
            let next = bid(market, attempt / 10, Some(last));
            assert!(next.max_priority_fee_per_gas <= next.max_fee_per_gas);
            assert!(
                next.max_fee_per_gas * 10 > last.max_fee_per_gas * 11
                    || next.max_fee_per_gas == 20_000
            );
            last = next;
        }
        assert_eq!(last.max_fee_per_gas, 20_000);
    }
}
