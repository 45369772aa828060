//! Gets a transaction mined, within its budget. No nonce is kept, which a failed request or a crash
//! could spoil: each try takes the account's count of mined transactions, and so replaces any try
//! before it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use alloy::consensus::{SignableTransaction, TxEip1559, TxEnvelope};
use alloy::primitives::Address;
use alloy::signers::SignerSync;
use fogbound_core::chain::{ChainError, Charge, Receipt, Transaction, Wallet};
use tokio::sync::Mutex as AsyncMutex;

use super::connection::Connection;
use super::delivery::{self, Pace};
use super::fees::{self, Earlier, Fate, Fees};
use super::history::{History, Try};
use super::market::Market;
use super::quote::Quote;

/// Sends transactions to one chain, for any number of accounts.
pub struct Sender {
    chain_id: u64,
    pub pace: Pace,
    pub market: Market,
    /// The other nodes that get each transaction, in case this one drops it.
    others: Vec<Arc<Connection>>,
    /// Each account's history. Whoever sends holds its lock, since two at once would take the same nonce.
    histories: Mutex<HashMap<Address, Arc<AsyncMutex<History>>>>,
}

/// One call of [`Sender::send`].
struct Sending<'a> {
    sender: &'a Sender,
    node: &'a Connection,
    from: &'a Wallet,
    transaction: &'a Transaction,
    quote: Quote,
    history: &'a mut History,
}

impl Sender {
    pub fn new(chain_id: u64, pace: Pace, others: Vec<Arc<Connection>>) -> Self {
        Self { chain_id, pace, market: Market::default(), others, histories: Mutex::default() }
    }

    /// Sends a transaction once the account's earlier calls have ended, and waits for its receipt.
    pub async fn send(
        &self,
        node: &Connection,
        from: &Wallet,
        transaction: &Transaction,
    ) -> Result<Receipt, ChainError> {
        let account = from.address();
        let history = self.history_of(account);
        let history = &mut *history.lock().await;
        let mut quote = Quote::ask(node, &self.market, account, transaction).await?;
        history.catch_up(node, quote.nonce).await;
        quote.consult_budget(node, &self.others).await;
        Sending { sender: self, node, from, transaction, quote, history }.bid_until_taken().await
    }

    fn history_of(&self, account: Address) -> Arc<AsyncMutex<History>> {
        let mut histories = self.histories.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Arc::new(AsyncMutex::new(History::new(!self.others.is_empty())));
        histories.entry(account).or_insert_with(new).clone()
    }
}

impl Sending<'_> {
    /// Raises the bid, up to its ceiling, while the node finds it too low. A refusal costs nothing.
    async fn bid_until_taken(&mut self) -> Result<Receipt, ChainError> {
        let gas_limit = self.gas_limit().await?;
        let base = self.quote.head.base_fee;
        let ceiling = self.quote.ceiling(gas_limit);
        loop {
            let earlier = self.history.last_try(&self.quote).map(|(earlier, limit)| Earlier {
                is_same: earlier.is_same && limit == gas_limit,
                ..earlier
            });
            let old = earlier.map(|earlier| earlier.fees);
            let shortfall = |quote: &Quote| quote.shortfall(gas_limit, fees::least_cap(base, old));
            let fees = fees::bid(base, self.transaction.urgency, earlier, ceiling);
            let fees = fees.ok_or_else(|| shortfall(&self.quote))?;
            let outcome = self.deliver(gas_limit, fees).await;
            if !outcome.as_ref().is_err_and(delivery::is_underpriced) {
                return outcome;
            }
            if old == Some(fees) {
                return Err(shortfall(&self.quote));
            }
        }
    }

    async fn gas_limit(&self) -> Result<u64, ChainError> {
        let Self { node, quote, transaction, history, .. } = self;
        if let Some(gas) = transaction.gas {
            return Ok(gas);
        }
        let after_failure = history.check_repeat(node, quote, transaction).await?;
        // The same limit lets the same transaction stand.
        if let Some((earlier, limit)) = history.last_try(quote)
            && earlier.is_same
            && earlier.fate != Fate::Refused
            && limit >= quote.estimate
            && fees::covers(earlier.fees, quote.head.base_fee)
        {
            return Ok(limit);
        }
        let wanted = quote.estimate.saturating_add(quote.estimate / 8 + transaction.spare_gas);
        Ok(quote.gas_limit(wanted.max(after_failure)))
    }

    /// Makes one try. The budget knows of it before the node does, so that no crash can hide a fee.
    async fn deliver(&mut self, gas_limit: u64, fees: Fees) -> Result<Receipt, ChainError> {
        let signed = self.sign(gas_limit, fees)?;
        let Quote { account, nonce, budget, .. } = &self.quote;
        let worst = Charge {
            unseen: vec![*signed.tx_hash()],
            ..self.quote.worst_charge(gas_limit, fees.cap)
        };
        let reserved = budget.as_ref().map(|budget| (budget, budget.reserve(*nonce, worst)));

        let mut pace = self.sender.pace;
        if self.transaction.urgency >= 2 {
            pace.receipt_timeout /= 2;
        }
        let attempt = Try { quote: self.quote.clone(), hash: *signed.tx_hash(), gas_limit, fees };
        let others = &self.sender.others;
        let error = match delivery::deliver(self.node, others, *account, &signed, pace).await {
            Ok(mined) => return Ok(self.history.conclude(attempt, mined)),
            Err(error) => error,
        };
        // Only a transaction that the node has taken can still cost anything.
        if let Some((budget, before)) = reserved
            && !matches!(error, ChainError::Unsettled(_))
        {
            budget.settle(*nonce, before);
        }
        self.history.note(attempt, &error);
        Err(error)
    }

    fn sign(&self, gas_limit: u64, fees: Fees) -> Result<TxEnvelope, ChainError> {
        let unsigned = TxEip1559 {
            chain_id: self.sender.chain_id,
            nonce: self.quote.nonce,
            gas_limit,
            max_fee_per_gas: fees.cap,
            max_priority_fee_per_gas: fees.tip,
            to: self.transaction.to.into(),
            value: self.transaction.value,
            input: self.transaction.data.clone(),
            access_list: Default::default(),
        };
        let signature = self.from.sign_hash_sync(&unsigned.signature_hash());
        let signature = signature.map_err(|error| ChainError::Node(error.to_string()))?;
        Ok(unsigned.into_signed(signature).into())
    }
}
