//! Moves as the Rules contract reads them: a proof, a random word, then what the proof shows.

use alloy::primitives::{B256, Bytes, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
use ark_ff::PrimeField;
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::{SetupPublic, TurnPublic};
use verifier_gen::evm::{Word, word};

use crate::game::Seat;

/// A move of the set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetupMove {
    /// The fleet proof.
    pub proof: [Word; 8],
    /// Makes the nonce fresh.
    pub entropy: Word,
    /// What the proof shows.
    pub public: SetupPublic,
}

/// A move after the set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnMove {
    /// The turn proof.
    pub proof: [Word; 8],
    /// Makes the nonce fresh.
    pub entropy: Word,
    /// What the proof shows.
    pub public: TurnPublic,
}

impl SetupMove {
    /// The move's bytes.
    pub fn encode(&self) -> Bytes {
        let SetupPublic { commitment, key: [x, y], ciphertext } = self.public;
        encode(&self.proof, self.entropy, &[commitment, x, y, ciphertext])
    }

    /// Reads a move that the Rules accepted.
    pub fn decode(data: &[u8]) -> Result<Self> {
        let (proof, entropy, [commitment, x, y, ciphertext]) =
            decode(data).context("a set-up move has the wrong length")?;
        Ok(Self { proof, entropy, public: SetupPublic { commitment, key: [x, y], ciphertext } })
    }
}

impl TurnMove {
    /// The move's bytes.
    pub fn encode(&self) -> Bytes {
        encode(&self.proof, self.entropy, &[self.public.commitment, self.public.ciphertext])
    }

    /// Reads a move that the Rules accepted.
    pub fn decode(data: &[u8]) -> Result<Self> {
        let (proof, entropy, [commitment, ciphertext]) =
            decode(data).context("a turn has the wrong length")?;
        Ok(Self { proof, entropy, public: TurnPublic { commitment, ciphertext } })
    }
}

fn encode(proof: &[Word; 8], entropy: Word, shown: &[Fr]) -> Bytes {
    let shown = shown.iter().copied().map(word);
    proof.iter().copied().chain([entropy]).chain(shown).flatten().collect()
}

fn decode<const N: usize>(data: &[u8]) -> Option<([Word; 8], Word, [Fr; N])> {
    let (words, []) = data.as_chunks() else { return None };
    let (proof, rest) = words.split_first_chunk()?;
    let (entropy, shown) = rest.split_first()?;
    let shown: &[Word; N] = shown.try_into().ok()?;
    Some((*proof, *entropy, shown.map(|word| Fr::from_be_bytes_mod_order(&word))))
}

/// The nonce that the Rules contract derives for a move by `mover`.
pub(super) fn nonce(seat: &Seat, round: u32, mover: u8, entropy: Word) -> Fr {
    let preimage = (seat.context, round, u32::from(mover), B256::from(entropy)).abi_encode();
    Fr::from_be_bytes_mod_order(&keccak256(preimage).0)
}
