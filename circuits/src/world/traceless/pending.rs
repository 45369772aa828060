//! What an explorer hides after each step, how it asks for its room, and how it reads the answers.

use std::array;

use ark_bn254::Fr;
use ark_ff::UniformRand;
use rand::{CryptoRng, Rng};

use crate::gadgets::bits::low_u128;
use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::elligator::map_to_curve;
use crate::gadgets::poseidon::Domain;
use crate::world::grid::{FACTS, Position, PositionWires};
use crate::world::keyring::{Keyring, KeyringWires};
use crate::world::room::Room;

pub(super) const SHARE: Domain = Domain::new("fogbound.traceless.share");
pub(super) const PENDING: Domain = Domain::new("fogbound.traceless.stance");
pub(super) const NAME: Domain = Domain::new("fogbound.traceless.name");
pub(super) const DRAW: Domain = Domain::new("fogbound.traceless.draw");
pub(super) const STATE_BITS: usize = PositionWires::BITS + KeyringWires::BITS;

/// The most explorers that answer one query.
pub const OTHERS: usize = 3;

/// A point for each fact of a room.
pub type Points = [SubgroupPoint; FACTS];

/// Commits to a share of the world key. Unlike a public key, it cannot be made to cancel another's.
pub fn share_commitment(share: &SecretKey) -> Fr {
    SHARE.hash(share.packed(), Fr::default())
}

/// A step into a room that the explorer has not seen yet, with the secrets of its query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PendingStep {
    /// The room that the step leads to.
    pub position: Position,
    /// The keys that the explorer held on entering.
    pub keys: Keyring,
    /// The salt that keeps the keys hidden from a friend who is shown the blinding.
    pub salt: Fr,
    /// The key that hides which facts the explorer asks for.
    pub blinding: SecretKey,
}

impl PendingStep {
    /// Makes a step to `position`, with a fresh salt and blinding.
    pub fn fresh(position: Position, keys: Keyring, rng: &mut (impl Rng + CryptoRng)) -> Self {
        Self { position, keys, salt: Fr::rand(rng), blinding: SecretKey::random(rng) }
    }

    /// Stands in for the last step of `seat` before its first, when there is nothing to hide.
    pub fn start(seat: u8) -> Self {
        let keys = Keyring::default();
        let salt = Fr::default();
        let blinding = SecretKey(Default::default());
        Self { position: Position::start(seat), keys, salt, blinding }
    }

    /// The position and the keys, as one number of [`STATE_BITS`] bits.
    pub(super) fn state(&self) -> Fr {
        (u16::from(self.keys.code()) << PositionWires::BITS | self.position.index()).into()
    }

    /// The commitment that hides the whole step.
    pub fn commitment(&self) -> Fr {
        PENDING.hash_many(&[self.state(), self.salt, self.blinding.packed()])
    }

    /// Asks for the room's facts, as blinded points. `realm` stands for the match and the era.
    pub fn query(&self, realm: Fr) -> Points {
        let point = |name: u64| map_to_curve(NAME.hash(realm, name.into()));
        self.position.fact_names().map(|name| self.blinding.times(&point(name)))
    }

    /// Reads the room from the query times each share of the world key. It returns `None` if the
    /// shares cancel, which they cannot be made to while one of them is secret.
    pub fn read(&self, answers: &[Points]) -> Option<Room> {
        let mut draws = [0; FACTS];
        for (fact, name) in self.position.fact_names().into_iter().enumerate() {
            let sum = SubgroupPoint::sum(answers.iter().map(|answer| answer[fact]))?;
            draws[fact] = low_u128(DRAW.hash(self.blinding.divide(&sum).y(), name.into())) as u16;
        }
        Some(Room::drawn(draws).at(self.position))
    }
}

/// A step, with what the public record holds for it. Points are given by their x.
#[derive(Clone, Copy)]
pub struct AnsweredStep {
    /// The explorer's secrets.
    pub pending: PendingStep,
    /// The commitment to the step, or zero before the first step.
    pub commitment: Fr,
    /// The query that the explorer made for its room.
    pub query: [Fr; FACTS],
    /// Each other seat's answer, or zeros.
    pub answers: [[Fr; FACTS]; OTHERS],
}

impl AnsweredStep {
    /// Stands in for the last step of `seat` before its first, when the record holds only zeros.
    pub fn start(seat: u8) -> Self {
        let zeros = [Fr::default(); FACTS];
        let answers = array::from_fn(|_| zeros);
        Self { pending: PendingStep::start(seat), commitment: Fr::default(), query: zeros, answers }
    }
}
