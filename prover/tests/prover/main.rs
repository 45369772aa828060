//! Whole proofs, through the library and through `fog-prove`.

mod bulletproofs;
mod circuit;
#[cfg(feature = "cli")]
mod command;
mod key_files;
mod proofs;
mod tables;
mod textbook;

use circuit::circuit;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}
