//! From a choice to a move that is proved, checked and journaled.

use std::any::Any;

use super::margins::Pressure;
use super::outcome::{StepResult, Work};
use super::state::{AnyDriver, Resources, position};
use crate::arena::Round;
use crate::error::Error;
use crate::game::{AnyChoice, Illegal, Move, Tools};
use crate::seal::{self, SealedMove};

/// The source of a seat's choices. It is shown the view when a choice is owed, and gives one if it has any.
pub(crate) type Chooser<'a> = &'a mut dyn FnMut(&dyn Any, Occasion) -> Option<AnyChoice>;

/// When a choice is asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occasion {
    pub round: u32,
    pub pressure: Pressure,
}

/// What came of asking for a move.
pub(super) enum Decision {
    /// The move is in the journal, and is final.
    Move(SealedMove),
    /// There is no legal choice yet, and the step ends with this result.
    Pending(StepResult),
}

impl AnyDriver {
    /// The journal's move for this round. If it has none, one is chosen, proved, checked and journaled.
    ///
    /// When the Arena's clock is about to run out, a move goes out even if the journal fails. Its secret is
    /// then only in memory and in its seal, while making no move surely loses the stake.
    pub(super) fn decide(
        &mut self,
        seat: u8,
        round: &Round,
        choose: Chooser<'_>,
    ) -> Result<Decision, Error> {
        let key = self.tracker.entry.key;
        let position = position(round);
        let occasion = Occasion { round: round.number, pressure: self.pressure() };
        if self.leaves_move() {
            return Err(Error::TakenOver);
        }
        let cannot_wait = occasion.pressure > Pressure::Calm && !self.record().is_in_channel();
        match self.resources.journal.recall(key, position) {
            Ok(Some(settled)) => return Ok(self.seal(seat, round, settled)),
            Err(error) if !cannot_wait => return Err(error.into()),
            Ok(None) | Err(_) => {}
        }

        let unwritten = self.unwritten.take().filter(|(made_for, _)| *made_for == position);
        let made = match self.move_in_transcript(seat, round).or(unwritten.map(|(_, made)| made)) {
            Some(made) => made,
            None => {
                let (player, resources) = self.informed_player()?;
                let choice = player.forced_choice().or_else(|| choose(player.view(), occasion));
                let Some(choice) = choice else { return Ok(Decision::Pending(StepResult::Asking)) };
                let (made, work) =
                    with_tools(resources, |tools| player.make_move(round, choice, tools));
                let made = match made.map_err(anyhow::Error::downcast::<Illegal>) {
                    Ok(made) => made,
                    Err(Ok(reason)) => return Ok(Decision::Pending(StepResult::Refused(reason))),
                    Err(Err(failure)) => return Err(Error::Game(failure)),
                };
                self.unsent_work = work;
                // A journaled move is final, so an invalid one must never get there.
                let checked = self.resources.referee.check(round, seat, &made.data);
                checked.map_err(Error::InvalidOwnMove)?;
                made
            }
        };
        match self.resources.journal.settle(key, position, &made) {
            Ok(settled) => Ok(self.seal(seat, round, settled)),
            Err(_) if cannot_wait => {
                self.resources.journal.hold(key, position, &made);
                Ok(self.seal(seat, round, made))
            }
            Err(error) => {
                self.unwritten = Some((position, made));
                Err(error.into())
            }
        }
    }

    fn seal(&self, seat: u8, round: &Round, made: Move) -> Decision {
        let Resources { wallet, game, .. } = &self.resources;
        Decision::Move(seal::seal(wallet, self.place(round, seat), made, game.secret_bytes))
    }
}

/// Runs `work` with the seat's keys and randomness. It also gives the number of proofs and the time taken.
pub(super) fn with_tools<T>(
    resources: &mut Resources,
    work: impl FnOnce(&mut Tools<'_>) -> T,
) -> (T, Work) {
    Work::measure(&*resources.clock, &mut Tools::new(&resources.keys, &mut *resources.rng), work)
}
