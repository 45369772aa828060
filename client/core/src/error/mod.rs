//! The one error of a client, a driver and a session.

mod friendly;

pub use friendly::FriendlyError;

use crate::chain::ChainError;
use crate::deployment::DeploymentError;
use crate::game::Illegal;
use crate::journal::JournalError;
use crate::keys::KeyError;
use crate::relay::RelayError;
use crate::retry::{Retry, Retryable};
use crate::staking::{Parting, StakeError};

/// Why the engine could not do what was asked.
///
/// A message names the cause. What to type or click next is for the front end to add.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The node failed, or a transaction did.
    #[error(transparent)]
    Chain(#[from] ChainError),
    /// The journal failed, or lacks something.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// The keys are missing, damaged or not to be trusted.
    #[error(transparent)]
    Keys(#[from] KeyError),
    /// The contracts are missing, or are not this release's.
    #[error(transparent)]
    Deployment(#[from] DeploymentError),
    /// A check before staking failed, so nothing was sent.
    #[error(transparent)]
    Stake(#[from] StakeError),
    /// The match's relays cannot be used.
    #[error(transparent)]
    Relay(#[from] RelayError),
    /// A friendly match cannot be offered, joined, played or replayed.
    #[error(transparent)]
    Friendly(#[from] FriendlyError),
    /// The game's own code failed.
    #[error("{0:#}")]
    Game(anyhow::Error),
    /// The game's player made a move that its Rules refuse. The move was not journaled.
    #[error("the game made a move that its own Rules do not accept: {0}")]
    InvalidOwnMove(ChainError),
    /// A bot chose what its game does not allow.
    #[error("the bot made an illegal choice: {0}")]
    IllegalBotChoice(Illegal),
    /// The seat has disputed or moved, and this journal knows nothing of it.
    #[error("another copy of this seat has taken over, so this one stands back")]
    TakenOver,
    /// A match for play money needs a node that mines each transaction at once.
    #[error("the node does not mine the deposits")]
    DepositNotMined,
    /// The front end could not supply something, such as a game or its keys.
    #[error("{0:#}")]
    FrontEnd(anyhow::Error),
    /// A spectator was given a match that the Arena does not know.
    #[error("this match has not been offered")]
    NotOffered,
}

impl From<Parting> for Error {
    fn from(parting: Parting) -> Self {
        Self::Stake(parting.into())
    }
}

impl Retryable for Error {
    fn retry(&self) -> Retry {
        match self {
            Self::Chain(error) => error.retry(),
            Self::Journal(error) => error.retry(),
            Self::Deployment(error) => error.retry(),
            Self::Stake(error) => error.retry(),
            Self::TakenOver => Retry::AfterChange,
            Self::Keys(_)
            | Self::Relay(_)
            | Self::Friendly(_)
            | Self::Game(_)
            | Self::FrontEnd(_)
            | Self::InvalidOwnMove(_)
            | Self::IllegalBotChoice(_)
            | Self::DepositNotMined
            | Self::NotOffered => Retry::Never,
        }
    }
}
