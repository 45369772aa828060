//! The walk proof.
//!
//! *The door in this direction of the room that I leave lets me pass. I took whatever key lay in the
//! room that I enter, and I have or have not escaped there.*
//!
//! The inputs are the two rooms' records, my keys before and after, and the claim. Its flags are:
//! escaped, found my last key, two bits of direction, and two bits for the colour that a lock has there.
//! The Rules pass zero for the first room at the hall, whose doors are open, and for the second unless
//! the explorer has been there. A known room can give a key, since a return to the hall costs them all.

use ark_bn254::Fr;

use super::seal::{Sealed, enter};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{bit, private_bits, select};
use crate::world::biome::Biome;
use crate::world::claim::claim;
use crate::world::grid::Direction;
use crate::world::keyring::PASSES;
use crate::world::room::RoomWires;

/// The statement of the walk proof: an explorer goes through a door that lets it pass.
#[derive(Clone)]
pub struct Walk {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The direction of the walk.
    pub direction: Direction,
    /// The key that the door takes, if it is locked.
    pub lock: Biome,
    /// The room that is left.
    pub from: Sealed,
    /// The room that is entered.
    pub to: Sealed,
    /// The explorer's keys.
    pub keys: Sealed,
    /// The key that seals the explorer's keys afresh, so that nobody sees whether they changed.
    pub salt: Fr,
}

impl Walk {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let nothing = Sealed::default();
        let direction = Direction::Up;
        let lock = Biome::Moss;
        let salt = Fr::default();
        Self { tag: 0, direction, lock, from: nothing, to: nothing, keys: nothing, salt }
    }
}

impl Statement for Walk {
    fn build(&self, cs: &mut Builder<'_>) {
        let [from, to] = [self.from, self.to].map(|room| room.input(cs, RoomWires::BITS));
        let (keys, news) = enter(cs, &RoomWires::of(&to.bits), &self.keys, self.salt);

        let way = private_bits(cs, "the direction", (self.direction as u8).into(), 2);
        let lock = [Biome::Ember, Biome::Tide]
            .map(|colour| bit(cs, "the lock's colour", (self.lock == colour).into()));
        let [up, right, down, left] = RoomWires::of(&from.bits).doors;
        let door = [0, 1].map(|at| {
            let low = select(cs, PASSES, &way[0], &up[at], &right[at]);
            let high = select(cs, PASSES, &way[0], &down[at], &left[at]);
            select(cs, PASSES, &way[1], &low, &high)
        });
        keys.enforce_passes(cs, &from.present, &door, &lock);
        claim(cs, self.tag, &[&news[..], &way, &lock].concat());
    }
}
