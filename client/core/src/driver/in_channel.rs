//! One step of a seat in a channel.

use std::time::Duration;

use alloy::primitives::Bytes;

use super::channel_call::{ChannelCall, ChannelFacts, OpenDispute, channel_call};
use super::moving::{Chooser, Decision};
use super::outcome::{Action, ChannelState, StepResult};
use super::state::AnyDriver;
use super::wait::noted_wait;
use crate::arena::{Epoch, IArena, Seats};
use crate::chain::{ChainError, Receipt};
use crate::channel::{Kind, Stage};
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
        let published = received.and_then(|()| self.sign_and_publish(seat));
        _ = self.update_player();
        let facts = self.channel_facts(seat).await?;
        if facts.is_held_up && facts.pause.is_none() && published.is_ok() {
            let now = self.now();
            self.off_chain().resend_if_due(now);
        }
        // A seat that may not know its latest state must not open a dispute with an earlier one.
        if let Some(call) =
            channel_call(&facts).filter(|&call| is_read || call != ChannelCall::Dispute)
        {
            return Ok(self.send_channel_call(call).await?);
        }
        published?;

        let result = self.move_in_channel(seat, choose)?;
        // A wait that is over within a step is not worth a write.
        if let Some(off_chain) =
            self.off_chain.as_mut().filter(|_| !matches!(result, StepResult::Sent(_)))
        {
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
        let data = match self.decide(seat, &round, choose)? {
            Decision::Move(data) => data,
            Decision::Pending(result) => return Ok(result),
        };
        self.off_chain().sign(seat, Kind::Move, data);
        self.sign_and_publish(seat)?;
        let stage = self.off_chain().transcript().stage(false);
        self.waited_at(stage);
        Ok(StepResult::Sent(self.account_for(Action::Relay, Receipt::NONE)))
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
            let Epoch { latest, resigning, .. } = self.epoch();
            dispute = Some(OpenDispute { is_over, round: latest.number, resigning: *resigning });
        }
        let pause = self.pause();
        let is_resigning = self.resigning;
        let seats = self.terms().seats.into();
        let patience = Duration::from_secs(self.terms().patience.into());

        let off_chain = self.off_chain();
        let transcript = off_chain.transcript();
        let latest = transcript.provable.0.clone();
        let conceded_by = transcript.concession().map(|(resignation, _)| resignation.seat);
        let is_faulty = transcript.fault.is_some();
        let is_held_up =
            transcript.awaited() != Seats::only(seat) || is_resigning || off_chain.insists();
        let stage = transcript.stage(is_resigning);
        let owes = transcript.current.waiting_for().has(seat);
        if owes && !off_chain.wait.is_at(stage.hash()) && self.sent.is_empty() {
            self.catch_up_with_others(stage).await;
        }
        let waited = self.waited_at(stage);
        // Nobody is late before the channel has its confirmations.
        if pause == Some(ChannelState::Opening) {
            self.off_chain().wait.reset();
        }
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
        })
    }

    /// Starts the count for an owed move where the others may have started theirs, if the round began while
    /// no run was listening. That was at the channel's opening, or as soon as this seat had signed.
    async fn catch_up_with_others(&mut self, stage: Stage) {
        let opening = &self.epoch().opening;
        let block = opening.block;
        let is_opening = opening.round.number == stage.round;
        let journal = self.resources.journal.clone();
        let key = self.tracker.entry.key;
        let mut since = noted_wait(&journal, key, stage.hash());
        if since.is_none() && is_opening {
            let opened = self.resources.chain.block(block).await.ok().flatten();
            let time = self.read_chain_time().await.ok();
            let age = opened.zip(time).map(|(block, time)| time.saturating_sub(block.timestamp));
            since = age.map(|age| self.now().saturating_sub(Duration::from_secs(age)));
        } else if since.is_none() {
            let before = Stage { round: stage.round - 1, is_signing: true, ..stage };
            let started_at = self.off_chain().started_at.as_secs();
            since = noted_wait(&journal, key, before.hash()).filter(|at| at.as_secs() < started_at);
        }
        let now = self.now();
        self.off_chain().wait.reach(stage.hash(), now, || since);
    }

    /// Notes that the channel, or a return to it, is at `stage`, and tells how long that has held this seat up.
    pub(super) fn waited_at(&mut self, stage: Stage) -> Duration {
        let now = self.now();
        let stage = stage.hash();
        let journal = self.resources.journal.clone();
        let key = self.tracker.entry.key;
        let wait = &mut self.off_chain().wait;
        wait.reach(stage, now, || noted_wait(&journal, key, stage));
        wait.overdue(now)
    }

    async fn send_channel_call(&mut self, call: ChannelCall) -> Result<StepResult, ChainError> {
        let table = self.tracker.follower.record().table();
        let round = self.epoch().opening.round.pack();
        let transcript = self.off_chain().transcript();
        let latest = transcript.provable.0.pack();
        let signatures = transcript.provable.1.clone();
        match call {
            ChannelCall::Close => {
                let latest = self.epoch().latest.pack();
                self.call(Action::Close, &IArena::closeCall { table, round, latest }).await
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
