//! Moves that the Arena has not checked: checking another seat's at home, and justifying the seat's own.

use super::state::AnyDriver;
use crate::arena::{Evidence, Played, Recorded};
use crate::chain::ChainError;

impl AnyDriver {
    /// Whether the last move is another seat's, has gone unchecked, and is refused by the Rules here. It fails
    /// if the Rules could not be run, which is no ground for a challenge.
    pub(super) fn is_last_move_false(&mut self) -> Result<bool, ChainError> {
        let Some((played, made)) = self.tracker.follower.record().unchecked_move() else {
            return Ok(false);
        };
        if Some(made.seat) == self.seat() {
            return Ok(false);
        }
        let place = played.doubt();
        if let Some((_, is_false)) = self.verdict.filter(|&(judged, _)| Some(judged) == place) {
            return Ok(is_false);
        }
        let is_false = match self.resources.referee.check(&played.round, made.seat, &made.data) {
            Ok(()) => false,
            Err(ChainError::Reverted(_)) => true,
            Err(failure) => return Err(failure),
        };
        self.verdict = place.map(|place| (place, is_false));
        Ok(is_false)
    }

    /// What shows the Arena that the seat's own unchecked move is valid, if there is such a move.
    pub(super) fn evidence(&self) -> Option<Evidence> {
        let (Played { round, .. }, Recorded { seat, data }) =
            self.tracker.follower.record().unchecked_move()?;
        (Some(*seat) == self.seat()).then(|| Evidence {
            state: round.state.clone(),
            r#move: data.clone(),
            keys: self.resources.referee.needed_keys(round, *seat, data),
        })
    }
}
