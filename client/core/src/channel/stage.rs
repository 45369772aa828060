//! How far a channel has come.

use alloy::primitives::{B256, keccak256};
use alloy::sol_types::SolValue;

/// A point in a channel. A wait lasts for as long as this stays the same.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub epoch: B256,
    pub round: u32,
    /// Whether all moves are in, and signatures are awaited.
    pub is_signing: bool,
    /// Whether a seat is giving up.
    pub is_ending: bool,
}

impl Stage {
    /// The name under which a journal notes a wait at this stage.
    pub fn hash(self) -> B256 {
        keccak256((self.epoch, self.round, [self.is_signing, self.is_ending]).abi_encode())
    }
}
