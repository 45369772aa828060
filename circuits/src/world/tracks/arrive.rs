//! The arrival proof.
//!
//! *Of my new room I took every fact that I or any answer remembers, and drew the rest from my key and
//! the turn's random number. My new commitment hides the room, the keys that I now hold, and my
//! refreshed memory. I have or have not escaped.*
//!
//! Proved answers never disagree, since all living memories agree. If they did, the highest value would
//! count, so that the order of a batch, which the mover picks, could not choose between them.
//!
//! | Inputs | Value |
//! |---|---|
//! | 1, 1 | My key's commitment, and that of my step |
//! | 1 | The random number |
//! | 3 x 2 | Each answer's digest of its tags, and its point. Fewer answers repeat one |
//! | 1 | My new commitment |
//! | 1 | The claim, whose flags are: escaped, and found my last key |

use std::array;

use ark_bn254::Fr;
use ark_ff::AdditiveGroup;

use super::answer::OTHERS;
use super::hidden::{HiddenState, HiddenStateWires, KEY};
use super::memory::{Fact, Memory, MemoryWires};
use super::step::{PENDING, PendingStep};
use super::tags::{DecodedEcho, Echo, LIST, TAG, TAGS, vanishing};
use super::transfer::{Blinding, BlindingWires};
use crate::gadgets::bits::{is_zero, low_bits, low_u128, pack, private_bits, select, unpack};
use crate::gadgets::curve::{PointWires, SecretKey};
use crate::gadgets::poseidon::Domain;
use crate::world::claim::claim;
use crate::world::grid::{FACTS, Position, PositionWires};
use crate::world::keyring::{Keyring, KeyringWires};
use crate::world::names::PARTS;
use crate::world::room::{DRAW_BITS, Room, RoomWires, VALUE_BITS, VALUES, content_if};
use crate::{Builder, Statement, Wire};

const DRAW: Domain = Domain::new("fogbound.tracks.draw");

impl PendingStep {
    /// Reads an answer to this step's query.
    pub fn read(&self, echo: &Echo) -> DecodedEcho {
        echo.read(self.position, &self.blinding)
    }

    /// Works out the explorer's state once it has seen the room.
    pub fn arrive(
        &self,
        key: Fr,
        random: Fr,
        decoded: &[DecodedEcho],
        salts: [Fr; 2],
    ) -> HiddenState {
        let seed = low_u128(DRAW.hash(key, random));
        let drawn =
            Room::drawn(array::from_fn(|fact| (seed >> (fact * DRAW_BITS)) as u16)).values();
        let names = self.position.fact_names();
        let facts = array::from_fn(|fact| {
            let name = names[fact];
            let told = decoded.iter().filter_map(|decoded| decoded.values[fact]).max();
            Fact { name, value: self.memory.recall(name).or(told).unwrap_or(drawn[fact]) }
        });
        let room = Room::from_values(facts.map(|fact| fact.value));
        let position = self.position;
        let keys = self.keys.after(room.at(self.position));
        HiddenState { position, room, keys, memory: self.memory.after(facts), salts }
    }
}

/// The statement of the arrival proof: an explorer took its new room's known facts, and drew the
/// rest.
#[derive(Clone)]
pub struct Arrive {
    /// The hash that binds the proof to its match, round and seat.
    pub tag: u128,
    /// The key that the explorer committed to at the start.
    pub key: Fr,
    /// The step that took the explorer into the room.
    pub pending: PendingStep,
    /// The turn's random number, which comes from the answers' nullifiers.
    pub random: Fr,
    /// The other explorers' answers.
    pub echoes: [Echo; OTHERS],
    /// The [`HiddenState::salts`] of the new commitment.
    pub salts: [Fr; 2],
}

impl Arrive {
    /// Returns a statement from which to take the circuit's shape.
    pub fn example() -> Self {
        let secret = SecretKey([1; 31]);
        let pending = PendingStep {
            memory: Memory::default(),
            keys: Keyring::default(),
            position: Position::start(0),
            blinding: Blinding([secret; PARTS]),
        };
        let echo = Echo::new(&pending.memory, &secret, &pending.query());
        let echoes = array::from_fn(|_| echo.clone());
        Self { tag: 0, key: Fr::ZERO, pending, random: Fr::ZERO, echoes, salts: [Fr::ZERO; 2] }
    }
}

impl Statement for Arrive {
    fn build(&self, cs: &mut Builder<'_>) {
        let PendingStep { memory, keys, position, blinding } = &self.pending;
        let key = cs.private("the explorer's key", self.key);
        let hash = KEY.hash_wires(cs, &key, &Wire::default());
        cs.output("the key is the one committed to", &hash);

        let position =
            private_bits(cs, "the new room", position.index().into(), PositionWires::BITS);
        let keys = private_bits(cs, "the keys held", keys.code().into(), KeyringWires::BITS);
        let (memory, _) = MemoryWires::private(cs, memory);
        let blinding = blinding.wires(cs);
        let own = [pack(&position), pack(&keys), memory.digest(cs)];
        let hash = PENDING.hash_many_wires(cs, &[&own[..], &blinding.packed()].concat());
        cs.output("the step is the one committed to", &hash);

        let position = PositionWires::of(&position);
        let names = position.fact_names();
        let random = cs.input(self.random);
        let drawn = draw(cs, &key, &random);
        let readings =
            self.echoes.each_ref().map(|echo| Reading::of(cs, echo, &position, &blinding));
        let values: [Wire; FACTS] = array::from_fn(|fact| told(cs, &readings, fact, &drawn[fact]));
        let facts: [[Wire; 2]; FACTS] =
            array::from_fn(|at| [names[at].clone(), memory.recall(cs, &names[at], &values[at])]);
        let bits =
            facts.iter().map(|[_, value]| unpack(cs, "a value has two bits", value, VALUE_BITS));
        let room = RoomWires::of(&Vec::from_iter(bits.flatten()));

        let is_shrine = position.is_shrine(cs);
        let content = content_if(cs, &is_shrine, &room.content);
        let (keys, news) = KeyringWires::of(&keys).enter(cs, &content, &room.biome);
        let memory = memory.after(cs, &facts).digest(cs);
        let commitment =
            HiddenStateWires { position, room, keys, memory }.commitment(cs, self.salts);
        cs.output("the commitment hides the explorer in its room", &commitment);
        claim(cs, self.tag, &news);
    }
}

/// Draws the value that each fact takes if nobody remembers it.
fn draw(cs: &mut Builder<'_>, key: &Wire, random: &Wire) -> [Wire; FACTS] {
    let seed = DRAW.hash_wires(cs, key, random);
    let bits = low_bits(cs, "a draw is its hash's low bits", &seed);
    RoomWires::drawn(cs, &bits).values()
}

/// An answer as the mover sees it, in a circuit.
struct Reading {
    tags: [Wire; TAGS],
    /// For each fact of the room, the tag that it has if the answerer remembers it as zero.
    pads: [Wire; FACTS],
}

impl Reading {
    fn of(
        cs: &mut Builder<'_>,
        echo: &Echo,
        position: &PositionWires,
        blinding: &BlindingWires,
    ) -> Self {
        let tags = echo.tags.map(|tag| cs.private("an answer's tag", tag));
        let digest = LIST.hash_many_wires(cs, &tags);
        cs.output("the tags are the answer's", &digest);
        let x = cs.input(echo.point.x());
        let point = PointWires::from_x(cs, &x);
        let secrets = blinding.secrets(cs, position, &point);
        let names = position.fact_names();
        let pads = array::from_fn(|fact| TAG.hash_wires(cs, &secrets[fact], &names[fact]));
        Self { tags, pads }
    }
}

/// Returns the highest value that any answer has for a fact, or else `drawn`.
fn told(cs: &mut Builder<'_>, readings: &[Reading; OTHERS], fact: usize, drawn: &Wire) -> Wire {
    const TAKEN: &str = "a fact that another remembers is taken";
    (0..VALUES).map(Wire::constant).fold(drawn.clone(), |so_far, value| {
        let [first, others @ ..] = readings
            .each_ref()
            .map(|reading| vanishing(cs, TAKEN, &reading.tags, &(&reading.pads[fact] + &value)));
        let product = others.iter().fold(first, |product, next| cs.product(TAKEN, &product, next));
        let is_held = is_zero(cs, "a tag is found if it is there", &product);
        select(cs, TAKEN, &is_held, &so_far, &value)
    })
}
