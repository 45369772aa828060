//! What is known of a circuit without holding its constraints.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Mutex, PoisonError};

use alloy::primitives::{B256, keccak256};
use verifier_gen::personal::Layout;

use super::blueprint::{Blueprint, Circuit};
use super::error::KeyError;

/// A circuit's digest, its number of constraints, and the size of its personal keys.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub digest: [u8; 32],
    pub constraints: usize,
    pub personal_key_size: usize,
}

impl Outline {
    /// Finds a circuit's outline. A large circuit takes a second to build, so each is built for this
    /// once in a process.
    pub fn of(circuit: &Circuit) -> Result<Self, KeyError> {
        static BY_BUILDER: Mutex<BTreeMap<usize, Outline>> = Mutex::new(BTreeMap::new());
        let mut known = BY_BUILDER.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match known.entry(circuit.r1cs as usize) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let r1cs = (circuit.r1cs)()?;
                let personal_key_size = Layout::of(&r1cs).size();
                *entry.insert(Self {
                    digest: r1cs.digest(),
                    constraints: r1cs.constraints(),
                    personal_key_size,
                })
            }
        })
    }
}

/// A hash that changes with any change to a game's circuits.
pub(crate) fn circuits_digest(game: &Blueprint) -> Result<B256, KeyError> {
    let digests = game.circuits.iter().map(|circuit| Ok(Outline::of(circuit)?.digest));
    Ok(keccak256(digests.collect::<Result<Vec<_>, KeyError>>()?.as_flattened()))
}
