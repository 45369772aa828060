//! The answer proof.
//!
//! *I am one of these explorers, and this is my one nullifier for this turn. These points are the query
//! times some key, and these tags are exactly my memory and my presence under that key.*
//!
//! | Inputs | Value |
//! |---|---|
//! | 1 | The nullifier |
//! | 1, 1 | Hashes that fix the tags that I compute, and those that I list |
//! | 6 | The points |
//! | 1, 1 | A challenge that the Rules draw from all that and the tags, and the tags' polynomial there |
//! | 6 | The query |
//! | 3 x 2 | Each member's key commitment and commitment. A smaller group repeats one |
//! | 1, 1 | The turn, and the claim |
//!
//! The challenge ties three lists together: the one in the move to the listed one by their polynomial,
//! and that to the computed one, in any order, by the product of their differences from it.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use super::hidden::{HiddenState, HiddenStateWires, KEY, key_commitment};
use super::memory::MemoryWires;
use super::tags::{CONTENT, Echo, LIST, PADDING, PRESENCE, TAG};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::{is_zero, one_hot};
use crate::gadgets::curve::{PointWires, SecretKey, SecretKeyWires, SubgroupPoint};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;
use crate::world::claim::claim;
use crate::world::grid::FACTS;

/// The most explorers that answer one query.
pub const OTHERS: usize = 3;
/// The number of inputs that differ between the answers to one query.
pub const OWN_INPUTS: usize = 5 + FACTS;
const NULLIFIER: Domain = Domain::new("fogbound.tracks.nullifier");
const BINDING: Domain = Domain::new("fogbound.tracks.binding");

/// What the record has for one explorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// The explorer's [`key_commitment`].
    pub key: Fr,
    /// The explorer's latest [`HiddenState::commitment`]. It is zero before the first move.
    pub commitment: Fr,
}

/// The statement of the answer proof: one explorer of a group answers a query from its true memory.
#[derive(Clone)]
pub struct Answer {
    /// The hash that binds the proof to its match and round.
    pub tag: u128,
    /// The number that stands for the match and the turn.
    pub turn: Fr,
    /// The points that the mover asked about.
    pub query: [SubgroupPoint; FACTS],
    /// The explorers from whom the answer may come.
    pub group: [Member; OTHERS],
    /// The answerer's place in `group`.
    pub member: usize,
    /// The key that the answerer committed to at the start.
    pub key: Fr,
    /// The answerer's hidden state. Before the first move that is the start of seat 0, whatever its
    /// own.
    pub hidden: HiddenState,
    /// The key of this answer alone.
    pub fresh: SecretKey,
    /// The public part of the answer.
    pub echo: Echo,
    /// The challenge, which the Rules hash from all that the answer says.
    pub challenge: Fr,
}

impl Answer {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let hidden = HiddenState::start(0);
        let fresh = SecretKey([1; 31]);
        let query = [SubgroupPoint::GENERATOR; FACTS];
        let key = Fr::ZERO;
        let group = [Member { key: key_commitment(key), commitment: Fr::ZERO }; OTHERS];
        let echo = Echo::new(&hidden.memory, &fresh, &query);
        let turn = Fr::ZERO;
        let challenge = Fr::from(2);
        Self { tag: 0, turn, query, group, member: 0, key, hidden, fresh, echo, challenge }
    }

    /// The words of the answer before its points: the first three inputs.
    pub fn heading(&self) -> [Fr; 3] {
        let binding = BINDING.hash(self.fresh.packed(), self.group[self.member].commitment);
        [NULLIFIER.hash(self.key, self.turn), binding, self.echo.digest()]
    }
}

impl Statement for Answer {
    fn build(&self, cs: &mut Builder<'_>) {
        let [nullifier, binding, digest] = self.heading().map(|word| cs.input(word));
        let points = self.echo.points.map(|point| cs.input(point.x()));
        let challenge = cs.input(self.challenge);
        let evaluation = cs.input(self.echo.evaluate(self.challenge));
        let query = self.query.map(|point| cs.input(point.x()));
        let group =
            self.group.map(|member| [member.key, member.commitment].map(|word| cs.input(word)));
        let turn = cs.input(self.turn);
        claim(cs, self.tag, &[]);

        const MEMBER: &str = "the answerer is one of the group";
        let chosen = one_hot(cs, MEMBER, self.member, OTHERS);
        let [key_commitment, commitment] = [0, 1].map(|at| -> Wire {
            chosen
                .iter()
                .zip(&group)
                .map(|(bit, member)| cs.product(MEMBER, bit, &member[at]))
                .sum()
        });
        let key = cs.private("the explorer's key", self.key);
        let nothing = Wire::default();
        let hash = KEY.hash_wires(cs, &key, &nothing);
        cs.enforce_equal("the key is the one committed to", &hash, &key_commitment);
        let hash = NULLIFIER.hash_wires(cs, &key, &turn);
        cs.enforce_equal("an explorer has one nullifier in a turn", &hash, &nullifier);

        let memory = MemoryWires::private(cs, &self.hidden.memory);
        let memory_digest = memory.digest(cs);
        HiddenStateWires::open(
            cs,
            &self.hidden,
            memory_digest,
            &commitment,
            &[nothing.clone(), nothing],
        );
        let fresh = self.fresh.wires(cs);
        let hash = BINDING.hash_wires(cs, &fresh.packed(), &commitment);
        cs.enforce_equal("the tags are fixed before the challenge", &hash, &binding);
        for (asked, answered) in query.iter().zip(&points) {
            let asked = PointWires::from_x(cs, asked);
            let keyed = fresh.times(cs, &asked);
            cs.enforce_equal("the points are the query times the key", keyed.x(), answered);
        }

        let computed = tags(cs, &memory, &fresh);
        let listed = self.echo.tags.map(|tag| cs.private("a listed tag", tag));
        let hash = LIST.hash_many_wires(cs, &listed);
        cs.enforce_equal("the listed tags are fixed before the challenge", &hash, &digest);
        const SAME: &str = "the tags are exactly the memory and the presence";
        let [computed, product] =
            [&computed[..], &listed].map(|tags| vanishing(cs, SAME, tags, &challenge));
        cs.enforce_equal(SAME, &computed, &product);
        const SENT: &str = "the listed tags are those in the move";
        let sum = listed[1..]
            .iter()
            .fold(listed[0].clone(), |sum, tag| cs.product(SENT, &sum, &challenge) + tag);
        cs.enforce_equal(SENT, &sum, &evaluation);
    }
}

/// Computes an answer's tags: one for each slot of the memory in order, and then the presence.
fn tags(cs: &mut Builder<'_>, memory: &MemoryWires, key: &SecretKeyWires) -> Vec<Wire> {
    let mut tags = Vec::new();
    let mut keyed = Vec::new();
    for (slot, [x, value]) in (0..).zip(&memory.0) {
        let is_empty = is_zero(cs, "only an empty slot is padded", x);
        let point = PointWires::from_x(cs, &(x + &is_empty * SubgroupPoint::GENERATOR.x()));
        let point = key.times(cs, &point);
        tags.push(TAG.hash_wires(cs, point.x(), &(is_empty * (PADDING + slot))) + value);
        keyed.push(point);
    }
    tags.push(TAG.hash_wires(cs, keyed[CONTENT].x(), &Wire::constant(PRESENCE)));
    tags
}

/// Multiplies the differences between `at` and each tag, which gives zero exactly if `at` is a tag.
pub(super) fn vanishing(
    cs: &mut Builder<'_>,
    name: &'static str,
    tags: &[Wire],
    at: &Wire,
) -> Wire {
    tags[1..].iter().fold(at - &tags[0], |product, tag| cs.product(name, &product, &(at - tag)))
}
