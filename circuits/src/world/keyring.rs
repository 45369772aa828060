//! The keys that an explorer holds, and how it wins with them.

use std::array;

use super::room::{Biome, Content, Room};
use crate::builder::Builder;
use crate::gadgets::bits::pack;
use crate::wire::Wire;

/// The keys that an explorer holds, as a bit for each biome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keyring(u8);

impl Keyring {
    /// Whether the key of `biome` is held.
    pub fn has(self, biome: Biome) -> bool {
        self.0 >> biome as u8 & 1 == 1
    }

    /// Whether all three keys are held.
    pub fn is_full(self) -> bool {
        Biome::ALL.into_iter().all(|biome| self.has(biome))
    }

    /// The keys after standing in `room`.
    pub fn after(self, room: Room) -> Self {
        Self(self.0 | u8::from(room.content == Content::Key) << room.biome as u8)
    }

    /// Whether standing in `room` with these keys wins.
    pub fn escapes(self, room: Room) -> bool {
        self.is_full() && room.content == Content::Exit
    }

    /// The keys as a number, with a bit for each biome.
    pub fn code(self) -> u8 {
        self.0
    }
}

/// A [`Keyring`] in a circuit.
pub(super) struct KeyringWires([Wire; Self::BITS]);

impl KeyringWires {
    pub const BITS: usize = 3;

    pub fn of(bits: &[Wire]) -> Self {
        Self(array::from_fn(|at| bits[at].clone()))
    }

    pub fn code(&self) -> Wire {
        pack(&self.0)
    }

    pub fn after(&self, cs: &mut Builder<'_>, key: &Wire, [ember, tide]: &[Wire; 2]) -> Self {
        const TAKEN: &str = "a key is taken only where it lies";
        let biomes = [(ember + tide).not(), ember.clone(), tide.clone()];
        Self(array::from_fn(|at| {
            let found = cs.product(TAKEN, key, &biomes[at]);
            cs.product(TAKEN, &found, &self.0[at].not()) + &self.0[at]
        }))
    }

    pub fn escapes(&self, cs: &mut Builder<'_>, exit: &Wire) -> Wire {
        const ESCAPE: &str = "an escape takes an exit and three keys";
        self.0.iter().fold(exit.clone(), |so_far, key| cs.product(ESCAPE, &so_far, key))
    }
}
