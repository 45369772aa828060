//! What an answer says, and how the mover reads it.
//!
//! A tag is the hash of a [secret](super::transfer) and a label, so only a holder of that secret can
//! find or read it. No two tags of an answer have the same label, even if the mover has made their
//! secrets equal.
//!
//! | For | Tag |
//! |---|---|
//! | A remembered fact | `H(its secret, its name) + its value` |
//! | The answerer's own room | `H(the content's secret, the content's name + 2^14)` |
//! | The empty slot `i` | `H(the x of -k * C, 2^15 + i)`, which no query can lead to |

use std::array;

use ark_bn254::Fr;

use super::memory::{MEMORY, Memory, MemoryWires};
use super::transfer::{Blinding, Query, Secrets};
use crate::gadgets::bits::is_zero;
use crate::gadgets::curve::{SecretKey, SubgroupPoint};
use crate::gadgets::poseidon::Domain;
use crate::gadgets::subset_sums::SubsetSums;
use crate::world::grid::{FACTS, Position};
use crate::world::names::NAME_BITS;
use crate::world::room::VALUES;
use crate::{Builder, Wire};

/// The number of tags in an answer: one for each slot of the memory, and one for the answerer's
/// presence.
pub const TAGS: usize = MEMORY + 1;
pub(super) const TAG: Domain = Domain::new("fogbound.tracks.tag");
pub(super) const LIST: Domain = Domain::new("fogbound.tracks.list");
/// Where a room's content is among its facts, and so among the slots of one who stands in it.
const CONTENT: usize = 4;
const PRESENCE: u64 = 1 << NAME_BITS;
const PADDING: u64 = 2 << NAME_BITS;
/// What an empty slot takes its secret from. It is no fact's name, since its set is empty.
const FILLER: u64 = 1;

/// The public part of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Echo {
    /// The generator times the answer's key.
    pub point: SubgroupPoint,
    /// The tags. An honest answerer sorts them, to hide their slots. Nothing else relies on that.
    pub tags: [Fr; TAGS],
}

/// What one answer tells the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodedEcho {
    /// Each of the room's facts that the answerer remembers.
    pub values: [Option<u8>; FACTS],
    /// Whether the answerer stands in the room.
    pub is_here: bool,
}

impl Echo {
    /// Answers `query` from `memory`, under a fresh key.
    pub fn new(memory: &Memory, key: &SecretKey, query: &Query) -> Self {
        let secrets = Secrets::new(key, query);
        let tag = |name: u64, label: u64| TAG.hash(secrets.of(name), label.into());
        let mut tags = array::from_fn(|slot| match (slot, memory.facts().get(slot)) {
            (MEMORY, _) => match memory.facts().get(CONTENT) {
                Some(content) => tag(content.name, content.name + PRESENCE),
                None => tag(FILLER, PRESENCE),
            },
            (_, Some(fact)) => tag(fact.name, fact.name) + Fr::from(fact.value),
            (_, None) => tag(FILLER, PADDING + slot as u64),
        });
        tags.sort();
        Self { point: key.times(&SubgroupPoint::GENERATOR), tags }
    }

    /// The hash that stands for the tags in the state.
    pub fn digest(&self) -> Fr {
        LIST.hash_many(&self.tags)
    }

    /// Reads the answer as the mover who asked for `position` with this blinding.
    pub fn read(&self, position: Position, blinding: &Blinding) -> DecodedEcho {
        let secrets = blinding.secrets(position, &self.point);
        let names = position.fact_names();
        let values = array::from_fn(|fact| {
            let pad = TAG.hash(secrets[fact], names[fact].into());
            (0..VALUES).rfind(|&value| self.tags.contains(&(pad + Fr::from(value))))
        });
        let presence = TAG.hash(secrets[CONTENT], (names[CONTENT] + PRESENCE).into());
        DecodedEcho { values, is_here: self.tags.contains(&presence) }
    }
}

/// Computes the tags of [`Echo::new`] in a circuit, in no order. `names` has the bits of each slot's name.
pub(super) fn tags(
    cs: &mut Builder<'_>,
    memory: &MemoryWires,
    names: Vec<Vec<Wire>>,
    secrets: &SubsetSums,
) -> Vec<Wire> {
    let mut tags = Vec::new();
    for (slot, ([name, value], mut bits)) in memory.0.iter().zip(names).enumerate() {
        let is_empty = is_zero(cs, "only an empty slot is padded", name);
        bits[0] = &bits[0] + &is_empty * FILLER;
        let secret = secrets.x(cs, &bits);
        let label = is_empty * (PADDING + slot as u64) + name;
        tags.push(TAG.hash_wires(cs, &secret, &label) + value);
        if slot == CONTENT {
            tags.push(TAG.hash_wires(cs, &secret, &(name + Wire::constant(PRESENCE))));
        }
    }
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
