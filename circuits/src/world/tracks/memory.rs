//! The latest facts that an explorer has seen, newest first.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::gadgets::bits::{is_zero, pack, private_bits, select};
use crate::gadgets::poseidon::Domain;
use crate::world::grid::FACTS;
use crate::world::names::NAME_BITS;
use crate::world::room::VALUE_BITS;
use crate::{Builder, Wire};

/// The number of facts that an explorer remembers, which is about fourteen rooms.
pub const MEMORY: usize = 63;
const SLOT_BITS: usize = NAME_BITS + VALUE_BITS;
/// The slots that are packed into one field element for hashing.
const SLOTS_IN_WORD: usize = 15;
const DIGEST: Domain = Domain::new("fogbound.tracks.memory");
const REFRESHED: &str = "the memory is refreshed faithfully";

/// One thing that is true of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    /// One of [`Position::fact_names`](crate::world::Position::fact_names).
    pub name: u64,
    /// The fact's part of a room's code.
    pub value: u8,
}

/// The latest facts that an explorer has seen, each held once. Those of the room in which it stands
/// come first, in their order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory(Vec<Fact>);

impl Memory {
    /// The remembered facts, newest first.
    pub fn facts(&self) -> &[Fact] {
        &self.0
    }

    /// The remembered value of the fact with this name, if there is one.
    pub fn recall(&self, name: u64) -> Option<u8> {
        self.0.iter().find(|fact| fact.name == name).map(|fact| fact.value)
    }

    /// The memory after standing in a room with these facts. The oldest make way.
    pub fn after(&self, room: [Fact; FACTS]) -> Self {
        let older = self.0.iter().filter(|old| room.iter().all(|new| new.name != old.name));
        Self(room.iter().chain(older).take(MEMORY).copied().collect())
    }

    /// Packs a slot into [`SLOT_BITS`] bits. An empty one is zero.
    fn slot(&self, slot: usize) -> Fr {
        self.0.get(slot).map_or(0, |fact| u64::from(fact.value) << NAME_BITS | fact.name).into()
    }

    pub(super) fn digest(&self) -> Fr {
        let slots = Vec::from_iter((0..MEMORY).map(|slot| self.slot(slot)));
        let word = |slots: &[Fr]| {
            slots.iter().fold(Fr::ZERO, |high, slot| high * Fr::from(1 << SLOT_BITS) + slot)
        };
        DIGEST.hash_many(&Vec::from_iter(slots.chunks(SLOTS_IN_WORD).map(word)))
    }
}

/// A [`Memory`] in a circuit: each slot's name and value, which are known to fit their bits.
pub(super) struct MemoryWires(pub Vec<[Wire; 2]>);

impl MemoryWires {
    /// Allocates `memory`, and also returns the bits of each slot's name.
    pub fn private(cs: &mut Builder<'_>, memory: &Memory) -> (Self, Vec<Vec<Wire>>) {
        let slot = |slot| {
            let mut name = private_bits(cs, "a remembered fact", memory.slot(slot), SLOT_BITS);
            let value = name.split_off(NAME_BITS);
            ([pack(&name), pack(&value)], name)
        };
        let (slots, names) = (0..MEMORY).map(slot).unzip();
        (Self(slots), names)
    }

    pub fn digest(&self, cs: &mut Builder<'_>) -> Wire {
        let word = |slots: &[[Wire; 2]]| {
            slots.iter().fold(Wire::default(), |high, [name, value]| {
                high * (1 << SLOT_BITS) + value * (1 << NAME_BITS) + name
            })
        };
        DIGEST.hash_many_wires(cs, &Vec::from_iter(self.0.chunks(SLOTS_IN_WORD).map(word)))
    }

    /// Returns a bit for each slot, set where the slot holds this name, which is not zero.
    fn find(&self, cs: &mut Builder<'_>, name: &Wire) -> Vec<Wire> {
        self.0
            .iter()
            .map(|[held, _]| is_zero(cs, "a remembered name is found", &(held - name)))
            .collect()
    }

    /// Returns the remembered value for this name, or else `otherwise`.
    pub fn recall(&self, cs: &mut Builder<'_>, name: &Wire, otherwise: &Wire) -> Wire {
        let found = self.find(cs, name);
        let changes = found.iter().zip(&self.0).map(|(found, [_, value])| {
            cs.product("a remembered fact is taken", found, &(value - otherwise))
        });
        changes.sum::<Wire>() + otherwise
    }

    /// Computes [`Memory::after`] in a circuit. Each fact in turn goes to the front, and pushes
    /// back the slots as far as the one that held its name.
    pub fn after(self, cs: &mut Builder<'_>, room: &[[Wire; 2]]) -> Self {
        room.iter().rev().fold(self, |old, fact| {
            let found = old.find(cs, &fact[0]);
            let mut is_past = Wire::default();
            let mut slots = vec![fact.clone()];
            for (pair, found) in old.0.windows(2).zip(found) {
                is_past = is_past + found;
                slots.push(
                    [0, 1].map(|at| select(cs, REFRESHED, &is_past, &pair[0][at], &pair[1][at])),
                );
            }
            Self(slots)
        })
    }
}
