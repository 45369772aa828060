//! Hands a signed transaction to a node, and waits for its receipt.

use std::sync::Arc;
use std::time::Duration;

use alloy::consensus::{Transaction as _, TxEnvelope};
use alloy::eips::Encodable2718;
use alloy::primitives::{Address, B256, U64, U256};
use alloy::providers::Provider;
use alloy::rpc::json_rpc::RpcRecv;
use fogbound_core::chain::{ChainError, Charge, GRACE};
use fogbound_core::wake::within;
use futures_util::future::join_all;
use serde::Deserialize;

use super::connection::Connection;
use super::market::RollupFees;

/// What matters of a node's receipt.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mined {
    pub block_number: U64,
    pub status: U64,
    pub gas_used: U64,
    pub effective_gas_price: U256,
    pub contract_address: Option<Address>,
    /// The fee for its data, on a chain of the OP Stack.
    pub l1_fee: Option<U256>,
}

impl Mined {
    /// What the transaction cost. The `quoted` fees stand in for those that a receipt does not give.
    pub fn charge(&self, quoted: RollupFees) -> Charge {
        let for_gas = self.effective_gas_price.saturating_mul(U256::from(self.gas_used));
        let fees = RollupFees { data: self.l1_fee.unwrap_or(quoted.data), ..quoted };
        Charge {
            gas: self.gas_used.to(),
            wei: for_gas.saturating_add(fees.total()),
            unseen: Vec::new(),
        }
    }
}

/// How long to wait for a receipt, and how often to ask.
#[derive(Clone, Copy)]
pub struct Pace {
    /// How long to wait. After that, the caller looks at the chain again and decides anew.
    pub receipt_timeout: Duration,
    /// The longest pause between two requests for the receipt.
    pub poll: Duration,
}

/// Hands a transaction to `node` and then to the `others`, and waits for its receipt from the first.
pub async fn deliver(
    node: &Connection,
    others: &[Arc<Connection>],
    account: Address,
    signed: &TxEnvelope,
    pace: Pace,
) -> Result<Mined, ChainError> {
    let started = node.clock().uptime();
    let raw = signed.encoded_2718();
    // The reply may be what was lost, or the node may hold this from an earlier try.
    if let Err(error) = broadcast(node, &raw).await
        && knows(node, *signed.tx_hash()).await == Ok(false)
    {
        return Err(error);
    }
    let copies = others.iter().map(|other| within(node.clock(), GRACE, broadcast(other, &raw)));
    let (mined, _) =
        tokio::join!(await_receipt(node, account, signed, pace, started), join_all(copies));
    mined
}

async fn broadcast(node: &Connection, raw: &[u8]) -> Result<(), ChainError> {
    node.ask(async |node| node.send_raw_transaction(raw).await.map(drop)).await
}

/// Waits for a receipt, counting from the clock's uptime `started`.
///
/// It asks by hash and not block by block, so blocks that arrive together hide nothing.
async fn await_receipt(
    node: &Connection,
    account: Address,
    signed: &TxEnvelope,
    pace: Pace,
    started: Duration,
) -> Result<Mined, ChainError> {
    let hash = *signed.tx_hash();
    let clock = node.clock();
    let mut pause = pace.poll / 32;
    let mut superseded = false;
    loop {
        // A failed poll says nothing about the transaction, so keep asking.
        if let Ok(Some(mined)) = receipt(node, hash).await {
            return Ok(mined);
        }
        if superseded || clock.uptime().saturating_sub(started) >= pace.receipt_timeout {
            return Err(ChainError::Unsettled(hash));
        }
        if pause == pace.poll && knows(node, hash).await == Ok(false) {
            let mined =
                node.ask(async |node| node.get_transaction_count(account).latest().await).await;
            // If an earlier try has landed, the next clock may be running. This one gets a last look.
            superseded = mined.is_ok_and(|mined| mined > signed.nonce());
            _ = broadcast(node, &signed.encoded_2718()).await;
        }
        clock.sleep(pause).await;
        pause = (pause * 4).min(pace.poll);
    }
}

/// The receipt of a transaction, if it is mined.
pub async fn receipt(node: &Connection, hash: B256) -> Result<Option<Mined>, ChainError> {
    receipt_as(node, hash).await
}

/// The fields of `R` from the receipt of a transaction, if it is mined.
pub async fn receipt_as<R: RpcRecv>(
    node: &Connection,
    hash: B256,
) -> Result<Option<R>, ChainError> {
    node.ask(async |node| node.raw_request("eth_getTransactionReceipt".into(), [hash]).await).await
}

/// Whether the node has a transaction, mined or not.
async fn knows(node: &Connection, hash: B256) -> Result<bool, ChainError> {
    Ok(node.ask(async |node| node.get_transaction_by_hash(hash).await).await?.is_some())
}

/// Whether a node has refused a transaction because it bids too little. Each kind has its own words.
pub fn is_underpriced(error: &ChainError) -> bool {
    const SIGNS: [&str; 5] =
        ["underpriced", "replace", "feetoolow", "belowminimum", "belowtheminimum"];
    let ChainError::Node(message) = error else { return false };
    let message = message.to_lowercase().replace(' ', "");
    SIGNS.iter().any(|sign| message.contains(sign))
}
