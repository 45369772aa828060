//! A round, with what happened in it.

use std::collections::BTreeMap;

use alloy::primitives::{B256, Bytes, keccak256};

use super::bindings::IArena::Recorded;
use super::round::{Round, Seats};

/// A round, with what happened in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Played {
    /// The round as it opened.
    pub round: Round,
    /// The block in which it opened.
    pub block: u64,
    /// Its moves, in the order in which they were made. A drop discards them.
    pub moves: Vec<Recorded>,
    /// Each mover's sealed secret.
    pub seals: BTreeMap<u8, Bytes>,
    /// The seats whose resignation or slashing ended the round.
    pub dropped: Seats,
}

impl Played {
    pub(crate) fn new(round: Round, block: u64) -> Self {
        Self { round, block, ..Self::default() }
    }

    /// The seats that still owe a move.
    pub fn waiting_for(&self) -> Seats {
        self.round.owing.without(self.moves.iter().map(|recorded| recorded.seat).collect())
    }

    /// The seats that still owe a move on the chain, and have no time left at `time`.
    pub fn late_at(&self, time: u64) -> Seats {
        self.waiting_for().iter().filter(|&seat| time > self.round.last_moment(seat)).collect()
    }

    /// What the Arena keeps of this round's only move, while that is unchecked.
    pub(crate) fn doubt(&self) -> Option<B256> {
        let [only] = &self.moves[..] else { return None };
        Some(keccak256([keccak256(&self.round.state), keccak256(&only.data)].concat()))
    }
}
