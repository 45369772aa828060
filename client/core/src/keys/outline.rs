//! What is known of a circuit without holding its constraints.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Mutex, PoisonError};

use verifier_gen::personal::Layout;

use super::blueprint::Circuit;
use super::error::KeyError;

/// A circuit's digest, and the size of its personal keys.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub digest: [u8; 32],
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
                *entry.insert(Self { digest: r1cs.digest(), personal_key_size })
            }
        })
    }
}
