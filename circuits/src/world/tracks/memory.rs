//! The latest facts that an explorer has seen, newest first.

use std::array;

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use crate::gadgets::bits::{is_zero, pack, private_bits, select};
use crate::gadgets::curve::SubgroupPoint;
use crate::gadgets::poseidon::Domain;
use crate::world::grid::FACTS;
use crate::world::room::VALUE_BITS;
use crate::{Builder, Wire};

/// The number of facts that an explorer remembers, which is about fourteen rooms.
pub const MEMORY: usize = 63;
const DIGEST: Domain = Domain::new("fogbound.tracks.memory");
const REFRESHED: &str = "the memory is refreshed faithfully";

/// One thing that is true of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    /// The fact's name, hashed to the curve.
    pub point: SubgroupPoint,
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
    pub fn recall(&self, point: &SubgroupPoint) -> Option<u8> {
        self.0.iter().find(|fact| fact.point == *point).map(|fact| fact.value)
    }

    /// The memory after standing in a room with these facts. The oldest make way.
    pub fn after(&self, room: [Fact; FACTS]) -> Self {
        let older = self.0.iter().filter(|old| room.iter().all(|new| new.point != old.point));
        Self(room.iter().chain(older).take(MEMORY).copied().collect())
    }

    /// The x of each slot's point, where zero stands for an empty slot, and then all values as one.
    fn words(&self) -> ([Fr; MEMORY], u128) {
        let xs = array::from_fn(|slot| self.0.get(slot).map_or(Fr::ZERO, |fact| fact.point.x()));
        (xs, self.0.iter().rev().fold(0, |high, fact| high << VALUE_BITS | u128::from(fact.value)))
    }

    pub(super) fn digest(&self) -> Fr {
        let (xs, values) = self.words();
        DIGEST.hash_many(&[&xs[..], &[values.into()]].concat())
    }
}

/// A [`Memory`] in a circuit: each slot's x and value.
pub(super) struct MemoryWires(pub Vec<[Wire; 2]>);

impl MemoryWires {
    pub fn private(cs: &mut Builder<'_>, memory: &Memory) -> Self {
        let (xs, values) = memory.words();
        let values = private_bits(cs, "a remembered value", values.into(), VALUE_BITS * MEMORY);
        let slot = |(x, value): (Fr, &[Wire])| [cs.private("a remembered name", x), pack(value)];
        Self(xs.into_iter().zip(values.chunks(VALUE_BITS)).map(slot).collect())
    }

    pub fn digest(&self, cs: &mut Builder<'_>) -> Wire {
        let values = self.0.iter().rev();
        let values =
            values.fold(Wire::default(), |high, [_, value]| high * (1 << VALUE_BITS) + value);
        let words: Vec<Wire> = self.0.iter().map(|[x, _]| x.clone()).chain([values]).collect();
        DIGEST.hash_many_wires(cs, &words)
    }

    /// Returns a bit for each slot, set where the slot holds this name, which is not zero.
    fn find(&self, cs: &mut Builder<'_>, x: &Wire) -> Vec<Wire> {
        self.0
            .iter()
            .map(|[held, _]| is_zero(cs, "a remembered name is found", &(held - x)))
            .collect()
    }

    /// Returns the remembered value for this name, or else `otherwise`.
    pub fn recall(&self, cs: &mut Builder<'_>, x: &Wire, otherwise: &Wire) -> Wire {
        let found = self.find(cs, x);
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
