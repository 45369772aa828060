//! The settling proof.
//!
//! *If the room that I entered is new, its seed is the hash of my key and this random number, and
//! it has the facts of these sources and otherwise those of its seed. I took whatever key lay in
//! it, and I have or have not escaped.*
//!
//! The inputs are my public key, the random number (zero for an old room), five sources, the room's
//! record, my keys before and after, and the claim, whose flags are: escaped, found my last key,
//! and whether a new room is a shrine. A source is the record of a room that I know, or part of a
//! letter about one.

use std::array;

use ark_bn254::Fr;

use super::enrol::output_public_key;
use super::seal::{Sealed, SealedWires, enter};
use super::tell::SOURCES;
use crate::gadgets::bits::{bit, is_zero, low_bits, low_u128, select};
use crate::gadgets::curve::SecretKey;
use crate::gadgets::poseidon::Domain;
use crate::world::claim::claim;
use crate::world::grid::Direction;
use crate::world::room::{Content, DRAW_BITS, Room, RoomWires, ValueWires, content_if};
use crate::{Builder, Statement, Wire};

const SEED: Domain = Domain::new("fogbound.open.seed");
const DRAWS: Domain = Domain::new("fogbound.open.draws");

/// What a new room is made from, besides its maker's key. The default is for an old room.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The random number, which comes from all other living explorers.
    pub random: Fr,
    /// The records from which the room inherits its doors and biome.
    pub sources: [Sealed; SOURCES],
    /// Whether the room is a shrine, and so can hold something.
    pub is_shrine: bool,
}

impl Origin {
    /// The record of the one room that the explorer with this key can make.
    pub fn make(&self, secret: &SecretKey) -> Sealed {
        let seed = SEED.hash(secret.packed(), self.random);
        let draws = low_u128(DRAWS.hash(seed, Fr::default()));
        let mut room = Room::drawn(array::from_fn(|fact| (draws >> (fact * DRAW_BITS)) as u16));
        let [doors @ .., biome] = self
            .sources
            .map(|source| Room::from_code(source.code).filter(|_| source != Sealed::default()));
        for (way, source) in Direction::ALL.into_iter().zip(doors) {
            room.doors[way as usize] =
                source.map_or(room.door(way), |source| source.door(way.opposite()));
        }
        room.biome = biome.unwrap_or(room).biome;
        if !self.is_shrine {
            room.content = Content::Nothing;
        }
        Sealed::new(seed, room.code())
    }
}

/// The statement of the settling proof: an explorer made or learnt its room, and took what lay
/// there.
#[derive(Clone)]
pub struct Settle {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The explorer's key.
    pub secret: SecretKey,
    /// Where the room comes from, if it is new.
    pub origin: Origin,
    /// The room's record.
    pub room: Sealed,
    /// The keys that the explorer came with.
    pub keys: Sealed,
    /// The key that seals the explorer's keys afresh, so that nobody sees whether they changed.
    pub salt: Fr,
}

impl Settle {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let secret = SecretKey([1; 31]);
        let origin = Origin::default();
        let salt = Fr::default();
        Self { tag: 0, secret, origin, room: origin.make(&secret), keys: Sealed::default(), salt }
    }
}

impl Statement for Settle {
    fn build(&self, cs: &mut Builder<'_>) {
        let secret = output_public_key(cs, &self.secret);
        let random = cs.input(self.origin.random);
        let sources = self.origin.sources.map(|source| source.input(cs, RoomWires::BITS));
        let record = self.room.input(cs, RoomWires::BITS);
        cs.enforce_equal("a room has a record", &record.present, &Wire::constant(1));
        let room = RoomWires::of(&record.bits);

        let is_new = is_zero(cs, "only an old room has no random number", &random).not();
        let seed = SEED.hash_wires(cs, &secret.packed(), &random);
        let is_shrine = bit(cs, "a room is a shrine or not", self.origin.is_shrine.into());
        let made = make(cs, &seed, &sources, &is_shrine).code();
        let nothing = Wire::default();
        cs.enforce("a new room's seed is not chosen", &is_new, &(seed - record.key), &nothing);
        cs.enforce("a new room's facts are not chosen", &is_new, &(made - room.code()), &nothing);

        let (_, news) = enter(cs, &room, &self.keys, self.salt);
        claim(cs, self.tag, &[&news[..], &[is_shrine]].concat());
    }
}

/// Computes the room of [`Origin::make`] in a circuit.
fn make(
    cs: &mut Builder<'_>,
    seed: &Wire,
    sources: &[SealedWires; SOURCES],
    is_shrine: &Wire,
) -> RoomWires {
    let hash = DRAWS.hash_wires(cs, seed, &Wire::default());
    let bits = low_bits(cs, "the draws are the hash's low bits", &hash);
    let drawn = RoomWires::drawn(cs, &bits);
    let doors = Direction::ALL.map(|way| {
        let source = &sources[way as usize];
        let facing = &RoomWires::of(&source.bits).doors[way.opposite() as usize];
        inherit(cs, &source.present, &drawn.doors[way as usize], facing)
    });
    let source = &sources[SOURCES - 1];
    let biome = inherit(cs, &source.present, &drawn.biome, &RoomWires::of(&source.bits).biome);
    RoomWires { doors, content: content_if(cs, is_shrine, &drawn.content), biome }
}

fn inherit(
    cs: &mut Builder<'_>,
    exists: &Wire,
    drawn: &ValueWires,
    old: &ValueWires,
) -> ValueWires {
    array::from_fn(|at| select(cs, "a fact that exists is inherited", exists, &drawn[at], &old[at]))
}
