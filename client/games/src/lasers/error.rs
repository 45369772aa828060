//! How a request to the puzzle board fails.

use alloy::primitives::Address;
use fogbound_core::DeploymentError;
use fogbound_core::chain::ChainError;
use fogbound_core::retry::{Retry, Retryable};
use fogbound_core::units::Wei;

use super::bindings::explain;

/// Why the puzzle board could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    /// The node failed, or a transaction did.
    #[error(transparent)]
    Chain(ChainError),
    /// The contracts are missing, or are not this release's.
    #[error(transparent)]
    Deployment(#[from] DeploymentError),
    /// The contract refused, for this reason. Nothing was mined.
    #[error("the puzzle board refused: {0}")]
    Refused(&'static str),
    /// The keys have not been checked, so somebody may be able to forge a solution.
    #[error("these keys were not checked for staking")]
    UncheckedKeys,
    /// A solver's keys are not those that the puzzle names.
    #[error("the puzzle is solved under other keys than these")]
    OtherKeys,
    /// The puzzle needs no piece at all.
    #[error("the puzzle is solved as it stands, so anyone could take its bounty")]
    NothingToSolve,
    /// The author cannot pay in the bounty.
    #[error("too little money: the bounty is {bounty}, but {author} has {balance}")]
    TooLittleMoney {
        /// The author's account.
        author: Address,
        /// What the author would pay in.
        bounty: Wei,
        /// What the author has.
        balance: Wei,
    },
    /// No puzzle has this number.
    #[error("there is no puzzle {0}")]
    NoSuchPuzzle(u64),
    /// The numbers in a puzzle's terms stand for no puzzle.
    #[error("what was published is not a puzzle")]
    NotAPuzzle,
    /// The solver is already listed for the puzzle with this number.
    #[error("you have already solved puzzle {0}")]
    AlreadySolved(u64),
    /// The bounty is gone or has not expired, as this status tells.
    #[error("there is nothing to reclaim: the bounty is {0}")]
    NothingToReclaim(String),
    /// No proof could be made, as when the pieces do not solve the puzzle.
    #[error("{0:#}")]
    Proving(anyhow::Error),
}

impl From<ChainError> for BoardError {
    fn from(error: ChainError) -> Self {
        match &error {
            ChainError::Reverted(data) if let Some(reason) = explain(data) => Self::Refused(reason),
            _ => Self::Chain(error),
        }
    }
}

impl Retryable for BoardError {
    fn retry(&self) -> Retry {
        match self {
            Self::Chain(error) => error.retry(),
            Self::Deployment(error) => error.retry(),
            Self::Refused(_)
            | Self::TooLittleMoney { .. }
            | Self::NoSuchPuzzle(_)
            | Self::NothingToReclaim(_) => Retry::AfterChange,
            Self::UncheckedKeys
            | Self::OtherKeys
            | Self::NothingToSolve
            | Self::NotAPuzzle
            | Self::AlreadySolved(_)
            | Self::Proving(_) => Retry::Never,
        }
    }
}
