//! From a choice to a move that is proved, checked and journaled.

use std::any::Any;
use std::time::Duration;

use alloy::primitives::Bytes;

use super::outcome::StepResult;
use super::state::{AnyDriver, Resources, position};
use crate::arena::Round;
use crate::error::Error;
use crate::game::{AnyChoice, Illegal, Tools};

/// The source of a seat's choices. It is shown the view when a choice is owed, and gives one if it has any.
pub(crate) type Chooser<'a> = &'a mut dyn FnMut(&dyn Any) -> Option<AnyChoice>;

/// What came of asking for a move.
pub(super) enum Decision {
    /// The move is in the journal, and is final.
    Move(Bytes),
    /// There is no legal choice yet, and the step ends with this result.
    Pending(StepResult),
}

impl AnyDriver {
    /// The journal's move for this round. If it has none, one is chosen, proved, checked and journaled.
    pub(super) fn decide(
        &mut self,
        seat: u8,
        round: &Round,
        choose: Chooser<'_>,
    ) -> Result<Decision, Error> {
        let key = self.tracker.entry.key;
        if let Some(settled) = self.resources.journal.recall(key, position(round))? {
            return Ok(Decision::Move(settled.data));
        }

        let (player, resources) = self.informed_player()?;
        let Some(choice) = player.forced_choice().or_else(|| choose(player.view())) else {
            return Ok(Decision::Pending(StepResult::Asking));
        };
        let (made, work) = with_tools(resources, |tools| player.make_move(round, choice, tools));
        let made = match made.map_err(anyhow::Error::downcast::<Illegal>) {
            Ok(made) => made,
            Err(Ok(reason)) => return Ok(Decision::Pending(StepResult::Refused(reason))),
            Err(Err(failure)) => return Err(Error::Game(failure)),
        };
        self.unsent_work = work;

        // A journaled move is final, so an invalid one must never get there.
        self.resources.referee.check(round, seat, &made.data).map_err(Error::InvalidOwnMove)?;
        Ok(Decision::Move(self.resources.journal.settle(key, position(round), &made)?.data))
    }
}

/// Runs `work` with the seat's keys and randomness. It also gives the number of proofs and the time taken.
pub(super) fn with_tools<T>(
    resources: &mut Resources,
    work: impl FnOnce(&mut Tools<'_>) -> T,
) -> (T, (usize, Duration)) {
    let started = resources.clock.uptime();
    let mut tools = Tools::new(&resources.keys, &mut *resources.rng);
    let result = work(&mut tools);
    (result, (tools.proofs(), resources.clock.uptime().saturating_sub(started)))
}
