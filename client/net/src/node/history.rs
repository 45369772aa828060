//! What an account's earlier transactions mean for its next one: which bid it must beat, and what
//! must not be paid for again.

use std::collections::HashMap;

use alloy::eips::BlockId;
use alloy::primitives::B256;
use fogbound_core::chain::{ChainError, Charge, Claim, Receipt, Transaction};

use super::connection::Connection;
use super::delivery::{self, Mined};
use super::fees::{Earlier, Fate, Fees};
use super::market;
use super::quote::Quote;
use super::receipts::needs_second_word;

/// How often one transaction may be mined and fail, however much changes in between.
const MOST_FAILURES: u32 = 3;

/// One account's tries and failures, as far as this process has seen them.
pub struct History {
    /// Whether there are other nodes that can check a receipt.
    has_others: bool,
    /// The tries that are not known to be mined, oldest first.
    tries: Vec<(Try, Answer)>,
    /// The transactions that were mined and failed, by their content.
    failures: HashMap<B256, Failure>,
}

/// One signed transaction.
pub struct Try {
    pub quote: Quote,
    pub hash: B256,
    pub gas_limit: u64,
    pub fees: Fees,
}

/// How the node took a try.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Taken,
    TooLow,
    /// The request failed, and the node did not know the transaction afterwards.
    Unclear,
}

/// The last time that a transaction was mined and failed, and how often it has.
struct Failure {
    attempt: Try,
    mined: Mined,
    count: u32,
}

impl History {
    pub fn new(has_others: bool) -> Self {
        Self { has_others, tries: Vec::new(), failures: HashMap::new() }
    }

    /// Notes a try that has no receipt, and how the node took it.
    pub fn note(&mut self, attempt: Try, error: &ChainError) {
        self.tries.retain(|(known, _)| known.hash != attempt.hash);
        let answer = match error {
            ChainError::Unsettled(_) => Answer::Taken,
            error if delivery::is_underpriced(error) => Answer::TooLow,
            _ => Answer::Unclear,
        };
        self.tries.push((attempt, answer));
    }

    /// The last try with the nonce of `quote`, and its gas limit.
    pub fn last_try(&self, quote: &Quote) -> Option<(Earlier, u64)> {
        let (last, answer) =
            self.tries.iter().rfind(|(known, _)| known.quote.nonce == quote.nonce)?;
        let fate = match answer {
            Answer::TooLow => Fate::Refused,
            Answer::Taken if quote.head.number > last.quote.head.number => Fate::LeftOut,
            Answer::Taken | Answer::Unclear => Fate::Waiting,
        };
        let is_same = last.quote.content == quote.content;
        Some((Earlier { fees: last.fees, fate, is_same }, last.gas_limit))
    }

    /// Looks for the receipts of the tries before `nonce`, which may have been mined unseen. If the node
    /// fails, they are looked for the next time.
    pub async fn catch_up(&mut self, node: &Connection, nonce: u64) {
        self.tries
            .retain(|(known, answer)| known.quote.nonce >= nonce || *answer != Answer::TooLow);
        while let Some(at) = self.tries.iter().rposition(|(known, _)| known.quote.nonce < nonce) {
            let Ok(receipt) = delivery::receipt(node, self.tries[at].0.hash).await else { return };
            let (attempt, _) = self.tries.remove(at);
            if let Some(mined) = receipt {
                self.conclude(attempt, mined);
            }
        }
    }

    /// Books a try that was mined.
    pub fn conclude(&mut self, attempt: Try, mined: Mined) -> Receipt {
        let Quote { nonce, content, rollup_fees, .. } = attempt.quote;
        // A node that invents a receipt must not be able to use up the budget with it.
        let worst = attempt.quote.worst_charge(attempt.gas_limit, attempt.fees.cap).wei;
        let mut charge = mined.charge(rollup_fees);
        charge.wei = charge.wei.min(worst.saturating_add(rollup_fees.total()));
        let Charge { gas, wei: fee, .. } = charge;
        // The tries that lost may have been another match's.
        for (lost, _) in self.tries.extract_if(.., |(known, _)| known.quote.nonce == nonce) {
            if let Some(budget) = lost.quote.budget {
                budget.settle(nonce, Charge::default());
            }
        }
        if let Some(budget) = &attempt.quote.budget {
            if self.has_others && needs_second_word(budget, fee) {
                charge.unseen.push(attempt.hash);
            }
            budget.settle(nonce, charge);
        }

        let hash = attempt.hash;
        let success = !mined.status.is_zero();
        let earlier =
            self.failures.remove(&content).filter(|known| known.attempt.quote.nonce < nonce);
        if !success {
            let count = earlier.map_or(0, |known| known.count) + 1;
            self.failures.insert(content, Failure { attempt, mined, count });
        }
        Receipt { hash, success, gas, fee, created: mined.contract_address }
    }

    /// Refuses a transaction that was mined and failed, unless something has changed since. It gives
    /// the least gas limit that a new try needs.
    pub async fn check_repeat(
        &self,
        node: &Connection,
        quote: &Quote,
        transaction: &Transaction,
    ) -> Result<u64, ChainError> {
        // A failure with this very nonce was undone by a reorg.
        let failure = self.failures.get(&quote.content);
        let failure = failure.filter(|known| known.attempt.quote.nonce < quote.nonce);
        let Some(Failure { attempt, mined, count }) = failure else { return Ok(0) };
        let refusal = ChainError::Failed(attempt.hash);
        if *count >= MOST_FAILURES {
            return Err(refusal);
        }
        // Others can make such a transaction take more gas than its estimate, so more gas is a change.
        let used: u64 = mined.gas_used.to();
        let estimate = attempt.quote.estimate;
        if transaction.spare_gas > 0 && (used > estimate || used >= attempt.gas_limit / 8 * 7) {
            return Ok(attempt.gas_limit.saturating_mul(2));
        }
        // One that stopped early met another state, even if a stranger undid that in the same block.
        // Money hangs on those that end a match, so for them that is change enough.
        if quote.estimate != estimate || (transaction.claim == Claim::Ending && used < estimate) {
            return Ok(0);
        }
        // The node says that it works now. That is news only if it did not where it was mined.
        let block: u64 = mined.block_number.to();
        let fails_after = async |block: u64| {
            market::estimate(node, quote.account, transaction, BlockId::number(block))
                .await
                .is_err()
        };
        if fails_after(block.saturating_sub(1)).await || fails_after(block).await {
            Ok(0)
        } else {
            Err(refusal)
        }
    }
}
