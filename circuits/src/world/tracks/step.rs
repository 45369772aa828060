//! The step proof.
//!
//! *I made a legal step from the room to which I am committed. My new commitment hides where I now
//! stand, with the same memory and the keys that the step leaves me, and my query is for that room's
//! facts.*
//!
//! The inputs are my last commitment, the new commitment, the four points of the query, and the
//! claim, whose flags are my seat.

use ark_bn254::Fr;

use super::hidden::{HiddenState, HiddenStateWires};
use super::memory::Memory;
use super::transfer::{Blinding, Query};
use crate::gadgets::bits::private_bits;
use crate::gadgets::curve::SecretKey;
use crate::gadgets::poseidon::Domain;
use crate::world::claim::claim;
use crate::world::grid::{Position, PositionWires, Step};
use crate::world::keyring::Keyring;
use crate::world::names::PARTS;
use crate::world::stepping::StepWires;
use crate::{Builder, Statement};

pub(super) const PENDING: Domain = Domain::new("fogbound.tracks.venture");

/// A step into a room that the explorer has not seen yet, with the secrets of its query. The Rules call
/// its commitment a venture.
#[derive(Clone)]
pub struct PendingStep {
    /// What the explorer remembered before the step.
    pub memory: Memory,
    /// The keys that the step leaves it.
    pub keys: Keyring,
    /// The room that the step leads to.
    pub position: Position,
    /// The keys that hide which room the explorer asks for, and salt the commitment.
    pub blinding: Blinding,
}

impl PendingStep {
    /// The commitment that hides all of the step that counts from now on.
    pub fn commitment(&self) -> Fr {
        let position = self.position.index().into();
        let keys = self.keys.code().into();
        let own = [position, keys, self.memory.digest()];
        PENDING.hash_many(&[&own[..], &self.blinding.0.map(|key| key.packed())].concat())
    }

    /// Asks for the room's facts.
    pub fn query(&self) -> Query {
        self.blinding.query(self.position)
    }
}

/// The statement of the step proof: an explorer made a legal step, and asks about its new room.
#[derive(Clone)]
pub struct StepProof {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The explorer's seat, which fixes where it starts and returns to.
    pub seat: u8,
    /// The explorer's state before the step.
    pub from: HiddenState,
    /// The commitment that the record has for `from`.
    pub commitment: Fr,
    /// The explorer's move.
    pub step: Step,
    /// The keys that blind the query and salt the new commitment.
    pub blinding: Blinding,
}

impl StepProof {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let commitment = Fr::default();
        let from = HiddenState::start(0);
        let blinding = Blinding([SecretKey([1; 31]); PARTS]);
        Self { tag: 0, seat: 0, from, commitment, step: Step::Stay, blinding }
    }
}

impl Statement for StepProof {
    fn build(&self, cs: &mut Builder<'_>) {
        let commitment = cs.input(self.commitment);
        let seat = private_bits(cs, "the seat", self.seat.into(), 2);
        let memory = cs.private("the memory's digest", self.from.memory.digest());
        let from = HiddenStateWires::open(cs, &self.from, memory, &commitment, &seat);

        let step = StepWires::private(cs, self.step);
        let door = [0, 1].map(|at| {
            const READ: &str = "the door read is the one walked through";
            let doors = step.ways().iter().zip(&from.room.doors);
            doors.map(|(way, door)| cs.product(READ, way, &door[at])).sum()
        });
        let start = PositionWires::start(&seat);
        let (position, keys) = step.take(cs, &from.position, &start, &door, &from.keys);

        let blinding = self.blinding.wires(cs);
        let own = [position.index(), keys, from.memory];
        let pending = PENDING.hash_many_wires(cs, &[&own[..], &blinding.packed()].concat());
        cs.output("the commitment hides the new room", &pending);
        for x in blinding.query(cs, &position) {
            cs.output("the query is for the new room", &x);
        }
        claim(cs, self.tag, &seat);
    }
}
