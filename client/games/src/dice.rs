//! Random choices that are the same on every machine and in every release.
//!
//! `rand` promises neither of its ranges and shuffles. ChaCha's stream is a standard, so only that is used.

use alloy::primitives::keccak256;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha20Rng;

/// A stream of choices that follows from a public seed.
pub struct Dice(ChaCha20Rng);

impl Dice {
    /// Starts the stream of this seed.
    pub fn new(seed: &str) -> Self {
        Self(ChaCha20Rng::from_seed(keccak256(seed).0))
    }

    /// Draws a number below `count`, or zero if that is zero.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// Draws one of these items, unless there are none.
    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let at = self.below(items.len());
        items.into_iter().nth(at)
    }

    /// Puts these items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
