//! The requests that a chain answers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use alloy::primitives::{Address, B256, Bytes, LogData, U256};
use alloy::sol_types::SolCall;
use alloy_rlp::{RlpDecodable, RlpEncodable};
use async_trait::async_trait;

use super::error::ChainError;
use super::group::Group;
use super::network::Network;
use super::profile::Profile;
use super::transaction::{Cost, Receipt, Transaction, Wallet};

/// A block, as far as following a chain needs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Block {
    /// Its height.
    pub number: u64,
    /// Its hash, which changes if a reorg replaces this block or any before it.
    pub hash: B256,
    /// Its time, in Unix seconds.
    pub timestamp: u64,
}

/// An event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    /// The height of its block.
    pub block: u64,
    /// Its topics and data.
    pub data: LogData,
}

/// Which of a contract's events to read.
#[derive(Clone, Copy, Debug)]
pub enum Selection<'a> {
    /// The events whose first indexed argument is this.
    Subject(B256),
    /// The events whose second indexed argument is this account.
    Account(Address),
    /// The events with one of these signature hashes.
    Events(&'a [B256]),
}

/// Some storage after one block, as a node tells it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved {
    /// The root of the block's state.
    pub state_root: B256,
    /// The values, if the node has given a Merkle proof of them that holds under that root.
    pub values: Option<Vec<U256>>,
}

/// Several nodes as one chain, of which any one may be dead, behind or lying.
///
/// A plain request goes to the node that is preferred, and to the next if that fails. A match that money
/// rides on is followed on each node apart: see [`Tracker`](crate::Tracker).
pub type Nodes = Group<Arc<dyn Chain>>;

/// A chain. Each request has a time limit.
///
/// Its futures are not `Send`, because a browser's are not. Any executor can run them.
#[async_trait(?Send)]
pub trait Chain: Send + Sync {
    /// Which chain this is.
    fn network(&self) -> Network;

    /// The waits that suit it.
    fn profile(&self) -> Profile {
        Profile::of(self.network())
    }

    /// The nodes behind it, if there are several that can be compared.
    fn nodes(&self) -> Option<&Nodes> {
        None
    }

    /// Asks for a proof of some slots of a contract's storage, after the block at this height.
    async fn prove(&self, _: Address, _: &[U256], _: u64) -> Result<Proved, ChainError> {
        Err(ChainError::Node("this chain gives no proofs".into()))
    }

    /// The newest block.
    async fn head(&self) -> Result<Block, ChainError>;

    /// The block at this height, if the chain is that long.
    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError>;

    /// The timestamp that a transaction sent now would see at the earliest.
    async fn now(&self) -> Result<u64, ChainError>;

    /// Runs a call on the state after a recent block, or else the newest. It changes nothing.
    async fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError>;

    /// Sends a transaction and waits until it is mined.
    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError>;

    /// Some of a contract's events, in order.
    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError>;

    /// The code at an address.
    async fn code(&self, address: Address) -> Result<Bytes, ChainError>;

    /// The wei at an address.
    async fn balance(&self, address: Address) -> Result<U256, ChainError>;

    /// What this much gas costs now, in transactions with this many bytes of data.
    async fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError>;

    /// What a transaction would cost now. It fails if the transaction would.
    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError>;
}

impl dyn Chain + '_ {
    /// Calls a view function on the newest state, and decodes its result.
    pub async fn read<C: SolCall>(&self, to: Address, call: &C) -> Result<C::Return, ChainError> {
        decode_result::<C>(to, &self.call(to, call.abi_encode().into(), None).await?)
    }
}

/// Decodes what the contract at `address` returned.
pub(super) fn decode_result<C: SolCall>(
    address: Address,
    result: &[u8],
) -> Result<C::Return, ChainError> {
    C::abi_decode_returns(result).map_err(|error| {
        ChainError::Node(format!("{} at {address} gave a malformed result: {error}", C::SIGNATURE))
    })
}
