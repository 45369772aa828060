//! A transaction with all that the node has said of it, and what its account and budget can pay.

use std::sync::Arc;

use alloy::eips::BlockId;
use alloy::eips::eip7825::MAX_TX_GAS_LIMIT_OSAKA;
use alloy::primitives::{Address, B256, U256, keccak256};
use alloy::providers::Provider;
use alloy::sol_types::SolValue;
use fogbound_core::chain::{Allowance, Budget, ChainError, Charge, Claim, Shortfall, Transaction};

use super::connection::Connection;
use super::fees::{Ceiling, LEAST_TIP};
use super::market::{self, Head, Market, RollupFees};
use super::receipts;

/// What a transaction without a budget may pay beyond five times the base fee: 2 gwei.
const MOST_TIP_WITHOUT_BUDGET: u128 = 2_000_000_000;

/// What decides the gas limit and the fees of one try.
#[derive(Clone)]
pub struct Quote {
    pub account: Address,
    /// The hash of the transaction's receiver, value and data.
    pub content: B256,
    pub head: Head,
    pub nonce: u64,
    pub estimate: u64,
    pub rollup_fees: RollupFees,
    pub budget: Option<Arc<Budget>>,
    /// What the account has for fees.
    funds: U256,
    allowance: Option<Allowance>,
    claim: Claim,
}

impl Quote {
    /// Asks the node about a transaction and its sender.
    ///
    /// With the estimate and the nonce from one block, a lagging node's stale view gives a stale
    /// nonce, and the transaction is refused for free. The nonce is asked first, so that a node whose
    /// state moves on meanwhile cannot pair a new nonce with an estimate from before an earlier try landed.
    pub async fn ask(
        node: &Connection,
        market: &Market,
        account: Address,
        transaction: &Transaction,
    ) -> Result<Self, ChainError> {
        let Transaction { to, value, data, budget, claim, .. } = transaction;
        let head = market::head(node).await?;
        let block = BlockId::number(head.number);
        let nonce = node
            .ask(async |node| node.get_transaction_count(account).block_id(block).await)
            .await?;
        let estimate = match transaction.gas {
            Some(gas) => gas,
            None => market::estimate_next(node, account, transaction, block).await?,
        };
        let balance = node.ask(async |node| node.get_balance(account).await).await?;
        Ok(Self {
            account,
            content: keccak256((to.unwrap_or_default(), value, data).abi_encode()),
            head,
            nonce,
            estimate,
            rollup_fees: market.rollup_fees(node, estimate, data.len() as u64).await?,
            budget: budget.clone(),
            funds: balance.saturating_sub(*value),
            allowance: None,
            claim: *claim,
        })
    }

    /// Asks the budget what the transaction may cost. Its open charges first give way to the real fees.
    pub async fn consult_budget(&mut self, node: &Connection, others: &[Arc<Connection>]) {
        let Some(budget) = &self.budget else { return };
        receipts::book(budget, self.nonce, self.rollup_fees, node, others).await;
        self.allowance = Some(budget.allowance(self.nonce, self.estimate, self.claim));
    }

    /// The gas limit nearest to `wanted` that the chain takes and that can be paid for. It is never
    /// below the node's estimate.
    pub fn gas_limit(&self, wanted: u64) -> u64 {
        // Some chains take no limit above 2^24. An estimate above it shows that this one does.
        let is_modest = self.estimate <= MAX_TX_GAS_LIMIT_OSAKA;
        let allowed = if is_modest { MAX_TX_GAS_LIMIT_OSAKA } else { u64::MAX };
        let next_price = U256::from(self.head.base_fee) * U256::from(9) / U256::from(8);
        let affordable = self.wei_for_gas() / (next_price + U256::from(LEAST_TIP));
        let most = allowed.min(self.head.gas_limit).min(affordable.saturating_to());
        wanted.min(most).max(self.estimate)
    }

    /// The limits on the price of gas.
    pub fn ceiling(&self, gas_limit: u64) -> Ceiling {
        let per_gas =
            |wei: U256, gas: u64| -> u128 { (wei / U256::from(gas.max(1))).saturating_to() };
        let most = per_gas(self.wei_for_gas(), gas_limit);
        let fair = match self.allowance {
            Some(Allowance { share, .. }) => {
                per_gas(share.saturating_sub(self.rollup_reserve()), self.estimate)
            }
            None => self.head.base_fee.saturating_mul(5).saturating_add(MOST_TIP_WITHOUT_BUDGET),
        };
        Ceiling { most: if self.claim == Claim::Share { most.min(fair) } else { most }, fair }
    }

    /// The most that the transaction can cost with this limit and fee cap.
    pub fn worst_charge(&self, gas_limit: u64, cap: u128) -> Charge {
        let for_gas = U256::from(gas_limit) * U256::from(cap);
        Charge {
            gas: self.estimate,
            wei: for_gas.saturating_add(self.rollup_reserve()),
            unseen: Vec::new(),
        }
    }

    /// Why the transaction cannot be sent, when it would have to bid `cap`.
    pub fn shortfall(&self, gas_limit: u64, cap: u128) -> ChainError {
        if self.funds < self.worst_charge(gas_limit, cap).wei {
            return ChainError::Unfunded(self.account);
        }
        let needed = self.worst_charge(self.estimate, cap);
        match &self.budget {
            Some(budget) => ChainError::OverBudget(Shortfall {
                cost: needed.wei,
                enough: budget.enough_for(needed),
            }),
            None => ChainError::Node("the node wants a tip that only a budget would allow".into()),
        }
    }

    fn wei_for_gas(&self) -> U256 {
        let allowed = self.allowance.map_or(U256::MAX, |allowance| allowance.total);
        allowed.min(self.funds).saturating_sub(self.rollup_reserve())
    }

    /// The wei kept for a rollup's fees: twice the quote, since they can rise before the transaction is mined.
    fn rollup_reserve(&self) -> U256 {
        self.rollup_fees.total().saturating_mul(U256::from(2))
    }
}
