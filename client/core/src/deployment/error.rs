//! How deploying, and checking a deployment, fail.

use alloy::primitives::{Address, B256};

use crate::chain::ChainError;
use crate::retry::{Retry, Retryable};

/// Why a game's contracts cannot be created, or cannot be trusted.
#[derive(Debug, thiserror::Error)]
pub enum DeploymentError {
    /// The node failed, or a transaction did.
    #[error(transparent)]
    Chain(#[from] ChainError),
    /// The game's bytecode is damaged.
    #[error("a contract's bytecode is not hex")]
    NotHex,
    /// The node is on another chain than the contracts.
    #[error("the deployment is on chain {deployed}, the node on {node}")]
    OtherChain {
        /// The id of the contracts' chain.
        deployed: u64,
        /// The id of the node's chain.
        node: u64,
    },
    /// The deployment has another number of verifiers than the game has circuits.
    #[error("the deployment is of another game")]
    OtherGame,
    /// The Arena at this address could have been created with credits in its storage.
    #[error("the Arena at {0} was not made by this release's constructor")]
    ForeignArena(Address),
    /// The named contract has no code at this address.
    #[error("the {0} is not deployed at {1}")]
    NotDeployed(String, Address),
    /// This address holds other code than the named contract's.
    #[error("the code at {1} is not this release's {0}")]
    OtherCode(String, Address),
    /// The contracts are at addresses where a reorg could put other code.
    #[error("the contracts are not at the addresses that their code fixes")]
    NotCanonical,
    /// The chain lacks the factory that should be at this address.
    #[error("this chain has no CREATE2 factory at {0}")]
    NoFactory(Address),
    /// The transaction with this hash should have created a contract.
    #[error("a contract's creation was mined and failed, in transaction {0}")]
    CreationFailed(B256),
    /// The node gave no price for creating a contract.
    #[error("the node cannot estimate a contract's creation")]
    NoEstimate(#[source] ChainError),
}

impl Retryable for DeploymentError {
    fn retry(&self) -> Retry {
        match self {
            Self::Chain(error) | Self::NoEstimate(error) => error.retry(),
            _ => Retry::Never,
        }
    }
}
