//! One step of a seat in a round on the chain.

use std::time::Duration;

use alloy::primitives::{Bytes, keccak256};

use super::channel_call::{BRIEF_WAIT, SETTLING_TIME};
use super::moving::{Chooser, Decision};
use super::outcome::{Action, StepResult};
use super::round_call::{RoundCall, RoundFacts, round_call};
use super::state::{AnyDriver, position};
use crate::arena::{IArena, Played};
use crate::chain::ChainError;
use crate::channel::{Channel, Message, Stage};
use crate::error::Error;
use crate::seal::SealedMove;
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
            is_last_move_false: self.is_last_move_false()?,
            is_resigning: self.resigning,
        });
        let table = self.terms().table();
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
            RoundCall::Challenge => {
                let header = current.round.header();
                let state = keccak256(&current.round.state);
                let call = IArena::challengeCall { table, header, stateHash: state };
                self.call(Action::Challenge, &call).await?
            }
            RoundCall::Justify => {
                let evidence = self.evidence().expect("a challenged seat's move is unchecked");
                self.call(Action::Justify, &IArena::justifyCall { table, round, evidence }).await?
            }
            RoundCall::Resign => self.resign_on_chain(&current).await?,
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
        let sent = match self.decide(seat, &current.round, choose) {
            Ok(Decision::Move(SealedMove { data, seal })) => {
                let terms = self.terms();
                let referee = &self.resources.referee;
                let keys = referee.keys_to_send(&current.round, seat, &data, terms.sitters.len());
                let (table, round) = (terms.table(), current.round.pack());
                let call = IArena::moveCall { table, round, data, seal, keys };
                self.call(Action::Move, &call).await.map_err(Error::from)
            }
            Ok(Decision::Pending(result)) => Ok(result),
            Err(error) => Err(error),
        };
        match sent {
            Err(error) if self.must_give_up(&error) => Ok(self.resign_on_chain(current).await?),
            sent => sent,
        }
    }

    /// Gives up. The seat's own move is justified first if it is unchecked, since that saves the bond.
    async fn resign_on_chain(&mut self, current: &Played) -> Result<StepResult, ChainError> {
        let table = self.terms().table();
        let round = current.round.pack();
        match self.evidence().filter(|_| !self.risks_bond()) {
            Some(evidence) => {
                let call = IArena::justifyAndResignCall { table, round, evidence };
                self.call(Action::Resign, &call).await
            }
            None => self.call(Action::Resign, &IArena::resignCall { table, round }).await,
        }
    }

    /// Signs for a return to the channel, if the Arena would allow one, and tells how that stands.
    fn offer_return(&mut self, seat: u8, current: &Played) -> Return {
        let record = self.tracker.follower.record();
        // Each return lets a staller have another dispute, which costs gas and time.
        let is_worthwhile = self.may_sign()
            && record.epochs.len() <= MOST_RETURNS
            && record.time_in_disputes <= record.terms.window();
        let Some(off_chain) = self.off_chain.as_mut().filter(|_| is_worthwhile) else {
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
