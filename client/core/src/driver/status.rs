//! How a seat stands, as of its last step or refresh.

use std::time::Duration;

use alloy::primitives::U256;

use super::off_chain::OffChain;
use super::outcome::{ChannelState, StallReason};
use super::state::AnyDriver;
use crate::arena::Epoch;
use crate::backup::Keeper;
use crate::channel::Transcript;
use crate::relay::Complaint;

/// Why a seat cannot resign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResignError {
    /// The match has not started, is over, or has no seat for this account.
    #[error("the match is not being played")]
    NotPlaying,
    /// The round's clock has run out, so the Arena takes only a slash.
    #[error("it is too late to resign")]
    TooLate,
    /// The Arena takes nothing but the answer to a challenge, which ends the match.
    #[error("a move is being challenged, which ends the match either way")]
    Challenged,
}

impl AnyDriver {
    /// When the Arena's clock runs out or, in a channel, the patience. It is by the chain's time.
    pub fn deadline(&self) -> Option<u64> {
        let is_waiting = matches!(
            self.channel_state(),
            Some(ChannelState::Channel { .. } | ChannelState::Stale)
        );
        let left = self.time_left().filter(|_| is_waiting);
        let patience_ends =
            |left: Duration| self.latest_time() + left.as_millis().div_ceil(1000) as u64;
        self.arena_deadline().or(left.map(patience_ends))
    }

    /// The wei that the Arena holds for the account, because it does not accept them.
    pub fn unpaid(&self) -> U256 {
        self.unpaid
    }

    /// The relays that refuse the match or cannot be reached, each with its reason.
    pub fn complaints(&self) -> Vec<Complaint> {
        let of_match = self.off_chain.iter().flat_map(|it| it.channel.relays.complaints());
        let mut complaints: Vec<Complaint> = of_match.collect();
        for complaint in self.keeper.iter().flat_map(Keeper::complaints) {
            if complaints.iter().all(|known| known.relay != complaint.relay) {
                complaints.push(complaint);
            }
        }
        complaints
    }

    /// The transcript of the channel, while the match is in one.
    fn open_transcript(&self) -> Option<&Transcript> {
        self.off_chain.as_ref()?.channel.transcript().filter(|_| self.record().is_in_channel())
    }

    /// Whether resigning now can cost the bond. In a channel, others may yet show the state that the seat
    /// has signed last.
    pub fn risks_bond(&self) -> bool {
        let (current, next) = match self.open_transcript() {
            Some(transcript) => (Some(&transcript.current), transcript.next.as_ref()),
            None => (self.record().current.as_ref(), None),
        };
        let mut rounds = current.map(|current| &current.round).into_iter().chain(next);
        self.seat().is_some_and(|seat| rounds.any(|round| round.flagged.has(seat)))
    }

    /// The wei that resigning now can lose. It fails if the seat cannot resign.
    pub fn cost_of_resigning(&self) -> Result<U256, ResignError> {
        let record = self.record();
        let current = record.current.as_ref().filter(|_| self.seat().is_some());
        let current = current.ok_or(ResignError::NotPlaying)?;
        if !record.is_in_channel() && !current.late_at(self.time()).is_empty() {
            return Err(ResignError::TooLate);
        }
        if current.round.is_challenged {
            return Err(ResignError::Challenged);
        }
        Ok(if self.risks_bond() { record.terms.deposit() } else { record.terms.stake.to() })
    }

    /// Whether the match goes on, and this seat has no more part in it: it is dropped, its clock has run
    /// out, or a dispute holds its resignation.
    pub(crate) fn is_out(&self) -> bool {
        let record = self.record();
        let (Some(seat), Some(current)) = (self.seat(), &record.current) else { return false };
        if !current.round.live.has(seat) {
            return true;
        }
        if let Some(transcript) = self.open_transcript() {
            // The latest state decides on the bond, so it has to be in the dispute too.
            let holds = |epoch: &Epoch| {
                epoch.resigning.has(seat) && epoch.latest.number >= transcript.provable.0.number
            };
            return record.epochs.last().is_some_and(holds);
        }
        current.late_at(self.time()).has(seat)
    }

    /// Where the match is being played, while it runs.
    pub fn channel_state(&self) -> Option<ChannelState> {
        let record = self.record();
        record.current.as_ref()?;
        let Some(OffChain { channel, .. }) = &self.off_chain else {
            return Some(ChannelState::OnChain);
        };
        let transcript = channel.transcript()?;
        Some(if !record.is_in_channel() {
            ChannelState::AfterDispute
        } else if transcript.is_final() || transcript.concession().is_some() {
            ChannelState::Settling
        } else {
            self.pause()
                .unwrap_or_else(|| ChannelState::Channel { relays: channel.relays.reachable() })
        })
    }

    /// What the channel was stuck on, as far as this seat knows.
    pub fn stall_reason(&self) -> Option<StallReason> {
        let off_chain = self.off_chain.as_ref()?;
        let transcript = off_chain.channel.transcript()?;
        let resigning = self.record().epochs.last()?.resigning;
        let awaits_move = transcript.anticipated(self.seat()).is_some();
        let is_signing = transcript.next.is_some() && !awaits_move;
        Some(if !resigning.is_empty() {
            StallReason::Resigned(resigning)
        } else if !self.may_sign() {
            StallReason::Rebuilt
        } else if let Some(fault) = transcript.fault {
            StallReason::Fault(fault)
        } else if is_signing && off_chain.insists() {
            StallReason::Unmasking(transcript.current.round.owing)
        } else if off_chain.channel.relays.reachable() == 0 {
            StallReason::NoRelay
        } else if is_signing {
            StallReason::Signature(transcript.awaited())
        } else {
            StallReason::Move(transcript.awaited())
        })
    }
}
