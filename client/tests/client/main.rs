//! The library and the command, on the embedded chain.

mod bot;
mod calldata;
mod command;
mod fuzz;
mod hangman;
mod invitation;
mod journal;
mod keys;
mod lasers;
mod lengths;
mod matches;
mod puzzles;
mod screen;
mod world;

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}
