//! Where a player sits, and where its moves belong.

use alloy::primitives::{B256, Bytes, U256, keccak256};
use alloy::sol_types::SolValue;
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use verifier_gen::evm::word;

use crate::arena::Round;

/// A place in a match.
#[derive(Clone, Debug)]
pub struct Seat {
    /// The seat's number, from zero.
    pub number: u8,
    /// How many seats the match has.
    pub seats: u8,
    /// What the Rules contract was started with.
    pub context: B256,
    /// The terms that only this game has.
    pub config: Bytes,
    /// The part of the terms that is too large for the chain, such as a word list.
    pub attachment: Bytes,
}

/// Where a move belongs. The Rules contract hashes this into a public input of its proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Binds the chain, the Arena and the match.
    pub context: B256,
    /// The round's number.
    pub round: u32,
    /// The mover.
    pub seat: u8,
}

impl Seat {
    /// Where this seat's move in `round` belongs.
    pub fn place(&self, round: &Round) -> Place {
        Place { context: self.context, round: round.number, seat: self.number }
    }
}

impl Place {
    /// The hash of this place and then of `values`, as a public input.
    pub fn digest(&self, values: &[Fr]) -> Fr {
        Fr::from_be_bytes_mod_order(&self.hash(values).0)
    }

    /// The top bits of its hash, at most 128, for an input that holds other things too.
    pub fn tag(&self, bits: usize) -> u128 {
        (U256::from_be_bytes(self.hash(&[]).0) >> (256 - bits)).to()
    }

    fn hash(&self, values: &[Fr]) -> B256 {
        let mut bytes = (self.context, self.round, u32::from(self.seat)).abi_encode();
        bytes.extend(values.iter().copied().flat_map(word));
        keccak256(bytes)
    }
}
