//! One step of a seat in a channel.

use std::time::Duration;

use alloy::primitives::Bytes;

use super::channel_call::{BRIEF_WAIT, ChannelCall, ChannelFacts, OpenDispute, channel_call};
use super::moving::{Chooser, Decision};
use super::outcome::{Action, ChannelState, StepResult};
use super::state::AnyDriver;
use crate::arena::{Epoch, IArena, Seats};
use crate::chain::{ChainError, Receipt};
use crate::channel::Kind;
use crate::error::Error;
use crate::journal::JournalError;

impl AnyDriver {
    /// `received` says whether the journal's messages could be read.
    pub(super) async fn play_in_channel(
        &mut self,
        seat: u8,
        received: Result<(), JournalError>,
        choose: Chooser<'_>,
    ) -> Result<StepResult, Error> {
        // Neither a journal that fails nor a lost secret may keep the seat from the Arena.
        let is_read = received.is_ok();
        self.catch_up_with_others(seat).await;
        let published = received.and_then(|()| self.sign_and_publish(seat));
        _ = self.update_player();
        let facts = self.channel_facts(seat).await?;
        if facts.is_held_up && facts.pause.is_none() && published.is_ok() {
            let now = self.now();
            self.off_chain().resend_if_due(now);
        }
        // A seat that may not know its latest state must neither open a dispute with an earlier one nor confirm it.
        match channel_call(&facts) {
            Some(ChannelCall::Dispute) if !is_read => {}
            Some(ChannelCall::Dispute | ChannelCall::Answer) if self.awaits_later_rounds() => {}
            Some(ChannelCall::Confirm) if published.is_err() => {}
            Some(ChannelCall::Confirm) if !facts.has_stopped => {
                // Another process may have moved on just before, so the journal is read again first.
                self.off_chain().stop_signing(seat);
                self.sign_and_publish(seat)?;
                self.receive()?;
                let facts = self.channel_facts(seat).await?;
                if facts.has_stopped && channel_call(&facts) == Some(ChannelCall::Confirm) {
                    return Ok(self.send_channel_call(ChannelCall::Confirm).await?);
                }
            }
            Some(call) => return Ok(self.send_channel_call(call).await?),
            None => {}
        }
        published?;

        let result = self.move_in_channel(seat, choose)?;
        if let Some(off_chain) = &mut self.off_chain {
            off_chain.wait.note(&self.resources.journal, self.tracker.entry.key);
        }
        Ok(result)
    }

    /// Makes the seat's move or side message, if one is owed and may go out.
    fn move_in_channel(&mut self, seat: u8, choose: Chooser<'_>) -> Result<StepResult, Error> {
        let transcript = self.off_chain().transcript();
        let round = transcript.current.round.clone();
        let owes = transcript.current.waiting_for().has(seat);
        let is_over = transcript.is_final() || transcript.concession().is_some();
        if is_over || self.resigning || self.pause().is_some() {
            return Ok(StepResult::Waiting);
        }
        if let Some(result) = self.gather(seat, &round)? {
            return Ok(result);
        }
        if !owes {
            return Ok(StepResult::Waiting);
        }
        let made = match self.decide(seat, &round, choose)? {
            Decision::Move(made) => made,
            Decision::Pending(result) => return Ok(result),
        };
        self.off_chain().sign(seat, Kind::Move, made.to_content());
        self.sign_and_publish(seat)?;
        Ok(StepResult::Sent(self.account_for(Action::Relay, Receipt::NONE)))
    }

    fn awaits_later_rounds(&self) -> bool {
        let left = self.arena_deadline().and(self.time_left());
        self.succession.awaits_later_rounds(self.resources.clock.uptime(), left)
    }

    /// The stay in a channel that the Arena has open.
    fn epoch(&self) -> &Epoch {
        self.tracker.follower.record().epochs.last().expect("a match in a channel has an epoch")
    }

    /// Collects all that decides whether the seat must go to the Arena.
    async fn channel_facts(&mut self, seat: u8) -> Result<ChannelFacts, ChainError> {
        let mut dispute = None;
        if let Some(window) = self.tracker.follower.record().window {
            let is_over = self.read_chain_time().await? > window;
            let &Epoch { ref latest, resigning, confirmed, .. } = self.epoch();
            dispute = Some(OpenDispute { is_over, round: latest.number, resigning, confirmed });
        }
        let pause = self.pause();
        let is_resigning = self.resigning;
        let seats = self.terms().sitters.len();
        let patience = Duration::from_secs(self.terms().patience.into());
        let now = self.now();
        let may_sign = self.may_sign();

        let off_chain = self.off_chain();
        let transcript = off_chain.transcript();
        let latest = transcript.provable.0.clone();
        let has_stopped = transcript.has_stopped || !may_sign;
        // A journal may be an old copy, so a new run first hears what the relays have.
        let has_listened = now >= off_chain.started_at + BRIEF_WAIT.min(patience);
        let may_confirm = may_sign && (has_listened || transcript.has_stopped);
        let reached = may_confirm.then_some(transcript.current.round.number);
        let awaited = transcript.awaited();
        // A reserve is for a slow opponent. Waiting it out helps no seat that lacks a relay or objects to a move.
        let gives_reserve = off_chain.channel.relays.reachable() > 0 && !off_chain.insists();
        let conceded_by = transcript.concession().map(|(resignation, _)| resignation.seat);
        let is_faulty = transcript.fault.is_some();
        let is_held_up = awaited != Seats::only(seat) || is_resigning || off_chain.insists();
        let stage = transcript.stage(is_resigning);
        let waited = self.waited_at(stage);
        // Nobody is late before the channel has its confirmations.
        if pause == Some(ChannelState::Opening) {
            self.off_chain().wait.reset();
        }
        let is_counting = matches!(pause, None | Some(ChannelState::Stale));
        self.count_reserves(seat, stage, if is_counting { awaited } else { Seats::default() });
        let others = awaited.without(Seats::only(seat));
        let allowance = if gives_reserve && !others.is_empty() {
            self.off_chain().allowance(others)
        } else {
            patience
        };
        Ok(ChannelFacts {
            seat,
            seats,
            latest,
            conceded_by,
            is_faulty,
            is_held_up,
            is_resigning,
            pause,
            dispute,
            waited,
            patience,
            allowance,
            has_stopped,
            reached,
        })
    }

    async fn send_channel_call(&mut self, call: ChannelCall) -> Result<StepResult, ChainError> {
        // After a reorg, even an answer can be what opens the dispute.
        let may_open =
            matches!(call, ChannelCall::Dispute | ChannelCall::Resign | ChannelCall::Answer);
        if may_open && !self.is_displaced() {
            let epoch = self.epoch().id;
            self.succession.note_dispute(epoch, &self.resources.journal, self.tracker.entry.key);
        }
        // The state that is shown may hold a signature that the seat has not published.
        self.tend_backup(true);
        let sent = self.send_to_arena(call).await?;
        if matches!(call, ChannelCall::Dispute | ChannelCall::Answer) {
            self.succession.note_showing(self.resources.clock.uptime());
        }
        Ok(sent)
    }

    async fn send_to_arena(&mut self, call: ChannelCall) -> Result<StepResult, ChainError> {
        let table = self.terms().table();
        let round = self.epoch().opening.round.pack();
        let transcript = self.off_chain().transcript();
        let latest = transcript.provable.0.pack();
        let signatures = transcript.provable.1.clone();
        match call {
            ChannelCall::Close => {
                let latest = self.epoch().latest.pack();
                self.call(Action::Close, &IArena::closeCall { table, round, latest }).await
            }
            ChannelCall::Confirm => {
                let latest = self.epoch().latest.pack();
                self.call(Action::Confirm, &IArena::confirmCall { table, round, latest }).await
            }
            ChannelCall::Concede => {
                let (resignation, signatures) =
                    transcript.concession().expect("both seats have signed");
                self.call(
                    Action::Settle,
                    &IArena::concedeCall { table, round, resignation, signatures },
                )
                .await
            }
            ChannelCall::Settle => {
                self.call(
                    Action::Settle,
                    &IArena::settleCall { table, round, last: latest, signatures },
                )
                .await
            }
            ChannelCall::Answer => {
                self.call(Action::Answer, &IArena::disputeCall { table, round, latest, signatures })
                    .await
            }
            ChannelCall::Resign => {
                self.call(Action::Resign, &IArena::resignCall { table, round }).await
            }
            ChannelCall::Dispute => {
                // The state that opened the channel has no signatures, and the Arena knows it already.
                let latest = if signatures.is_empty() { Bytes::new() } else { latest };
                self.call(
                    Action::Dispute,
                    &IArena::disputeCall { table, round, latest, signatures },
                )
                .await
            }
        }
    }
}
