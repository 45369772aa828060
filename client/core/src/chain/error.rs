//! How a request to a chain fails.

use alloy::primitives::{Address, B256, Bytes, U256};

use crate::arena;
use crate::retry::{Retry, Retryable};

/// What it would take to send a transaction that its budget does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    /// The wei that it would cost now.
    pub cost: U256,
    /// A limit that covers that. It is the present one if the transaction is only over its share.
    pub enough: U256,
}

/// Why the chain did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChainError {
    /// A contract refused, with this error data. Nothing was mined.
    #[error("the contract refused: {}", arena::explain(.0))]
    Reverted(Bytes),
    /// The node is unreachable, refused the request or lost it.
    #[error("{0}")]
    Node(String),
    /// The nodes that were named are on the chains with these ids, and neither is the likelier.
    #[error("the nodes are on different chains: {0} and {1}")]
    SeveralChains(u64, u64),
    /// No node was named, or more than so many.
    #[error("name 1 to {0} nodes")]
    NodeCount(usize),
    /// The address of a node has a scheme that is not supported.
    #[error("an RPC address starts with https, http, wss or ws")]
    UnknownScheme,
    /// The node has the right chain id, and lacks a deposit that no reorg can have undone.
    #[error("the node does not know this match, so it is on another fork or far behind")]
    OtherFork,
    /// Nothing was sent, for want of ether.
    #[error("{0} cannot pay for gas at the present price: send it more ether")]
    Unfunded(Address),
    /// Nothing was sent, because it would cost more than its budget allows.
    #[error("gas costs more than the budget allows")]
    OverBudget(Shortfall),
    /// The transaction with this hash passed its estimate, but met another state when it was mined.
    #[error("the transaction was mined, but reverted")]
    Overtaken(B256),
    /// Nothing was sent, because the same transaction was mined and failed, with this hash.
    #[error("transaction {0} was mined and failed, so it is not sent again")]
    Failed(B256),
    /// The transaction with this hash may or may not be mined later.
    #[error("transaction {0} is not mined yet")]
    Unsettled(B256),
}

impl ChainError {
    /// The error for a node that no longer gives a block, or a part of one, as a lagging back end may not.
    pub fn lacking_block() -> Self {
        Self::Node("the node lacks a block that it had".into())
    }
}

impl Retryable for ChainError {
    fn retry(&self) -> Retry {
        match self {
            Self::Node(_) | Self::Overtaken(_) | Self::Unsettled(_) => Retry::Soon,
            Self::SeveralChains(..) | Self::NodeCount(_) | Self::UnknownScheme => Retry::Never,
            Self::Reverted(_)
            | Self::OtherFork
            | Self::Unfunded(_)
            | Self::OverBudget(_)
            | Self::Failed(_) => Retry::AfterChange,
        }
    }
}
