//! What a node says that a transaction would take and cost.

use std::sync::OnceLock;

use alloy::eips::{BlockId, BlockNumberOrTag};
use alloy::primitives::{Address, U256, address};
use alloy::providers::Provider;
use alloy::rpc::types::TransactionRequest;
use alloy::sol_types::SolCall;
use fogbound_core::chain::{ChainError, Cost, Transaction};

use super::connection::Connection;
use super::fees::LEAST_TIP;

/// Where every chain of the OP Stack, Base among them, tells the fees that it takes besides gas.
const ORACLE: Address = address!("0x420000000000000000000000000000000000000F");
/// An upper bound on the bytes of an unsigned transaction without its data.
const ENVELOPE_BYTES: u64 = 80;

alloy::sol! {
    function getL1FeeUpperBound(uint256 unsignedSize) external view returns (uint256);
    function getOperatorFee(uint256 gas) external view returns (uint256);
}

/// The newest block, as far as sending needs it.
#[derive(Clone, Copy)]
pub struct Head {
    pub number: u64,
    pub base_fee: u128,
    pub gas_limit: u64,
}

/// The fees that a rollup takes besides gas. No field of a transaction limits them.
#[derive(Clone, Copy, Default)]
pub struct RollupFees {
    /// The fee for posting a transaction's bytes on Ethereum.
    pub data: U256,
    /// The fee of the rollup's operator.
    pub operator: U256,
}

impl RollupFees {
    pub fn total(self) -> U256 {
        self.data.saturating_add(self.operator)
    }
}

/// A chain's prices. It remembers whether the chain has a fee oracle.
#[derive(Default)]
pub struct Market {
    has_oracle: OnceLock<bool>,
}

impl Market {
    /// What this much gas and data cost now.
    pub async fn cost(&self, node: &Connection, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        let price = U256::from(head(node).await?.base_fee) + U256::from(LEAST_TIP);
        Ok(Cost { gas, price, rollup_fees: self.rollup_fees(node, gas, bytes).await?.total() })
    }

    /// The fees for this much gas and data. They are zero on a chain without the oracle.
    pub async fn rollup_fees(
        &self,
        node: &Connection,
        gas: u64,
        bytes: u64,
    ) -> Result<RollupFees, ChainError> {
        if self.has_oracle.get().is_none() {
            let code = node.ask(async |node| node.get_code_at(ORACLE).await).await?;
            self.has_oracle.get_or_init(|| !code.is_empty());
        }
        if self.has_oracle.get() == Some(&false) {
            return Ok(RollupFees::default());
        }
        let size = U256::from(bytes.saturating_add(ENVELOPE_BYTES));
        Ok(RollupFees {
            data: ask_oracle(node, &getL1FeeUpperBoundCall { unsignedSize: size }).await?,
            operator: ask_oracle(node, &getOperatorFeeCall { gas: U256::from(gas) }).await?,
        })
    }
}

/// Asks the oracle for one fee. An oracle from before that fee existed reverts, which counts as zero.
async fn ask_oracle<C: SolCall<Return = U256>>(
    node: &Connection,
    call: &C,
) -> Result<U256, ChainError> {
    let request = TransactionRequest::default().to(ORACLE).input(call.abi_encode().into());
    match node.ask(async |node| node.call(request).latest().await).await {
        Err(ChainError::Reverted(_)) => Ok(U256::ZERO),
        answer => C::abi_decode_returns(&answer?)
            .map_err(|_| ChainError::Node("the chain's fee oracle gave a malformed result".into())),
    }
}

/// Asks for the newest block.
pub async fn head(node: &Connection) -> Result<Head, ChainError> {
    let block =
        node.ask(async |node| node.get_block_by_number(BlockNumberOrTag::Latest).await).await?;
    let header = block.ok_or_else(|| ChainError::Node("the node has no blocks".into()))?.header;
    let base_fee = header.base_fee_per_gas.unwrap_or_default().into();
    Ok(Head { number: header.number, base_fee, gas_limit: header.gas_limit })
}

/// The gas that a transaction needs after `block`.
pub async fn estimate(
    node: &Connection,
    from: Address,
    transaction: &Transaction,
    block: BlockId,
) -> Result<u64, ChainError> {
    let request = TransactionRequest { to: Some(transaction.to.into()), ..Default::default() };
    let request =
        request.from(from).value(transaction.value).input(transaction.data.clone().into());
    node.ask(async |node| node.estimate_gas(request).block(block).await).await
}

/// The gas that a transaction needs if it is sent now, when `block` is the newest.
pub async fn estimate_next(
    node: &Connection,
    from: Address,
    transaction: &Transaction,
    block: BlockId,
) -> Result<u64, ChainError> {
    match estimate(node, from, transaction, block).await {
        Ok(gas) => Ok(gas),
        // Only the pending block of an idle development node has the true time.
        Err(error) => {
            estimate(node, from, transaction, BlockId::pending()).await.map_err(|_| error)
        }
    }
}
