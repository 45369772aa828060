//! A transaction: who signs it, what it costs, and what comes of it.

use std::fmt;
use std::sync::Arc;

use alloy::primitives::{Address, B256, Bytes, U256};
use alloy::signers::local::{MnemonicBuilder, PrivateKeySigner};
use alloy::sol_types::SolCall;

use super::budget::{Budget, Claim};
use crate::units::{ether, gwei, round_up, thousands};

/// An account that can sign.
pub type Wallet = PrivateKeySigner;

/// One of the accounts that anvil and the embedded chain fund. Their keys are public.
pub fn development_wallet(index: u8) -> Wallet {
    let builder = MnemonicBuilder::english()
        .phrase("test test test test test test test test test test test junk")
        .index(u32::from(index));
    builder.and_then(|builder| builder.build()).expect("anvil's mnemonic is valid")
}

/// What to send. The chain fills in the nonce and the fees.
#[derive(Clone, Debug, Default)]
pub struct Transaction {
    /// The receiver. None creates a contract.
    pub to: Option<Address>,
    /// The calldata or creation code.
    pub data: Bytes,
    /// The wei to send along.
    pub value: U256,
    /// A gas limit. Without one, a transaction that would revert is not sent.
    pub gas: Option<u64>,
    /// Gas to allow beyond the estimate, for what others can change before it is mined.
    pub spare_gas: u64,
    /// How many quarters of its time are gone, from 0 to 3. With each, it survives a steeper rise of the
    /// base fee, and its tip rises faster when it is left out.
    pub urgency: u8,
    /// What pays for it. Without a budget it pays at most five times the base fee and 2 gwei.
    pub budget: Option<Arc<Budget>>,
    /// How much of the budget it may draw on.
    pub claim: Claim,
}

impl Transaction {
    /// A call of a contract's function.
    pub fn call(to: Address, call: &impl SolCall) -> Self {
        Self { to: Some(to), data: call.abi_encode().into(), ..Self::default() }
    }

    /// The creation of a contract.
    pub fn create(code: impl Into<Bytes>) -> Self {
        Self { data: code.into(), ..Self::default() }
    }
}

/// A mined transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// Its hash, on a chain that has them.
    pub hash: B256,
    /// Whether it ran without reverting.
    pub success: bool,
    /// The gas of the whole transaction.
    pub gas: u64,
    /// The wei paid for that gas, and for its data on a rollup.
    pub fee: U256,
    /// The contract that it created.
    pub created: Option<Address>,
}

impl Receipt {
    /// The receipt of something that took no transaction.
    pub(crate) const NONE: Self =
        Self { hash: B256::ZERO, success: true, gas: 0, fee: U256::ZERO, created: None };
}

/// What some gas and data cost now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The gas.
    pub gas: u64,
    /// The wei for a unit of gas: the base fee and the least tip.
    pub price: U256,
    /// The wei that a rollup takes besides.
    pub rollup_fees: U256,
}

impl Cost {
    /// The whole cost, in wei.
    pub fn total(&self) -> U256 {
        self.price.saturating_mul(U256::from(self.gas)).saturating_add(self.rollup_fees)
    }

    /// The cost of both together, at the higher of their prices.
    pub fn and(self, other: Self) -> Self {
        Self {
            gas: self.gas.saturating_add(other.gas),
            price: self.price.max(other.price),
            rollup_fees: self.rollup_fees.saturating_add(other.rollup_fees),
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = ether(round_up(self.total()));
        write!(out, "about {total} for {} gas at {}", thousands(self.gas), gwei(self.price))
    }
}
