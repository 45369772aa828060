//! The state and the moves, as the Rules contract has them.

use alloy::primitives::{U256, keccak256};
use alloy::sol_types::SolValue;
use anyhow::{Context, Result};
pub use bindings::{Explorer, Phase, State, StrideMove};
use fogbound_circuits::Fr;
use fogbound_circuits::world::traceless::{PendingStep, Points};
use fogbound_circuits::world::{FACTS, Room};
use fogbound_core::arena::{Played, Seats};

use crate::world::race::{decode, move_of, points, to_field};

#[allow(missing_docs, reason = "TracelessRules.sol documents these")]
mod bindings {
    use crate::world::race::{News, Race};

    alloy::sol! {
        #[derive(Debug, PartialEq, Eq)]
        enum Phase { Stride, Answer, Again }

        struct Explorer {
            uint256 share;
            uint256 commitment;
            uint256[6] query;
            uint256[6][3] answers;
        }

        struct State {
            Race race;
            uint16 period;
            uint16 era;
            Phase phase;
            Explorer[] explorers;
        }

        struct StrideMove {
            News news;
            uint256 commitment;
            uint256[6] query;
        }
    }
}

impl State {
    /// The number that stands for the match and the era.
    pub fn realm(&self) -> Fr {
        to_field(keccak256((self.race.context, self.era).abi_encode()))
    }

    pub(super) fn explorer(&self, seat: u8) -> Result<&Explorer> {
        self.explorers.get(usize::from(seat)).context("the match has no such seat")
    }

    /// The living seats but one.
    pub(super) fn others(&self, seat: u8) -> impl Iterator<Item = u8> + use<> {
        Seats(self.race.live).iter().filter(move |&other| other != seat)
    }

    /// What `seat` last asked.
    pub(super) fn query(&self, seat: u8) -> Result<Points> {
        points(self.explorer(seat)?.query)
    }

    /// What `answerer` told `asker` in the round that has this state.
    pub(super) fn answer(&self, played: &Played, answerer: u8, asker: u8) -> Result<Points> {
        let before = self.others(answerer).take_while(|&other| other != asker).count();
        let words = move_of(played, answerer)?.get(before * FACTS * U256::BYTES..);
        points(decode(words.unwrap_or_default())?)
    }
}

/// Reads the room that `pending` leads to, from the others' answers in `played` and the explorer's `own`.
pub(super) fn read_room(
    played: &Played,
    state: &State,
    seat: u8,
    pending: &PendingStep,
    own: Points,
) -> Result<Room> {
    let answers = state.others(seat).map(|other| state.answer(played, other, seat));
    let answers = answers.chain([Ok(own)]).collect::<Result<Vec<_>>>()?;
    pending.read(&answers).context("the shares of the world key cancel")
}
