//! Judges moves without showing them to a node.

use std::sync::Arc;

use alloy::primitives::{Address, Bytes, keccak256};

use crate::arena::{IRules, Played, Recorded, Round, Seats};
use crate::chain::{self, ChainError, Embedded};
use crate::keys::VerifyingKeys;

/// The most bytes of a move that the Arena lets go unchecked.
const LONGEST_UNCHECKED: usize = 4096;

/// A match's real Rules, in this process. A call has the gas of one transaction at most.
#[derive(Clone)]
pub(crate) struct Referee {
    pub copy: Arc<Embedded>,
    pub rules: Address,
    /// Each seat's keys. Somebody without a seat may lack them, and then takes the seats' word for their moves.
    pub keys: Option<Vec<VerifyingKeys>>,
}

impl Referee {
    /// Fails unless the Rules accept this move of `seat`. Only [`ChainError::Reverted`] means that they refuse
    /// it, which running out of gas counts as.
    pub fn check(&self, round: &Round, seat: u8, data: &Bytes) -> Result<(), ChainError> {
        self.keys_of(seat).map_or(Ok(()), |keys| self.check_under(keys, round, seat, data))
    }

    fn keys_of(&self, seat: u8) -> Option<Vec<Bytes>> {
        Some(self.keys.as_ref()?.get(usize::from(seat)).cloned().unwrap_or_default().0)
    }

    fn check_under(
        &self,
        keys: Vec<Bytes>,
        round: &Round,
        seat: u8,
        data: &Bytes,
    ) -> Result<(), ChainError> {
        let state = round.state.clone();
        let check = IRules::checkCall { state, seat, r#move: data.clone(), keys };
        chain::read(&self.copy, self.rules, &check).map(drop)
    }

    /// The seat's keys as the Arena takes them for a valid move. Each that the move does not need is its hash.
    pub fn needed_keys(&self, round: &Round, seat: u8, data: &Bytes) -> Vec<Bytes> {
        let mut keys = self.keys_of(seat).unwrap_or_default();
        for at in 0..keys.len() {
            let mut fewer = keys.clone();
            fewer[at] = keccak256(&keys[at]).into();
            if self.check_under(fewer.clone(), round, seat, data).is_ok() {
                keys = fewer;
            }
        }
        keys
    }

    /// The keys that go to the Arena with a valid move. It needs none if it lets the move go unchecked.
    pub fn keys_to_send(&self, round: &Round, seat: u8, data: &Bytes, seats: usize) -> Vec<Bytes> {
        let other = round.live.without(Seats::only(seat));
        let hands_over = || {
            let moves = vec![Recorded { seat, data: data.clone() }];
            let next = self.advance(&Played { moves, ..Played::new(round.clone(), 0) }, seats);
            next.is_some_and(|next| next.owing == other)
        };
        let may_go_unchecked =
            other.count() == 1 && round.owing.count() == 1 && data.len() <= LONGEST_UNCHECKED;
        if may_go_unchecked && hands_over() {
            Vec::new()
        } else {
            self.needed_keys(round, seat, data)
        }
    }

    /// The round after `played`, whose moves are in the order of the seats. It is None if the Rules
    /// fail, or say what the Arena would refuse.
    pub fn advance(&self, played: &Played, seats: usize) -> Option<Round> {
        let moves = played.moves.iter().map(|made| made.data.clone()).collect();
        let advance = IRules::advanceCall { state: played.round.state.clone(), moves };
        let step = chain::read(&self.copy, self.rules, &advance).ok()?;
        round_after(&played.round, step, seats)
    }
}

/// The round that the Rules' `step` makes of this one, unless the Arena would refuse it.
pub(crate) fn round_after(round: &Round, step: IRules::Step, seats: usize) -> Option<Round> {
    let next = Round {
        number: round.number.checked_add(1)?,
        owing: Seats(step.owing),
        flagged: Seats(step.flagged),
        state: step.state,
        ..*round
    };
    let named = if next.owing.is_empty() { next.winners(seats)? } else { next.owing };
    (!named.is_empty() && next.live.includes(named)).then_some(next)
}
