//! How a friendly match fails.

use crate::chain::ChainError;
use crate::relay::ParcelError;
use crate::text::printable;

/// Why a friendly match cannot be offered, joined, played or replayed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum FriendlyError {
    #[error("this match has other rules or circuits than this release's {0}")]
    OtherRelease(&'static str),
    #[error("a friendly match's clock is from {0} seconds to 7 days")]
    BadClock(u32),
    #[error("the terms of this friendly match have a wrong {0}")]
    BadTerms(&'static str),
    #[error("the host has drawn up other terms than it offered")]
    NotAsOffered,
    /// It holds the host's own words, which may be any text.
    #[error("the host has turned you away, saying: {:.120}", printable(.0))]
    TurnedAway(String),
    #[error("your keys cannot be sent")]
    KeysNotSent(#[source] ParcelError),
    #[error("the keys of seat {0} are not loaded")]
    LacksKeys(u8),
    #[error("the journal has lost the key with which this seat signs")]
    LacksSigner,
    #[error("another copy of this seat has signed something else")]
    Contradicted,
    #[error("a move of {0} bytes with its proofs is too large for a friendly match")]
    MoveTooLarge(usize),
    #[error("the game's Rules give no next round")]
    BrokenRules,
    #[error("the game's Rules cannot be run")]
    Evm(#[from] ChainError),
    #[error("this is not a saved match")]
    NotSaved,
    #[error("the match was saved by a later release")]
    NewerFormat,
    #[error("the saved match is cut short or damaged")]
    Damaged,
    #[error("the saved match does not hold: round {0} lacks a valid move or signature")]
    Unproven(usize),
    #[error("the saved match does not hold: it has a message that is no part of it")]
    Stray,
}
