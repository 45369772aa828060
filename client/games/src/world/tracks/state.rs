//! The state and the moves, as the Rules contract has them.

use alloy::primitives::{U256, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
pub use bindings::{ArriveMove, Phase, State};
use fogbound_circuits::Fr;
use fogbound_circuits::world::tracks::{ANSWER_WORDS, Echo, Member, TAGS};
use fogbound_core::arena::{Played, Seats};

use crate::world::race::{decode, field, points, to_field};

/// The length of an answer: its words, the digest with which they are folded, and a proof.
pub const ANSWER_BYTES: usize = (ANSWER_WORDS + 1 + 8) * U256::BYTES;

#[allow(missing_docs, reason = "TracksRules.sol documents these")]
mod bindings {
    use crate::world::race::{News, Race};

    alloy::sol! {
        #[derive(Debug, PartialEq, Eq)]
        enum Phase { Enrol, Step, Gather, Answer, Arrive }

        struct Explorer {
            uint256 key;
            uint256 commitment;
        }

        struct Turn {
            uint256 venture;
            uint256[4] query;
            uint256 random;
            uint256[2][3] echoes;
        }

        struct State {
            Race race;
            Phase phase;
            uint8 mover;
            uint8 escaped;
            Turn turn;
            Explorer[] explorers;
        }

        struct ArriveMove {
            News news;
            uint256 commitment;
        }
    }
}

impl State {
    /// The number that stands for the match, the turn and who is alive.
    pub fn turn_name(&self) -> Fr {
        let [mover, live] = [self.mover, self.race.live].map(u16::from);
        to_field(keccak256((self.race.context, self.race.moves, mover, live).abi_encode()))
    }

    /// The living seats but the mover.
    pub fn others(&self) -> Seats {
        Seats(self.race.live).without(Seats::only(self.mover))
    }

    pub(super) fn member(&self, seat: u8) -> Result<Member> {
        let known = self.explorers.get(usize::from(seat)).context("the match has no such seat")?;
        Ok(Member { key: field(known.key), commitment: field(known.commitment) })
    }
}

/// The answers in a completed round, in the order in which the Rules took them, and the random number
/// that they give.
pub(super) fn answers(played: &Played) -> Result<(Vec<Echo>, Fr)> {
    let mut moves: Vec<_> = played.moves.iter().collect();
    moves.sort_by_key(|made| made.seat);
    let mut echoes = Vec::new();
    let mut sum = U256::ZERO;
    for answer in moves.iter().flat_map(|made| made.data.chunks(ANSWER_BYTES)) {
        let ([nullifier, _, x], tags): ([U256; 3], [U256; TAGS]) = decode(answer)?;
        let [point] = points([x])?;
        echoes.push(Echo { point, tags: tags.map(field) });
        sum += nullifier;
    }
    Ok((echoes, to_field(keccak256(sum.abi_encode()))))
}
