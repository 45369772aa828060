//! The keys that an explorer holds, which doors they open, and how it wins with them.

use std::array;

use super::biome::Biome;
use super::grid::Step;
use super::room::{Content, Door, Room, ValueWires};
use crate::builder::Builder;
use crate::gadgets::bits::pack;
use crate::wire::Wire;

pub(super) const PASSES: &str = "a walk goes through a door that lets it pass";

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

    /// Whether standing in `room` with these keys gives the last of the three, which everybody is
    /// told.
    pub fn finds_last_key(self, room: Room) -> bool {
        !self.is_full() && self.after(room).is_full()
    }

    /// Whether these keys get through `door`, which takes the key of `lock` if it is locked.
    pub fn passes(self, door: Door, lock: Biome) -> bool {
        door == Door::Open || (door == Door::Locked && self.has(lock))
    }

    /// The keys that are left after `step`. A return to the hall costs them all.
    pub fn kept(self, step: Step) -> Self {
        if step == Step::Hall { Self::default() } else { self }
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

    /// Takes what a room holds. Returns the keys after it, and the two flags that everybody is told:
    /// [`Keyring::escapes`] and [`Keyring::finds_last_key`].
    pub fn enter(
        &self,
        cs: &mut Builder<'_>,
        [key, exit]: &ValueWires,
        biome: &ValueWires,
    ) -> (Self, [Wire; 2]) {
        const TAKEN: &str = "a key is taken only where it lies";
        let colours = colours(biome);
        let after = Self(array::from_fn(|at| {
            let found = cs.product(TAKEN, key, &colours[at]);
            cs.product(TAKEN, &found, &self.0[at].not()) + &self.0[at]
        }));
        let was_full = self.is_full(cs);
        let finds_last_key = after.is_full(cs) - &was_full;
        let escapes = cs.product("an escape takes an exit and three keys", exit, &was_full);
        (after, [escapes, finds_last_key])
    }

    /// Requires [`Keyring::passes`], if `applies` is 1.
    pub fn enforce_passes(
        &self,
        cs: &mut Builder<'_>,
        applies: &Wire,
        [is_open, is_locked]: &ValueWires,
        lock: &ValueWires,
    ) {
        const FITS: &str = "a lock takes the key of its colour";
        let fitting = colours(lock).into_iter().zip(&self.0);
        let has_key: Wire = fitting.map(|(colour, key)| cs.product(FITS, &colour, key)).sum();
        let passes = cs.product(FITS, is_locked, &has_key) + is_open;
        cs.enforce(PASSES, applies, &passes.not(), &Wire::default());
    }

    fn is_full(&self, cs: &mut Builder<'_>) -> Wire {
        const FULL: &str = "the keys are all there only if each is";
        let [moss, ember, tide] = &self.0;
        let both = cs.product(FULL, moss, ember);
        cs.product(FULL, &both, tide)
    }
}

/// Returns a bit for each of [`Biome::ALL`], of which that of `biome` is set.
fn colours([ember, tide]: &ValueWires) -> [Wire; KeyringWires::BITS] {
    [(ember + tide).not(), ember.clone(), tide.clone()]
}
