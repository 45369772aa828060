//! The answer proof.
//!
//! *I am one of these explorers, and this is my one nullifier for this turn. This point is the generator
//! times some key, and these tags are exactly my memory and my presence under that key and that query.*
//!
//! | Words | Value |
//! |---|---|
//! | 1 | The nullifier |
//! | 1, 1 | The digest of the tags, and the point |
//! | 64 | The tags |
//! | 1 | The digest of the question, which is the words that follow |
//! | 4 | The query |
//! | 3 x 2 | Each member's key commitment and commitment. A smaller group repeats one |
//! | 1, 1 | The turn, and the claim |
//!
//! The statement [folds](crate::gadgets::fold) these words itself, since a mixer must see two of them.
//! Its inputs are the nullifier, the fold's digest, Keccak hash and value, and the question's digest.
//!
//! The fold's digest also hashes the key and the answerer's commitment, and so fixes the tags that the
//! circuit computes. It is then a fair challenge at which to compare those with the listed ones, by the
//! product of their differences from it, which ignores order.

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use super::hidden::{HiddenState, HiddenStateWires, KEY, key_commitment};
use super::memory::MemoryWires;
use super::tags::{Echo, LIST, TAGS, tags, vanishing};
use super::transfer::{Query, Secrets};
use crate::builder::{Builder, Statement};
use crate::gadgets::bits::one_hot;
use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::fixed_base::GENERATOR;
use crate::gadgets::fold::{input_keccak, output_value};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;
use crate::world::claim::bare_claim;
use crate::world::names::PARTS;

/// The most explorers that answer one query.
pub const OTHERS: usize = 3;
/// The number of public inputs that differ between the answers to one query.
pub const OWN_INPUTS: usize = 4;
/// The number of [`Answer::words`].
pub const ANSWER_WORDS: usize = 4 + TAGS;
const NULLIFIER: Domain = Domain::new("fogbound.tracks.nullifier");
const QUESTION: Domain = Domain::new("fogbound.tracks.question");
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
    /// The number that stands for the match, the turn and who is alive.
    pub turn: Fr,
    /// What the mover asked.
    pub query: Query,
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
}

impl Answer {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let hidden = HiddenState::start(0);
        let fresh = SecretKey([1; 31]);
        let query = [SubgroupPoint::GENERATOR; PARTS];
        let key = Fr::ZERO;
        let group = [Member { key: key_commitment(key), commitment: Fr::ZERO }; OTHERS];
        let echo = Echo::new(&hidden.memory, &fresh, &query);
        Self { tag: 0, turn: Fr::ZERO, query, group, member: 0, key, hidden, fresh, echo }
    }

    /// The words that the answerer sends: all but those of the question, which the Rules have.
    pub fn words(&self) -> Vec<Fr> {
        let heading =
            [NULLIFIER.hash(self.key, self.turn), self.echo.digest(), self.echo.point.x()];
        [&heading[..], &self.echo.tags, &[QUESTION.hash_many(&self.question())]].concat()
    }

    /// The words that are the same in all anonymous answers to one query.
    pub fn question(&self) -> Vec<Fr> {
        let query = self.query.map(|point| point.x());
        let group = self.group.map(|member| [member.key, member.commitment]);
        [&query[..], group.as_flattened(), &[self.turn, bare_claim(self.tag)]].concat()
    }

    /// Requires the answerer to be one of `group`. Returns its nullifier and its commitment.
    fn identify(&self, cs: &mut Builder<'_>, group: &[Wire], turn: &Wire) -> [Wire; 2] {
        const MEMBER: &str = "the answerer is one of the group";
        let chosen = one_hot(cs, MEMBER, self.member, OTHERS);
        let [key_commitment, commitment] = [0, 1].map(|at| -> Wire {
            let members = chosen.iter().zip(group.chunks(2));
            members.map(|(bit, member)| cs.product(MEMBER, bit, &member[at])).sum()
        });
        let key = cs.private("the explorer's key", self.key);
        let hash = KEY.hash_wires(cs, &key, &Wire::default());
        cs.enforce_equal("the key is the one committed to", &hash, &key_commitment);
        [NULLIFIER.hash_wires(cs, &key, turn), commitment]
    }
}

impl Statement for Answer {
    fn build(&self, cs: &mut Builder<'_>) {
        let question = self.question().into_iter();
        let question = Vec::from_iter(question.map(|word| cs.private("a folded input", word)));
        let Some((query, [group @ .., turn, _claim])) = question.split_first_chunk() else {
            unreachable!("a question has these words")
        };
        let [nullifier, commitment] = self.identify(cs, group, turn);

        let (memory, names) = MemoryWires::private(cs, &self.hidden.memory);
        let memory_digest = memory.digest(cs);
        let first_seat = [0, 0].map(Wire::constant);
        HiddenStateWires::open(cs, &self.hidden, memory_digest, &commitment, &first_seat);
        let fresh = self.fresh.wires(cs);
        let point = GENERATOR.times(cs, &fresh);
        let secrets = Secrets::wires(cs, &fresh, query);
        let computed = tags(cs, &memory, names, &secrets);

        let listed = self.echo.tags.map(|tag| cs.private("a listed tag", tag));
        let heading = [nullifier.clone(), LIST.hash_many_wires(cs, &listed), point.x().clone()];
        let asked = [QUESTION.hash_many_wires(cs, &question)];
        let fixed = [&heading[..], &asked, &[fresh.packed(), commitment]].concat();
        let digest = BINDING.hash_many_wires(cs, &fixed);
        const SAME: &str = "the tags are exactly the memory and the presence";
        let [of_computed, of_listed] =
            [&computed[..], &listed].map(|tags| vanishing(cs, SAME, tags, &digest));
        cs.enforce_equal(SAME, &of_computed, &of_listed);

        let words = [&heading[..], &listed, &asked, &question].concat();
        cs.output("an explorer has one nullifier in a turn", &nullifier);
        cs.output("the digest fixes the words", &digest);
        let keccak = input_keccak(cs, &words);
        output_value(cs, &words, &keccak, &digest);
        cs.output("the question is the group's", &asked[0]);
    }
}
