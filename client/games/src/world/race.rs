//! The terms and the words that the Rules of every mode read alike.

use alloy::primitives::{B256, Bytes, U256};
use alloy::sol_types::{SolType, SolValue};
use anyhow::{Context, Result};
use ark_ff::PrimeField;
pub use bindings::{News, Race};
use fogbound_circuits::Fr;
use fogbound_circuits::gadgets::curve::SubgroupPoint;
use fogbound_circuits::world::{Keyring, Room, TAG_BITS};
use fogbound_core::arena::Played;
use fogbound_core::game::Place;
use verifier_gen::evm;

#[allow(missing_docs, reason = "Race.sol documents these")]
mod bindings {
    alloy::sol! {
        struct Race {
            bytes32 context;
            uint32 round;
            uint8 seats;
            uint8 live;
            uint16 moves;
            uint16 limit;
        }

        #[derive(Copy, Default)]
        struct News {
            bool escaped;
            bool foundLastKey;
        }
    }
}

impl Race {
    /// The tag that binds the proofs of `seat` to this round.
    pub fn tag(&self, seat: u8) -> u128 {
        Place { context: self.context, round: self.round, seat }.tag(TAG_BITS)
    }
}

impl News {
    /// What an explorer must tell that came into a room with `keys`. It is nothing if it has not seen
    /// the room.
    pub(super) fn of(keys: Keyring, room: Option<Room>) -> Self {
        let news =
            |room| Self { escaped: keys.escapes(room), foundLastKey: keys.finds_last_key(room) };
        room.map(news).unwrap_or_default()
    }
}

/// A match's config.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The moves that each explorer may make.
    pub limit: u16,
    /// The moves between shifts, or zero for none.
    pub period: u16,
}

impl Terms {
    pub(super) fn encode(self, has_period: bool) -> Bytes {
        let numbers = [self.limit].into_iter().chain(has_period.then_some(self.period));
        numbers.flat_map(u16::to_be_bytes).collect()
    }

    /// Reads the terms from a config that the Rules accept.
    pub fn decode(config: &[u8]) -> Self {
        let number = |at| config.as_chunks().0.get(at).copied().map_or(0, u16::from_be_bytes);
        Self { limit: number(0), period: number(1) }
    }
}

/// Reads the start of a state, or of a move that the Rules accepted.
pub(super) fn decode<T>(bytes: &[u8]) -> Result<T>
where
    T: SolValue + From<<T::SolType as SolType>::RustType>,
{
    T::abi_decode(bytes).context("a state or a move is malformed")
}

pub(super) fn field(word: U256) -> Fr {
    Fr::from_be_bytes_mod_order(&word.to_be_bytes::<32>())
}

pub(super) fn word(value: Fr) -> U256 {
    U256::from_be_bytes(evm::word(value))
}

/// Cuts a hash down to a field element, as `Fold.toField` does.
pub(super) fn to_field(hash: B256) -> Fr {
    Fr::from_be_bytes_mod_order(&hash[..31])
}

/// What `seat` sent in a completed round.
pub(super) fn move_of(played: &Played, seat: u8) -> Result<&[u8]> {
    let made = played.moves.iter().find(|made| made.seat == seat);
    Ok(&made.with_context(|| format!("the round has no move of seat {seat}"))?.data)
}

/// Finds points from their x coordinates.
pub(super) fn points<const N: usize>(xs: [U256; N]) -> Result<[SubgroupPoint; N]> {
    let points = xs.iter().map(|&x| SubgroupPoint::from_x(field(x)));
    let points = points.collect::<Option<Vec<_>>>().and_then(|points| points.try_into().ok());
    points.context("a point is not in the subgroup")
}
