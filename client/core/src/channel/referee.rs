//! Judges moves without showing them to a node.

use std::sync::Arc;

use alloy::primitives::{Address, Bytes};

use crate::arena::{IRules, Played, Round, Seats};
use crate::chain::{self, ChainError, Embedded};

/// A match's real Rules, in this process. A call has the gas of one transaction at most.
#[derive(Clone)]
pub(crate) struct Referee {
    pub copy: Arc<Embedded>,
    pub rules: Address,
}

impl Referee {
    /// Fails unless the Rules accept this move of `seat`.
    pub fn check(&self, round: &Round, seat: u8, data: &Bytes) -> Result<(), ChainError> {
        let check = IRules::checkCall { state: round.state.clone(), seat, r#move: data.clone() };
        chain::read(&self.copy, self.rules, &check).map(drop)
    }

    /// The round after `played`, whose moves are in the order of the seats. It is None if the Rules
    /// fail, or say what the Arena would refuse.
    pub fn advance(&self, played: &Played, seats: usize) -> Option<Round> {
        let moves = played.moves.iter().map(|made| made.data.clone()).collect();
        let advance = IRules::advanceCall { state: played.round.state.clone(), moves };
        let step = chain::read(&self.copy, self.rules, &advance).ok()?;
        let next = Round {
            number: played.round.number.checked_add(1)?,
            owing: Seats(step.owing),
            flagged: Seats(step.flagged),
            state: step.state,
            ..played.round
        };
        let named = if next.owing.is_empty() { next.winners(seats)? } else { next.owing };
        (!named.is_empty() && named.without(next.live).is_empty()).then_some(next)
    }
}
