//! Moves as the Rules contract reads them: a proof, then what the proof shows, in 32-byte words.

use alloy::primitives::Bytes;
use anyhow::{Context, Result};
use ark_ff::{PrimeField, Zero};
use fogbound_circuits::Fr;
use fogbound_circuits::battleship::{SetupPublic, TurnPublic};
use fogbound_core::game::Place;
use verifier_gen::evm::{Word, word};

/// The number of rounds in which fleets are placed.
pub(super) const SETUP_ROUNDS: u32 = 2;

/// A move of the set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetupMove {
    /// The fleet proof.
    pub proof: [Word; 8],
    /// What the proof shows.
    pub public: SetupPublic,
}

/// A move after the set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnMove {
    /// The turn proof.
    pub proof: [Word; 8],
    /// What the proof shows.
    pub public: TurnPublic,
}

impl SetupMove {
    /// The move's bytes.
    pub fn encode(&self) -> Bytes {
        let SetupPublic { commitment, key: [x, y], ciphertext } = self.public;
        join(self.proof.as_flattened(), &[commitment, x, y, ciphertext]).into()
    }

    /// Reads a move that the Rules accepted.
    pub fn decode(data: &[u8]) -> Result<Self> {
        let (proof, [commitment, x, y, ciphertext]) =
            split(data).context("a set-up move has the wrong length")?;
        Ok(Self { proof, public: SetupPublic { commitment, key: [x, y], ciphertext } })
    }
}

impl TurnMove {
    /// The move's bytes.
    pub fn encode(&self) -> Bytes {
        join(self.proof.as_flattened(), &shown(&self.public)).into()
    }

    /// Reads a move that the Rules accepted.
    pub fn decode(data: &[u8]) -> Result<Self> {
        let (proof, [commitment, ciphertext, defeated]) =
            split(data).context("a turn has the wrong length")?;
        Ok(Self {
            proof,
            public: TurnPublic { commitment, ciphertext, defeated: !defeated.is_zero() },
        })
    }
}

/// Derives the nonce of a set-up from its place and its commitment.
pub fn setup_nonce(place: Place, commitment: Fr) -> Fr {
    place.digest(&[commitment])
}

/// Derives the challenge of a turn from its place and the values that it shows.
pub fn turn_challenge(place: Place, public: &TurnPublic) -> Fr {
    place.digest(&shown(public))
}

fn shown(public: &TurnPublic) -> [Fr; 3] {
    [public.commitment, public.ciphertext, public.defeated.into()]
}

fn join(head: &[u8], values: &[Fr]) -> Vec<u8> {
    head.iter().copied().chain(values.iter().copied().flat_map(word)).collect()
}

fn split<const N: usize>(data: &[u8]) -> Option<([Word; 8], [Fr; N])> {
    let (words, []) = data.as_chunks() else { return None };
    let (proof, values) = words.split_first_chunk()?;
    let values: &[Word; N] = values.try_into().ok()?;
    Some((*proof, values.map(|word| Fr::from_be_bytes_mod_order(&word))))
}
