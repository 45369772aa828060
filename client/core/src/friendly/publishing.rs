//! What a friendly seat sends to the relays: its own messages, and those that others may have been denied.

use std::time::Duration;

use super::clocks::ECHO_DELAY;
use super::duties::Duties;
use super::messages::is_standing;
use super::seat::FriendlySeat;
use crate::channel::{Kind, Message, ROUNDS_PER_TOPIC};
use crate::driver::StepResult;
use crate::error::Error;

/// How long a seat that is done waits for a relay to take its last messages.
const PARTING_TIME: Duration = Duration::from_secs(20);
/// How long the other relays have for that, once one has.
const PARTING_GRACE: Duration = Duration::from_secs(2);

impl FriendlySeat {
    /// Publishes those of the seat's messages that others may lack, and again when the wait drags on.
    pub(super) fn publish(&mut self) {
        let latest = self.latest_messages();
        self.post.publish(&self.published.renew(latest), self.transcript.context);
        if self.clocks.wait.take_resend(self.gear.clock.now()) {
            self.resend();
            self.post.ask_again();
        }
        self.echo();
    }

    /// Publishes again, since a relay may have lost or refused a packet. One that holds it is sent nothing.
    fn resend(&mut self) {
        for batch in self.published.0.iter().chain(&self.echoed.0) {
            self.post.publish(batch, self.transcript.context);
        }
    }

    /// What the seat has signed since another seat last moved, its keys, and its resignation.
    fn latest_messages(&self) -> Vec<Message> {
        let transcript = &self.transcript;
        let number = transcript.number();
        let is_own = |message: &&Message| message.seat == self.number;
        let is_keys = |message: &&Message| message.kind() == Some(Kind::Keys);
        let mut moves = transcript.record.played.iter().rev().take(ROUNDS_PER_TOPIC as usize);
        let answered =
            moves.find(|played| played.moves.iter().any(|made| made.seat != self.number));
        let first = answered.map_or(number.saturating_sub(ROUNDS_PER_TOPIC), |it| it.round.number);

        let accepted = transcript.accepted.iter().filter(is_own);
        let own_keys =
            accepted.clone().filter(is_keys).filter(|it| it.round == u32::from(self.number));
        let recent = accepted.filter(|it| it.round >= first && !is_standing(it));
        let pending = (number..=number + 1).flat_map(|round| transcript.inbox.about(round));
        let resignation = transcript.resignations.get(&self.number);
        own_keys.chain(recent).chain(pending.filter(is_own)).chain(resignation).cloned().collect()
    }

    /// With three or more seats, passes on the others' messages when the seats disagree, a wait drags on or
    /// the match ends. A cheater could otherwise show its move or its signature to only some of them.
    fn echo(&mut self) {
        let transcript = &self.transcript;
        let is_slow = self.clocks.wait.length(self.gear.clock.now()) >= Some(ECHO_DELAY);
        let duties = Duties::of(transcript, self.number);
        let is_due = duties.is_none_or(|duties| is_slow || duties.is_contested());
        if !is_due || transcript.record.terms.seats() == 2 {
            return;
        }
        let number = transcript.number();
        let last_round =
            transcript.accepted.iter().filter(|it| it.round + 1 >= number && !is_standing(it));
        let held = last_round
            .chain(transcript.inbox.about(number))
            .chain(transcript.resignations.values());
        let others = held.filter(|it| it.seat != self.number).cloned().collect();
        self.post.publish(&self.echoed.renew(others), transcript.context);
    }

    /// Waits for the relays to take the seat's last messages, and closes the match in the journal. If none
    /// does, it stays open there, so that a later run can send them.
    pub(super) fn finish(&mut self) -> Result<StepResult, Error> {
        if self.entry.closed {
            return Ok(StepResult::Finished);
        }
        if self.over_at.is_none() {
            self.resend();
        }
        let now = self.gear.clock.uptime();
        let waited = now.saturating_sub(*self.over_at.get_or_insert(now));
        if self.post.is_current() && (waited >= PARTING_GRACE || self.post.is_all_settled()) {
            self.gear.journal.save_checkpoint(self.entry.key, true, &[])?;
            self.entry.closed = true;
        }
        let is_done = self.entry.closed || waited >= PARTING_TIME;
        Ok(if is_done { StepResult::Finished } else { StepResult::Waiting })
    }
}
