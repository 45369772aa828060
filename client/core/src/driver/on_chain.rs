//! One step of a seat in a round on the chain.

use std::time::Duration;

use alloy::primitives::Bytes;

use super::channel_call::{BRIEF_WAIT, SETTLING_TIME};
use super::moving::{Chooser, Decision};
use super::outcome::{Action, StepResult};
use super::round_call::{RoundCall, RoundFacts, round_call};
use super::state::{AnyDriver, position};
use crate::arena::{IArena, Played};
use crate::channel::{Channel, Message, Stage};
use crate::error::Error;
use crate::staking::MOST_RETURNS;

/// Where an offer to return to the channel stands.
enum Return {
    /// All have signed, and this seat takes their signatures to the Arena.
    Due(Bytes),
    /// Signatures, or another seat's transaction, may come in a moment.
    Expected,
    /// The round is played on the chain.
    Declined,
}

impl AnyDriver {
    pub(super) async fn play_on_chain(
        &mut self,
        seat: u8,
        current: Played,
        choose: Chooser<'_>,
    ) -> Result<StepResult, Error> {
        let call = round_call(RoundFacts {
            seat,
            current: &current,
            now: self.read_chain_time().await?,
            latest: self.latest_time(),
            clock: self.terms().clock,
            is_confirmed: self.is_confirmed(current.block),
            is_resigning: self.resigning,
        });
        let table = self.record().table();
        let round = current.round.pack();
        Ok(match call {
            RoundCall::Wait => StepResult::Waiting,
            RoundCall::Advance => {
                self.call(
                    Action::Advance,
                    &IArena::advanceCall { table, round, moves: current.moves },
                )
                .await?
            }
            RoundCall::Slash => {
                self.call(Action::Slash, &IArena::slashCall { table, round }).await?
            }
            RoundCall::Resign => {
                self.call(Action::Resign, &IArena::resignCall { table, round }).await?
            }
            RoundCall::Move if !self.may_venture(&current) => StepResult::Waiting,
            RoundCall::Move => self.send_move(seat, &current, choose).await?,
            RoundCall::Play => match self.offer_return(seat, &current) {
                Return::Due(signatures) => {
                    self.call(Action::Return, &IArena::reopenCall { table, round, signatures })
                        .await?
                }
                Return::Declined if current.waiting_for().has(seat) => {
                    self.send_move(seat, &current, choose).await?
                }
                Return::Declined | Return::Expected => StepResult::Waiting,
            },
        })
    }

    /// Whether a round may be answered although the nodes may not agree on it.
    ///
    /// A node can invent rounds to probe the seat's secrets, with clocks that have nearly run out. A true round
    /// that is in doubt is answered after half of its clock, so no node needs more answers than this allows.
    fn may_venture(&mut self, current: &Played) -> bool {
        if self.tracker.is_agreed(current.block) {
            return true;
        }
        let now = self.resources.clock.uptime();
        let pause = Duration::from_secs(self.terms().clock.into()) / 3;
        let venture = (position(&current.round), now);
        let last = self.ventures.entry(self.tracker.doubt.node).or_insert(venture);
        if now >= last.1 + pause && last.0 != venture.0 {
            *last = venture;
        }
        last.0 == venture.0
    }

    /// Sends the seat's move, or resigns if that cannot be made or paid for in time.
    async fn send_move(
        &mut self,
        seat: u8,
        current: &Played,
        choose: Chooser<'_>,
    ) -> Result<StepResult, Error> {
        let table = self.record().table();
        let round = current.round.pack();
        let sent = match self.decide(seat, &current.round, choose) {
            Ok(Decision::Move(data)) => {
                let call = IArena::moveCall { table: table.clone(), round: round.clone(), data };
                self.call(Action::Move, &call).await.map_err(Error::from)
            }
            Ok(Decision::Pending(result)) => Ok(result),
            Err(error) => Err(error),
        };
        match sent {
            Err(error) if self.must_give_up(&error) => {
                Ok(self.call(Action::Resign, &IArena::resignCall { table, round }).await?)
            }
            sent => sent,
        }
    }

    /// Signs for a return to the channel, if the Arena would allow one, and tells how that stands.
    fn offer_return(&mut self, seat: u8, current: &Played) -> Return {
        let record = self.tracker.follower.record();
        let Some(off_chain) =
            self.off_chain.as_mut().filter(|_| record.epochs.len() <= MOST_RETURNS)
        else {
            return Return::Declined;
        };
        let Channel { reopening: Some(reopening), relays, .. } = &mut off_chain.channel else {
            return Return::Declined;
        };
        // In a channel, a seat whose journal fails could not sign, and would only be disputed again.
        if !reopening.has_signed(seat) && self.resources.journal.check_writable().is_err() {
            return Return::Declined;
        }
        if let Some(message) = reopening.sign(&off_chain.key, seat) {
            relays.publish(message.topic(), Message::pack(&[message]));
        }
        let signatures = reopening.signatures();
        let stage = Stage { epoch: reopening.epoch, round: 0, is_signing: false, is_ending: false };
        let waited = self.waited_at(stage);

        let clock = Duration::from_secs(self.terms().clock.into());
        let off_chain = self.off_chain();
        let live = Some(current.round.live);
        let may_yet_sign = off_chain.unwilling != live && waited < BRIEF_WAIT.min(clock / 8);
        off_chain.unwilling = live.filter(|_| signatures.is_none() && !may_yet_sign);
        // The first seat that would otherwise pay for a move pays for the return.
        let pays = current.round.owing.first() == Some(seat);
        match signatures {
            Some(signatures) if pays => Return::Due(signatures),
            Some(_) if waited < SETTLING_TIME.min(clock / 4) => Return::Expected,
            None if may_yet_sign => Return::Expected,
            Some(_) | None => Return::Declined,
        }
    }
}
