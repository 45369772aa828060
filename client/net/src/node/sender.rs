//! Gets a transaction mined, within its budget. No nonce is kept, which a failed request or a crash
//! could spoil: each try takes the account's count of mined transactions, and so replaces any try
//! before it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use alloy::consensus::{SignableTransaction, TxEip1559, TxEnvelope};
use alloy::primitives::Address;
use alloy::signers::SignerSync;

use super::connection::Connection;
use super::delivery::{self, Pace};
use super::fees::{self, Earlier, Fate, Fees};
use super::history::{History, Try};
use super::market::Market;
use super::quote::Quote;
use super::{ChainError, Charge, Receipt, Transaction, Wallet};

pub struct Sender {
    chain_id: u64,
    pub pace: Pace,
    pub market: Market,
    histories: Mutex<HashMap<Address, History>>,
}

/// One call of [`Sender::send`].
struct Sending<'a> {
    sender: &'a Sender,
    node: &'a Connection,
    from: &'a Wallet,
    transaction: &'a Transaction,
    quote: Quote,
    history: History,
}

impl Sender {
    pub fn new(chain_id: u64, pace: Pace) -> Self {
        Self { chain_id, pace, market: Market::default(), histories: Mutex::default() }
    }

    pub fn send(
        &self,
        node: &Connection,
        from: &Wallet,
        transaction: &Transaction,
    ) -> Result<Receipt, ChainError> {
        let account = from.address();
        let mut history = self.histories().get(&account).cloned().unwrap_or_default();
        let mut quote = Quote::ask(node, &self.market, account, transaction)?;
        history.catch_up(node, quote.nonce);
        quote.consult_budget(node);
        let mut sending = Sending { sender: self, node, from, transaction, quote, history };
        let outcome = sending.bid_until_taken();
        self.histories().insert(account, sending.history);
        outcome
    }

    fn histories(&self) -> MutexGuard<'_, HashMap<Address, History>> {
        self.histories.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sending<'_> {
    /// A refusal costs nothing, so a bid that the node finds too low rises at once, up to its ceiling.
    fn bid_until_taken(&mut self) -> Result<Receipt, ChainError> {
        let gas_limit = self.gas_limit()?;
        let (base, ceiling) = (self.quote.head.base_fee, self.quote.ceiling(gas_limit));
        loop {
            let earlier = self.history.last_try(&self.quote).map(|(earlier, limit)| Earlier {
                is_same: earlier.is_same && limit == gas_limit,
                ..earlier
            });
            let old = earlier.map(|earlier| earlier.fees);
            let shortfall = |quote: &Quote| quote.shortfall(gas_limit, fees::least_cap(base, old));
            let fees = fees::bid(base, self.transaction.urgency, earlier, ceiling);
            let fees = fees.ok_or_else(|| shortfall(&self.quote))?;
            match self.deliver(gas_limit, fees) {
                Err(error) if delivery::is_underpriced(&error) && old == Some(fees) => {
                    return Err(shortfall(&self.quote));
                }
                Err(error) if delivery::is_underpriced(&error) => {}
                outcome => return outcome,
            }
        }
    }

    fn gas_limit(&self) -> Result<u64, ChainError> {
        let Self { node, quote, transaction, history, .. } = self;
        if let Some(gas) = transaction.gas {
            return Ok(gas);
        }
        let after_failure = history.check_repeat(node, quote, transaction)?;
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
    fn deliver(&mut self, gas_limit: u64, fees: Fees) -> Result<Receipt, ChainError> {
        let signed = self.sign(gas_limit, fees)?;
        let Quote { account, nonce, budget, .. } = &self.quote;
        let worst = Charge {
            unseen: vec![*signed.tx_hash()],
            ..self.quote.worst_charge(gas_limit, fees.cap)
        };
        let reserved = budget.as_ref().map(|budget| (budget, budget.reserve(*nonce, worst)));

        let mut pace = self.sender.pace;
        if self.transaction.urgency >= 2 {
            pace.patience /= 2;
        }
        let attempt = Try { quote: self.quote.clone(), hash: *signed.tx_hash(), gas_limit, fees };
        let error = match delivery::deliver(self.node, *account, &signed, pace) {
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
