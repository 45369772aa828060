//! A Merkle tree of fixed depth over the words, in the order of their codes.
//!
//! A leaf is three words side by side and is not hashed, which makes a tree six times quicker to
//! build. A missing word or node is zero.
//!
//! The tree is kept only from its *branches* up, each of which covers a few hundred words. A path
//! hashes its own branch anew, so a list whose branches are known needs almost no hashing.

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
/// The levels of a branch.
const BRANCH_DEPTH: usize = 7;
const BRANCH_WORDS: usize = SLOTS << BRANCH_DEPTH;

/// The most words that a dictionary holds.
pub const MOST_WORDS: usize = SLOTS << DEPTH;

/// The words that may be set.
pub struct Dictionary {
    words: Vec<Word>,
    /// The root of each branch. Guessing needs none of them.
    branches: OnceLock<Vec<Fr>>,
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
        (1..=MOST_WORDS).contains(&words.len()).then(|| Self { words, branches: OnceLock::new() })
    }

    /// Takes the [branches](Self::branches) on trust. With those of other words, no path leads to the root.
    pub fn with_branches(self, branches: Vec<Fr>) -> Self {
        Self { branches: branches.into(), ..self }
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
        self.upper_levels()[DEPTH - BRANCH_DEPTH][0]
    }

    /// The Merkle path of `word`, or `None` if the dictionary lacks it.
    pub fn opening(&self, word: Word) -> Option<Opening> {
        let index = self.words.binary_search(&word).ok()?;
        let leaf = index / SLOTS;
        let lower = branch_levels(self.words.chunks(BRANCH_WORDS).nth(index / BRANCH_WORDS)?);
        let upper = self.upper_levels();
        Some(Opening {
            index,
            leaf: std::array::from_fn(|slot| {
                self.words.get(leaf * SLOTS + slot).map_or(0, |word| word.code())
            }),
            siblings: std::array::from_fn(|level| {
                let (nodes, place) = match level.checked_sub(BRANCH_DEPTH) {
                    None => (&lower[level], (leaf % (1 << BRANCH_DEPTH)) >> level),
                    Some(above) => (&upper[above], leaf >> level),
                };
                nodes.get(place ^ 1).copied().unwrap_or_default()
            }),
        })
    }

    /// The root of each branch, in order. Working them out is almost all the work of the tree.
    pub fn branches(&self) -> &[Fr] {
        let root_of = |words: &[Word]| branch_levels(words)[BRANCH_DEPTH][0];
        self.branches.get_or_init(|| self.words.par_chunks(BRANCH_WORDS).map(root_of).collect())
    }

    /// The levels from the branches' roots to the root of all.
    fn upper_levels(&self) -> Vec<Vec<Fr>> {
        levels_above(self.branches().to_vec(), DEPTH - BRANCH_DEPTH)
    }
}

/// The levels of the branch with these words, from its leaves to its root.
fn branch_levels(words: &[Word]) -> Vec<Vec<Fr>> {
    let shift = slot_weight();
    let leaf = |words: &[Word]| {
        words.iter().rev().fold(Fr::default(), |high, word| high * shift + Fr::from(word.code()))
    };
    levels_above(words.chunks(SLOTS).map(leaf).collect(), BRANCH_DEPTH)
}

/// A level of nodes, and so many levels above it.
fn levels_above(nodes: Vec<Fr>, count: usize) -> Vec<Vec<Fr>> {
    let parent = |pair: &[Fr]| NODE.hash(pair[0], pair.get(1).copied().unwrap_or_default());
    let mut levels = vec![nodes];
    for level in 0..count {
        levels.push(levels[level].chunks(2).map(parent).collect());
    }
    levels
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
