//! How keys fail.

use std::sync::Arc;

use alloy::primitives::B256;
use fogbound_prover::FormatError;
use verifier_gen::ceremony::CeremonyError;
use verifier_gen::personal::BadKey;
use verifier_gen::{CircuitError, UnsoundKey};

const DEVELOPMENT_RULE: &str = "development keys let anyone forge proofs, so they work only on the \
    embedded chain, or on a loopback node with chain id 31337 such as anvil";

/// Why keys cannot be had, or cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    /// No game of this program has the name.
    #[error("this version has no game {name}, only {}", known.join(", "))]
    UnknownGame {
        /// The name, quoted, since it may be somebody else's text.
        name: String,
        /// The games that there are.
        known: Vec<&'static str>,
    },
    /// The game has no circuit with this name.
    #[error("there is no key for the {0} circuit")]
    UnknownCircuit(&'static str),
    /// The keys do not serve the game with this name.
    #[error("these keys are not for {0}")]
    OtherGame(&'static str),
    /// The terms give this seat other keys than those that the player has, or has made.
    #[error("the terms give seat {0} other keys than those that you have checked")]
    OtherKeys(u8),
    /// Development keys were used with a node on another machine.
    #[error("{DEVELOPMENT_RULE}; this node is not on a loopback address")]
    RemoteNode,
    /// Development keys were used on the chain with this id.
    #[error("{DEVELOPMENT_RULE}; this node has chain id {0}")]
    PublicChain(u64),
    /// The store has no set with this digest.
    #[error("you do not have the keys {0:x}")]
    Missing(B256),
    /// The files that should have this digest do not.
    #[error("the keys {0:x} are damaged, or for other games")]
    Damaged(B256),
    /// The key in the file with this name does not hold its circuit's constraints.
    #[error("{0} is damaged, or for another circuit")]
    DamagedKey(String),
    /// The set with this digest has not been verified for the game with this name.
    #[error("the keys {0:x} have not been verified for {1}")]
    Unverified(B256, &'static str),
    /// The player has no reason to trust the set with this digest.
    #[error(
        "you did not contribute to these keys, so those who did could forge proofs and take your stake"
    )]
    Foreign(B256),
    /// The file with this name is no key.
    #[error("cannot read {0}")]
    Unreadable(String, #[source] FormatError),
    /// The key in the file with this name does not follow from its circuit and the powers of tau.
    #[error("{0} does not verify")]
    Invalid(String, #[source] CeremonyError),
    /// Somebody else's personal key for the circuit with this name failed its check.
    #[error("their key for the {0} circuit is not safe to prove under")]
    Refused(&'static str, #[source] BadKey),
    /// Personal keys do not have this commitment, which they were meant to have.
    #[error("the keys that came are not the keys {0:x}")]
    OtherCommitment(B256),
    /// The keyring lacks the personal keys with this commitment, which a match needs.
    #[error("this match's personal keys {0:x} are missing or damaged")]
    Lost(B256),
    /// Personal keys were used for a match that has not exactly the player and one opponent.
    #[error("personal keys serve only the two players of a match of two")]
    NotOneOfTwo,
    /// A step of a ceremony failed.
    #[error(transparent)]
    Ceremony(#[from] CeremonyError),
    /// A circuit cannot be built.
    #[error(transparent)]
    Circuit(#[from] CircuitError),
    /// Anybody could forge proofs under a key.
    #[error(transparent)]
    Unsound(#[from] UnsoundKey),
    /// A key could not be loaded. Every later use of it gets the same error.
    #[error(transparent)]
    NotLoaded(Arc<Self>),
    /// The front end's store of keys failed.
    #[error(transparent)]
    Store(Box<dyn std::error::Error + Send + Sync>),
}
