//! One step of a seat in a channel.

use std::time::Duration;

use alloy::primitives::Bytes;

use super::channel_call::{ChannelCall, ChannelFacts, OpenDispute, channel_call};
use super::moving::{Chooser, Decision};
use super::off_chain::{OffChain, Stage};
use super::outcome::{Action, ChannelState, StepResult};
use super::state::AnyDriver;
use crate::arena::{Epoch, IArena, Seats};
use crate::chain::{ChainError, Receipt};
use crate::channel::Kind;
use crate::error::Error;

/// How long a new run listens to the relays before it counts the waiting of earlier runs.
const CATCHING_UP: Duration = Duration::from_secs(10);

impl AnyDriver {
    pub(super) async fn play_in_channel(
        &mut self,
        seat: u8,
        choose: Chooser<'_>,
    ) -> Result<StepResult, Error> {
        // Neither a journal that cannot be written nor a lost secret may keep the seat from the Arena.
        let published = self.sign_and_publish(seat);
        _ = self.update_player();
        let facts = self.channel_facts(seat).await?;
        self.keep_time(&facts);
        if let Some(call) = channel_call(&facts) {
            return Ok(self.send_channel_call(call).await?);
        }
        published?;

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
        let now = self.now();
        let pause = self.pause();
        let is_resigning = self.resigning;
        let seats = self.terms().seats.into();
        let patience = Duration::from_secs(self.terms().patience.into());

        let off_chain = self.off_chain();
        let transcript = off_chain.transcript();
        let latest = transcript.current.round.clone();
        let conceded_by = transcript.concession().map(|(resignation, _)| resignation.seat);
        let is_faulty = transcript.fault.is_some();
        let is_held_up =
            transcript.awaited() != Seats::only(seat) || is_resigning || off_chain.insists();
        let stage = Stage {
            epoch: transcript.epoch,
            round: latest.number,
            is_signing: transcript.next.is_some(),
            is_ending: is_resigning || conceded_by.is_some(),
        };
        let waited = off_chain.waited(stage, now);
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

    /// Does what falls due while the channel stands still, short of going to the Arena.
    fn keep_time(&mut self, facts: &ChannelFacts) {
        // Nobody is late before the channel has its confirmations.
        if facts.pause == Some(ChannelState::Opening) {
            self.off_chain().wait.since = self.now();
            return;
        }
        if facts.waited >= CATCHING_UP && !self.off_chain().wait.is_noted {
            self.add_earlier_waiting();
        }
        if facts.is_held_up {
            self.off_chain().resend_if_due(facts.waited);
        }
    }

    /// Adds the time that earlier runs spent in the same wait. Without it, a player who only looks in now
    /// and then would never dispute an opponent who has left. If the journal fails, nothing is added.
    fn add_earlier_waiting(&mut self) {
        let Some(OffChain { wait, .. }) = &mut self.off_chain else { return };
        wait.is_noted = true;
        let own = wait.since.as_secs() as i64;
        if let Ok(earliest) =
            self.resources.journal.waiting_since(self.tracker.entry.key, wait.stage, own)
        {
            wait.since = wait.since.saturating_sub(Duration::from_secs(own.abs_diff(earliest)));
        }
    }

    async fn send_channel_call(&mut self, call: ChannelCall) -> Result<StepResult, ChainError> {
        let table = self.tracker.follower.record().table();
        let round = self.epoch().opening.round.pack();
        let transcript = self.off_chain().transcript();
        let latest = transcript.current.round.pack();
        let signatures = transcript.signatures.clone();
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
