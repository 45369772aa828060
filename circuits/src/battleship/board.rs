//! A fleet with its damage, and the commitment that hides both.
//!
//! A board packs into 58 bits. From the least significant: the fleet's kind, then for each ship
//! its bow's index (7 bits), its direction, and one damage bit for each square that it has in the
//! classic fleet.

use std::collections::BTreeSet;
use std::fmt;

use ark_bn254::Fr;
use ark_ff::UniformRand;
use rand::{CryptoRng, Rng};

use super::fleet::{Fleet, FleetKind, SHIPS, Ship};
use super::square::{SIDE, Square};
use crate::builder::Builder;
use crate::gadgets::bits::{pack, private_bits};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;

const COMMITMENT: Domain = Domain::new("fogbound.battleship.board");
pub(super) const SQUARE_BITS: usize = 7;
/// The number of damage bits that each ship has. No ship of the ladder is longer than its classic
/// twin, so these hold both fleets.
const SLOTS: [u8; SHIPS] = FleetKind::Classic.lengths();

/// What a shot did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The shot fell in open water.
    Miss,
    /// A ship lies on the square that was shot at. A square that was hit before is always just a
    /// hit, since "sunk" would tell which ship it belongs to.
    Hit,
    /// This shot sank a ship of this length.
    Sunk(u8),
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Miss => write!(out, "miss"),
            Self::Hit => write!(out, "hit"),
            Self::Sunk(length) => write!(out, "sunk, length {length}"),
        }
    }
}

/// The random value that makes a commitment hide its board.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Salt(pub Fr);

impl Salt {
    /// Draws a fresh salt.
    pub fn random(rng: &mut (impl Rng + CryptoRng)) -> Self {
        Self(Fr::rand(rng))
    }
}

/// A complete fleet and the damage that it has taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    fleet: Fleet,
    damaged: BTreeSet<Square>,
}

impl Board {
    /// Makes an undamaged board, or returns `None` if `fleet` is incomplete.
    pub fn new(fleet: Fleet) -> Option<Self> {
        fleet.next_length().is_none().then(|| Self { fleet, damaged: BTreeSet::new() })
    }

    /// The ships on this board.
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    /// Records the damage that a shot does, and returns the answer to it.
    pub fn receive(&mut self, shot: Square) -> Answer {
        let Some(ship) = self.fleet.ship_at(shot) else { return Answer::Miss };
        if self.damaged.insert(shot) && self.is_sunk(ship) {
            return Answer::Sunk(ship.length());
        }
        Answer::Hit
    }

    /// Whether every square of `ship` has been hit.
    pub fn is_sunk(&self, ship: Ship) -> bool {
        ship.squares().all(|square| self.damaged.contains(&square))
    }

    /// Whether every ship is sunk.
    pub fn is_defeated(&self) -> bool {
        self.fleet.ships().iter().all(|&ship| self.is_sunk(ship))
    }

    /// A commitment to the ships and their damage.
    pub fn commitment(&self, salt: Salt) -> Fr {
        COMMITMENT.hash(self.packed(), salt.0)
    }

    pub(super) fn packed(&self) -> Fr {
        let mut packed = self.fleet.kind() as u64;
        let mut at = 1;
        for (ship, slots) in self.fleet.ships().iter().zip(SLOTS) {
            packed |= u64::from(ship.bow().index()) << at;
            packed |= (ship.direction() as u64) << (at + SQUARE_BITS);
            at += SQUARE_BITS + 1;
            for (part, square) in ship.squares().enumerate() {
                packed |= u64::from(self.damaged.contains(&square)) << (at + part);
            }
            at += usize::from(slots);
        }
        packed.into()
    }
}

/// A [`Ship`] in a circuit.
pub(super) struct ShipWires {
    pub bow: Wire,
    pub down: Wire,
    pub parts: Vec<PartWires>,
}

/// One slot of a ship.
pub(super) struct PartWires {
    pub square: Wire,
    /// One if the ship fills this slot. It is zero for the slots that a ship of the ladder lacks.
    pub exists: Wire,
    pub damaged: Wire,
}

impl ShipWires {
    /// Lays out the fleet's ship at index `number`, undamaged.
    pub fn new(number: usize, ladder: &Wire, bow: Wire, down: Wire) -> Self {
        let stride = &down * (SIDE - 1) + Wire::constant(1);
        let part = |part: u8| PartWires {
            square: &bow + &stride * part,
            exists: if part < FleetKind::Ladder.lengths()[number] {
                Wire::constant(1)
            } else {
                ladder.not()
            },
            damaged: Wire::default(),
        };
        let parts = (0..SLOTS[number]).map(part).collect();
        Self { bow, down, parts }
    }

    pub fn length(&self) -> Wire {
        self.parts.iter().map(|part| part.exists.clone()).sum()
    }

    /// The number of the ship's squares that have not been hit.
    pub fn intact(&self) -> Wire {
        self.parts.iter().map(|part| &part.exists - &part.damaged).sum()
    }
}

/// A [`Board`] in a circuit.
pub(super) struct BoardWires {
    pub ladder: Wire,
    pub ships: Vec<ShipWires>,
}

impl BoardWires {
    /// Allocates `board` as private variables. Every field is made of bits, so a commitment opens
    /// to only one board.
    pub fn private(cs: &mut Builder<'_>, board: &Board) -> Self {
        let size = |slots: &u8| SQUARE_BITS + 1 + usize::from(*slots);
        let count = 1 + SLOTS.iter().map(size).sum::<usize>();
        let bits = private_bits(cs, "the board is made of bits", board.packed(), count);
        let ladder = bits[0].clone();
        let mut rest = &bits[1..];
        let mut ships = Vec::new();
        for (number, slots) in SLOTS.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(size(slots));
            let bow = pack(&own[..SQUARE_BITS]);
            let down = own[SQUARE_BITS].clone();
            let mut ship = ShipWires::new(number, &ladder, bow, down);
            for (part, damaged) in ship.parts.iter_mut().zip(&own[SQUARE_BITS + 1..]) {
                part.damaged = damaged.clone();
            }
            ships.push(ship);
        }
        Self { ladder, ships }
    }

    /// Computes [`Board::commitment`] in a circuit.
    pub fn commitment(&self, cs: &mut Builder<'_>, salt: Salt) -> Wire {
        let mut packed = self.ladder.clone();
        let mut at = 1;
        for ship in &self.ships {
            let damage = ship.parts.iter().map(|part| (&part.damaged, 1));
            for (field, bits) in
                [(&ship.bow, SQUARE_BITS), (&ship.down, 1)].into_iter().chain(damage)
            {
                packed = packed + field * (1u64 << at);
                at += bits;
            }
        }
        let salt = cs.private("a salt", salt.0);
        COMMITMENT.hash_wires(cs, &packed, &salt)
    }
}
