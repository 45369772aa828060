//! A Merkle tree of fixed depth over the words, in the order of their codes.
//!
//! A leaf is three words side by side and is not hashed, which makes a tree six times quicker to
//! build. A missing word or node is zero.

use std::sync::OnceLock;

use ark_bn254::Fr;
use ark_ff::Field;
use rayon::prelude::*;

use super::word::WORD_BITS;
use super::word::Word;
use crate::builder::Builder;
use crate::gadgets::bits::{bit, pack, private_bits};
use crate::gadgets::poseidon::Domain;
use crate::wire::Wire;

const NODE: Domain = Domain::new("fogbound.hangman.node");
const DEPTH: usize = 19;
const SLOTS: usize = 3;

/// The most words that a dictionary holds.
pub const MOST_WORDS: usize = SLOTS << DEPTH;

/// The words that may be set.
pub struct Dictionary {
    words: Vec<Word>,
    /// The levels of the tree, from the leaves to the root. Guessing needs none of it.
    levels: OnceLock<Vec<Vec<Fr>>>,
}

/// The Merkle path from a word to the dictionary's root.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// The word's place in the dictionary.
    pub index: usize,
    /// The codes of the words that share the word's leaf.
    pub leaf: [u128; SLOTS],
    /// The other node at each level, from the bottom.
    pub siblings: [Fr; DEPTH],
}

impl Dictionary {
    /// Makes a dictionary of `words`, whose order and repeats do not matter. Returns `None` if
    /// there are no words, or too many.
    pub fn new(mut words: Vec<Word>) -> Option<Self> {
        words.sort_unstable();
        words.dedup();
        (1..=MOST_WORDS).contains(&words.len()).then(|| Self { words, levels: OnceLock::new() })
    }

    /// The dictionary's words, each once and in the order of their codes.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Whether `word` may be set.
    pub fn contains(&self, word: Word) -> bool {
        self.words.binary_search(&word).is_ok()
    }

    /// The Merkle root, which commits to exactly these words.
    pub fn root(&self) -> Fr {
        self.levels()[DEPTH][0]
    }

    /// The Merkle path of `word`, or `None` if the dictionary lacks it.
    pub fn opening(&self, word: Word) -> Option<Opening> {
        let index = self.words.binary_search(&word).ok()?;
        let leaf = index / SLOTS;
        let levels = self.levels();
        Some(Opening {
            index,
            leaf: std::array::from_fn(|slot| {
                self.words.get(leaf * SLOTS + slot).map_or(0, |word| word.code())
            }),
            siblings: std::array::from_fn(|level| {
                levels[level].get((leaf >> level) ^ 1).copied().unwrap_or_default()
            }),
        })
    }

    fn levels(&self) -> &[Vec<Fr>] {
        self.levels.get_or_init(|| {
            let shift = slot_weight();
            let leaf = |words: &[Word]| {
                words
                    .iter()
                    .rev()
                    .fold(Fr::default(), |high, word| high * shift + Fr::from(word.code()))
            };
            let mut levels = vec![self.words.chunks(SLOTS).map(leaf).collect::<Vec<_>>()];
            for level in 0..DEPTH {
                let parent =
                    |pair: &[Fr]| NODE.hash(pair[0], pair.get(1).copied().unwrap_or_default());
                levels.push(levels[level].par_chunks(2).map(parent).collect());
            }
            levels
        })
    }
}

fn slot_weight() -> Fr {
    Fr::from(2).pow([WORD_BITS as u64])
}

impl Opening {
    /// Follows the path in a circuit, and returns the word that it picks and the root that it leads
    /// to.
    pub(super) fn build(&self, cs: &mut Builder<'_>) -> (Wire, Wire) {
        let slots = self
            .leaf
            .map(|code| pack(&private_bits(cs, "a leaf is three words", code.into(), WORD_BITS)));
        const SLOT: &str = "the word is one slot of its leaf";
        let picks = [1, 2].map(|slot| bit(cs, SLOT, Fr::from(self.index % SLOTS == slot)));
        cs.enforce(SLOT, &picks[0], &picks[1], &Wire::default());
        let [first, second, third] = &slots;
        let word = first
            + cs.product(SLOT, &picks[0], &(second - first))
            + cs.product(SLOT, &picks[1], &(third - first));

        let mut node = (third * slot_weight() + second) * slot_weight() + first;
        for (level, &sibling) in self.siblings.iter().enumerate() {
            let is_right = bit(
                cs,
                "a path goes left or right",
                Fr::from((self.index / SLOTS) >> level & 1 == 1),
            );
            let sibling = cs.private("a sibling", sibling);
            let swap =
                cs.product("a path puts its node on that side", &is_right, &(&sibling - &node));
            node = NODE.hash_wires(cs, &(node + &swap), &(sibling - swap));
        }
        (word, node)
    }
}
