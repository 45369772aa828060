//! The Merkle tree of rooms, whose root the state holds.

use std::array;

use alloy::primitives::{B256, U256, keccak256};
use fogbound_circuits::world::{Position, SIDE};

use super::state::{Leaf, Opening};

const ROOMS: usize = SIDE as usize * SIDE as usize;

/// Hashes two nodes, as `Atlas.hash` does.
pub fn hash(left: B256, right: B256) -> B256 {
    if (left | right).is_zero() { B256::ZERO } else { keccak256([left, right].concat()) }
}

pub struct Atlas {
    leaves: Vec<Leaf>,
    /// Node 1 is the root, and the children of node n are 2n and 2n + 1.
    nodes: Vec<B256>,
}

impl Atlas {
    pub fn new() -> Self {
        Self { leaves: vec![Leaf::default(); ROOMS], nodes: vec![B256::ZERO; 2 * ROOMS] }
    }

    pub fn set(&mut self, position: Position, leaf: Leaf) {
        let index = usize::from(position.index());
        let mut node = ROOMS + index;
        self.leaves[index] = leaf;
        self.nodes[node] = hash(leaf.record.into(), U256::from(leaf.knowers).into());
        while node > 1 {
            node /= 2;
            self.nodes[node] = hash(self.nodes[2 * node], self.nodes[2 * node + 1]);
        }
    }

    /// The leaf of a room, with its path. Beyond the world's edge, the Rules expect the hall's first room.
    pub fn opening(&self, position: Option<Position>) -> Opening {
        let index = usize::from(position.unwrap_or(Position::start(0)).index());
        let path = array::from_fn(|level| self.nodes[((ROOMS + index) >> level) ^ 1]);
        Opening { room: self.leaves[index], path }
    }
}
