//! The step proof.
//!
//! *I made a legal step from the room to which I am committed. My new commitment hides where I now
//! stand, with the same keys and memory, and my query is for that room's facts.*
//!
//! The inputs are my last commitment, the realm, the new commitment, the six points of the query, and
//! the claim, whose flags are my seat.

use ark_bn254::Fr;

use super::hidden::HiddenState;
use super::hidden::HiddenStateWires;
use crate::gadgets::bits::{one_hot, private_bits};
use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::elligator::{map_to_curve, map_to_curve_wires};
use crate::gadgets::poseidon::Domain;
use crate::world::claim::claim;
use crate::world::grid::{FACTS, Position, PositionWires, Step};
use crate::{Builder, Statement, Wire};

const NAME: Domain = Domain::new("fogbound.tracks.name");
pub(super) const PENDING: Domain = Domain::new("fogbound.tracks.venture");

/// A step into a room that the explorer has not seen yet, with the secrets of its query. The Rules call
/// its commitment a venture.
#[derive(Clone)]
pub struct PendingStep {
    /// The explorer's state before the step.
    pub from: HiddenState,
    /// The room that the step leads to.
    pub position: Position,
    /// The names of the room's facts, hashed to the curve.
    pub points: [SubgroupPoint; FACTS],
    /// The key that hides which facts the explorer asks for, and salts the commitment.
    pub blinding: SecretKey,
}

impl PendingStep {
    /// Makes a step to `position`. `realm` stands for the match.
    pub fn new(from: HiddenState, position: Position, realm: Fr, blinding: SecretKey) -> Self {
        let points = position.fact_names().map(|name| map_to_curve(NAME.hash(realm, name.into())));
        Self { from, position, points, blinding }
    }

    /// The commitment that hides all of the step that counts from now on.
    pub fn commitment(&self) -> Fr {
        let position = self.position.index().into();
        let keys = self.from.keys.code().into();
        let own = [position, keys, self.from.memory.digest(), self.blinding.packed()];
        PENDING.hash_many(&[&own[..], &self.points.map(|point| point.x())].concat())
    }

    /// Asks for the room's facts, as blinded points.
    pub fn query(&self) -> [SubgroupPoint; FACTS] {
        self.points.map(|point| self.blinding.times(&point))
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
    /// The number that stands for the match.
    pub realm: Fr,
    /// The key that blinds the query and salts the new commitment.
    pub blinding: SecretKey,
}

impl StepProof {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let commitment = Fr::default();
        let realm = Fr::default();
        let from = HiddenState::start(0);
        let blinding = SecretKey([1; 31]);
        Self { tag: 0, seat: 0, from, commitment, step: Step::Stay, realm, blinding }
    }
}

impl Statement for StepProof {
    fn build(&self, cs: &mut Builder<'_>) {
        let commitment = cs.input(self.commitment);
        let realm = cs.input(self.realm);
        let seat = private_bits(cs, "the seat", self.seat.into(), 2);
        let memory = cs.private("the memory's digest", self.from.memory.digest());
        let from = HiddenStateWires::open(cs, &self.from, memory, &commitment, &seat);

        let step = one_hot(cs, "an explorer makes one step", self.step.number(), Step::ALL.len());
        let position = from.position.after(cs, &step, &PositionWires::start(&seat));
        const DOOR: &str = "a walk goes through an open door";
        let ways = step.iter().zip(&from.room.doors);
        let is_shut: Wire = ways.map(|(way, door)| cs.product(DOOR, way, &door.not())).sum();
        let [was_outside, is_outside] = [&from.position, &position].map(|at| at.is_hall(cs).not());
        let can_be_shut = cs.product(DOOR, &was_outside, &is_outside);
        cs.enforce(DOOR, &can_be_shut, &is_shut, &Wire::default());

        let blinding = self.blinding.wires(cs);
        let points = position.fact_names().map(|name| {
            let hash = NAME.hash_wires(cs, &realm, &name);
            map_to_curve_wires(cs, &hash)
        });
        let own = [position.index(), from.keys.code(), from.memory, blinding.packed()];
        let words: Vec<Wire> =
            own.into_iter().chain(points.iter().map(|point| point.x().clone())).collect();
        let pending = PENDING.hash_many_wires(cs, &words);
        cs.output("the commitment hides the new room", &pending);
        for point in &points {
            let blinded = blinding.times(cs, point);
            cs.output("the query is for the new room", blinded.x());
        }
        claim(cs, self.tag, &seat);
    }
}
