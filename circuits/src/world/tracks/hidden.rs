//! What an explorer hides between its turns.

use std::sync::LazyLock;

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use super::memory::Memory;
use crate::gadgets::bits::{is_zero, private_bits};
use crate::gadgets::poseidon::Domain;
use crate::world::grid::{Position, PositionWires};
use crate::world::keyring::{Keyring, KeyringWires};
use crate::world::room::{Room, RoomWires};
use crate::{Builder, Wire};

pub(super) const KEY: Domain = Domain::new("fogbound.tracks.key");
const OUTER: Domain = Domain::new("fogbound.tracks.rest");
const INNER: Domain = Domain::new("fogbound.tracks.belongings");
const PLACE_BITS: usize = PositionWires::BITS + RoomWires::BITS;

/// Commits to the key from which an explorer's nullifiers and draws come.
pub fn key_commitment(key: Fr) -> Fr {
    KEY.hash(key, Fr::ZERO)
}

/// The hidden state of an explorer between its turns, when it has seen its room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HiddenState {
    /// The room in which the explorer stands.
    pub position: Position,
    /// The explorer's room as it was drawn, before the hall and the world's walls overrule it.
    pub room: Room,
    /// The keys that the explorer holds.
    pub keys: Keyring,
    /// The facts that the explorer remembers.
    pub memory: Memory,
    /// A salt for the place and one for the belongings, so that the explorer can show the first
    /// alone.
    pub salts: [Fr; 2],
}

impl HiddenState {
    /// The state of `seat` before its first move, where there is nothing to hide. The record has
    /// zero for its commitment.
    pub fn start(seat: u8) -> Self {
        Self {
            position: Position::start(seat),
            room: Room::HALL,
            keys: Keyring::default(),
            memory: Memory::default(),
            salts: [Fr::ZERO; 2],
        }
    }

    /// The commitment to this whole state.
    pub fn commitment(&self) -> Fr {
        Self::commit(self.position, self.room, self.salts[0], self.belongings())
    }

    /// The inner commitment, to the explorer's keys and memory.
    pub fn belongings(&self) -> Fr {
        INNER.hash_many(&[self.salts[1], self.keys.code().into(), self.memory.digest()])
    }

    /// Computes [`Self::commitment`] from the parts that show only a room.
    pub fn commit(position: Position, room: Room, salt: Fr, belongings: Fr) -> Fr {
        OUTER.hash_many(&[salt, place(position, room), belongings])
    }
}

/// Packs a position and its room into one number of [`PLACE_BITS`] bits.
fn place(position: Position, room: Room) -> Fr {
    (u32::from(room.code()) << PositionWires::BITS | u32::from(position.index())).into()
}

/// A [`HiddenState`] in a circuit, with only the digest of its memory.
pub(super) struct HiddenStateWires {
    pub position: PositionWires,
    pub room: RoomWires,
    pub keys: KeyringWires,
    pub memory: Wire,
}

impl HiddenStateWires {
    /// Allocates `hidden`, and requires `commitment` to hide it. If that is zero, `hidden` must be the
    /// start of the seat with these bits.
    pub fn open(
        cs: &mut Builder<'_>,
        hidden: &HiddenState,
        memory: Wire,
        commitment: &Wire,
        seat: &[Wire],
    ) -> Self {
        static STARTS: LazyLock<[Fr; 4]> =
            LazyLock::new(|| [0, 1, 2, 3].map(|seat| HiddenState::start(seat).commitment()));
        const FIRST: &str = "an explorer starts in the hall with nothing";
        let [a, b, c, d] = *STARTS;
        let both = cs.product(FIRST, &seat[0], &seat[1]);
        let start =
            Wire::constant(a) + &seat[0] * (b - a) + &seat[1] * (c - a) + both * (a + d - b - c);
        let is_first = is_zero(cs, FIRST, commitment);
        let expected = cs.product(FIRST, &is_first, &start) + commitment;

        let place = place(hidden.position, hidden.room);
        let place = private_bits(cs, "the last place", place, PLACE_BITS);
        let keys = private_bits(cs, "the keys held", hidden.keys.code().into(), KeyringWires::BITS);
        let opened = Self {
            position: PositionWires::of(&place),
            room: RoomWires::of(&place[PositionWires::BITS..]),
            keys: KeyringWires::of(&keys),
            memory,
        };
        let hash = opened.commitment(cs, hidden.salts);
        cs.enforce_equal("the explorer is the one committed to", &hash, &expected);
        opened
    }

    /// Computes [`HiddenState::commitment`] in a circuit.
    pub fn commitment(&self, cs: &mut Builder<'_>, salts: [Fr; 2]) -> Wire {
        let [outer, inner] = salts.map(|salt| cs.private("a salt", salt));
        let belongings = INNER.hash_many_wires(cs, &[inner, self.keys.code(), self.memory.clone()]);
        let place = self.room.code() * (1 << PositionWires::BITS) + self.position.index();
        OUTER.hash_many_wires(cs, &[outer, place, belongings])
    }
}
