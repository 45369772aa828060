//! What an answer says, and how the mover reads it.
//!
//! Under a fresh key `k`, a remembered fact with the point `P` has the tag `H(kP, 0) + value`. Only a
//! holder of `kP` can find or read it. The answerer's own room has a second tag, `H(kP, 1)`, on the
//! point of its content. An empty slot `i` has `H(kG, 2 + i)`, which no query can lead to.

use std::array;

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;
use rayon::prelude::*;

use super::memory::{MEMORY, Memory};
use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::poseidon::Domain;
use crate::world::grid::FACTS;
use crate::world::room::VALUES;

/// The number of tags in an answer: one for each slot of the memory, and one for the answerer's
/// presence.
pub const TAGS: usize = MEMORY + 1;
pub(super) const TAG: Domain = Domain::new("fogbound.tracks.tag");
pub(super) const LIST: Domain = Domain::new("fogbound.tracks.list");
/// Where a room's content is among its facts.
pub(super) const CONTENT: usize = 4;
pub(super) const PRESENCE: u64 = 1;
pub(super) const PADDING: u64 = 2;

/// The public part of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Echo {
    /// The query, times the answer's key.
    pub points: [SubgroupPoint; FACTS],
    /// The tags in rising order, which says nothing of their slots.
    pub tags: [Fr; TAGS],
}

/// What one answer tells the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodedEcho {
    /// Each of the room's facts that the answerer remembers.
    pub values: [Option<u8>; FACTS],
    /// Whether the answerer stands in the room.
    pub is_here: bool,
}

impl Echo {
    /// Answers `query` from `memory`, under a fresh key.
    pub fn new(memory: &Memory, key: &SecretKey, query: &[SubgroupPoint; FACTS]) -> Self {
        let keyed: Vec<Fr> =
            memory.facts().par_iter().map(|fact| key.times(&fact.point).x()).collect();
        let filler = key.times(&SubgroupPoint::GENERATOR).x();
        let mut tags = array::from_fn(|slot| {
            if slot == MEMORY {
                TAG.hash(*keyed.get(CONTENT).unwrap_or(&filler), PRESENCE.into())
            } else if let Some(fact) = memory.facts().get(slot) {
                TAG.hash(keyed[slot], Fr::ZERO) + Fr::from(fact.value)
            } else {
                TAG.hash(filler, (PADDING + slot as u64).into())
            }
        });
        tags.sort();
        Self { points: query.map(|point| key.times(&point)), tags }
    }

    /// The hash that stands for the tags in the state.
    pub fn digest(&self) -> Fr {
        LIST.hash_many(&self.tags)
    }

    /// Evaluates the tags as a polynomial at `challenge`, with the first as its highest
    /// coefficient.
    pub(super) fn evaluate(&self, challenge: Fr) -> Fr {
        self.tags.iter().fold(Fr::ZERO, |sum, tag| sum * challenge + tag)
    }

    /// Reads the answer as the mover whose query had this blinding.
    pub fn read(&self, blinding: &SecretKey) -> DecodedEcho {
        let keyed = self.points.map(|point| blinding.divide(&point).x());
        let values = array::from_fn(|fact| {
            let base = TAG.hash(keyed[fact], Fr::ZERO);
            (0..VALUES).rfind(|&value| self.tags.contains(&(base + Fr::from(value))))
        });
        DecodedEcho {
            values,
            is_here: self.tags.contains(&TAG.hash(keyed[CONTENT], PRESENCE.into())),
        }
    }
}
