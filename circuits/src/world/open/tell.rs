//! The telling proof.
//!
//! *This letter tells the holder of that public key exactly what it is owed of these rooms.*
//!
//! It is owed the facing door of each of four neighbours and the biome of a fifth room, or else the
//! whole of one room, which is told by its seed. The inputs are the reader's key, five records, the
//! letter, and the claim, whose flag says whether a whole room is owed.

use std::array;

use ark_bn254::Fr;

use super::enrol::output_public_key;
use super::seal::{Sealed, seal};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{bit, select};
use crate::gadgets::curve::{PointWires, SecretKey, SubgroupPoint};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;
use crate::world::claim::claim;
use crate::world::grid::{Direction, FACTS};
use crate::world::room::{RoomWires, VALUE_BITS};

const PART_KEY: Domain = Domain::new("fogbound.open.letter");

/// The number of rooms that a new one inherits from: one in each [`Direction`], and one of its
/// block.
pub const SOURCES: usize = 5;

/// The bits of a source's code that the new room inherits.
fn owed(source: usize) -> u16 {
    let fact = Direction::ALL.get(source).map_or(FACTS - 1, |way| way.opposite() as usize);
    0b11 << (fact * VALUE_BITS)
}

fn part_key(shared: &SubgroupPoint, source: usize) -> Fr {
    PART_KEY.hash(shared.x(), Fr::from(source as u64))
}

/// The encrypted facts that one explorer publishes for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    /// The x of a public key that is made for this letter.
    pub ephemeral: Fr,
    /// The sealed facts that are owed of each source, or zero where none are. A seed takes the
    /// first place.
    pub parts: [Fr; SOURCES],
}

impl Letter {
    fn key(&self, secret: &SecretKey, source: usize) -> Option<Fr> {
        Some(part_key(&secret.times(&SubgroupPoint::from_x(self.ephemeral)?), source))
    }

    /// Opens what the letter tells of `source`, with the reader's secret.
    pub fn part(&self, secret: &SecretKey, source: usize) -> Option<Sealed> {
        Sealed::open(self.parts[source], self.key(secret, source)?)
    }

    /// Decrypts the room's seed from a letter that tells a whole room.
    pub fn seed(&self, secret: &SecretKey) -> Option<Fr> {
        Some(self.parts[0] - self.key(secret, 0)?)
    }
}

/// The statement of the telling proof: a letter tells the mover exactly what it is owed.
#[derive(Clone)]
pub struct Tell {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The mover's public key.
    pub reader: SubgroupPoint,
    /// A fresh key, for this letter alone.
    pub ephemeral: SecretKey,
    /// The records that this teller answers for.
    pub rooms: [Sealed; SOURCES],
    /// Whether the first of `rooms` is the very room that the mover entered.
    pub whole: bool,
}

impl Tell {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let reader = SubgroupPoint::GENERATOR;
        let ephemeral = SecretKey([1; 31]);
        Self { tag: 0, reader, ephemeral, rooms: Default::default(), whole: false }
    }

    /// The letter that this statement proves to be well formed.
    pub fn letter(&self) -> Letter {
        let shared = self.ephemeral.times(&self.reader);
        let parts = array::from_fn(|source| {
            let room = self.rooms[source];
            if room == Sealed::default() {
                Fr::default()
            } else if self.whole && source == 0 {
                part_key(&shared, source) + room.key
            } else {
                Sealed::new(part_key(&shared, source), room.code & owed(source)).value
            }
        });
        Letter { ephemeral: self.ephemeral.times(&SubgroupPoint::GENERATOR).x(), parts }
    }
}

impl Statement for Tell {
    fn build(&self, cs: &mut Builder<'_>) {
        const TOLD: &str = "the letter tells what is owed";
        let reader = cs.input(self.reader.x());
        let reader = PointWires::from_x(cs, &reader);
        let rooms = self.rooms.map(|room| room.input(cs, RoomWires::BITS));
        let shared = output_public_key(cs, &self.ephemeral).times(cs, &reader);
        let whole = bit(cs, "a whole room is owed or not", self.whole.into());

        for (source, room) in rooms.iter().enumerate() {
            let key = PART_KEY.hash_wires(cs, shared.x(), &Wire::constant(source as u64));
            let told = (0..).zip(&room.bits).map(|(at, bit)| bit * (owed(source) & 1 << at));
            let mut part = seal(cs, &key, &told.sum());
            if source == 0 {
                part = select(cs, TOLD, &whole, &part, &(key + &room.key));
            }
            let part = cs.product(TOLD, &room.present, &part);
            cs.output(TOLD, &part);
        }
        claim(cs, self.tag, &[whole]);
    }
}
