//! The walk proof.
//!
//! *The room that I leave has an open door in this direction. With the keys that I hold, the room
//! that I enter does or does not let me escape.*
//!
//! The inputs are the two rooms' records, the sealed keys, and the claim, whose flags are: escaped,
//! and two bits of direction. The Rules pass zero for the first room at the hall, whose doors are
//! open, and for the second unless the explorer has been there.

use super::seal::Sealed;
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{private_bits, select};
use crate::wire::Wire;
use crate::world::claim::claim;
use crate::world::grid::Direction;
use crate::world::keyring::KeyringWires;
use crate::world::room::RoomWires;

/// The statement of the walk proof: an explorer goes through an open door.
#[derive(Clone)]
pub struct Walk {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The direction of the walk.
    pub direction: Direction,
    /// The room that is left.
    pub from: Sealed,
    /// The room that is entered.
    pub to: Sealed,
    /// The explorer's keys.
    pub keys: Sealed,
}

impl Walk {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let nothing = Sealed::default();
        Self { tag: 0, direction: Direction::Up, from: nothing, to: nothing, keys: nothing }
    }
}

impl Statement for Walk {
    fn build(&self, cs: &mut Builder<'_>) {
        const DOOR: &str = "a walk goes through an open door";
        let [from, to] = [self.from, self.to].map(|room| room.input(cs, RoomWires::BITS));
        let keys = KeyringWires::of(&self.keys.input(cs, KeyringWires::BITS).bits);

        let way = private_bits(cs, "the direction", (self.direction as u8).into(), 2);
        let doors = RoomWires::of(&from.bits).doors;
        let [low, high] = [0, 2].map(|at| select(cs, DOOR, &way[0], &doors[at], &doors[at + 1]));
        let door = select(cs, DOOR, &way[1], &low, &high);
        cs.enforce(DOOR, &from.present, &door.not(), &Wire::default());

        let [_, exit] = RoomWires::of(&to.bits).content;
        let escaped = keys.escapes(cs, &exit);
        claim(cs, self.tag, &[vec![escaped], way].concat());
    }
}
