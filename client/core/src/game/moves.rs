//! A move, and the refusal of a choice.

use alloy::primitives::Bytes;

/// A move, and the secrets that were drawn for it.
#[derive(Clone, PartialEq, Eq)]
pub struct Move {
    /// What the Rules contract checks.
    pub data: Bytes,
    /// What the player needs later. It is journaled before the move is sent.
    ///
    /// It also travels with the move, sealed. So it should be short, and its length must not depend on
    /// the choice.
    pub secret: Vec<u8>,
}

/// A choice is against the rules. The text tells the chooser why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);
