//! The transcript, kept as one string of bytes and hashed afresh for each challenge.

use ark_bn254::Fr;
use ark_ff::PrimeField;
use blake2::{Blake2b512, Digest};

pub struct Transcript {
    bytes: Vec<u8>,
    items: usize,
    left_out: Option<usize>,
}

impl Transcript {
    /// Starts an empty transcript. It will ignore item number `left_out`, counted from zero.
    pub fn new(left_out: Option<usize>) -> Self {
        Self { bytes: Vec::new(), items: 0, left_out }
    }

    pub fn append(&mut self, item: &[u8]) {
        if self.left_out != Some(self.items) {
            self.bytes.extend(item);
        }
        self.items += 1;
    }

    pub fn challenge(&mut self) -> Fr {
        let hash = Blake2b512::digest(&self.bytes);
        self.bytes.extend(hash);
        Fr::from_le_bytes_mod_order(&hash)
    }
}
