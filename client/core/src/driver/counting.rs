//! Keeps a seat's count of a wait in step with those of the other seats.

use std::time::Duration;

use super::off_chain::OffChain;
use super::state::AnyDriver;
use super::wait::noted_wait;
use crate::arena::{Epoch, Seats};
use crate::channel::Stage;

impl AnyDriver {
    /// Starts the count for an owed move where the others may have started theirs, if the round began while
    /// no run was listening. That was at the channel's opening, or as soon as this seat had signed.
    pub(super) async fn catch_up_with_others(&mut self, seat: u8) {
        let has_sent = !self.sent.is_empty();
        let off_chain = self.off_chain();
        let stage = off_chain.transcript().stage(false);
        let owes = off_chain.transcript().current.waiting_for().has(seat);
        if has_sent || !owes || off_chain.wait.is_at(stage.hash()) {
            return;
        }
        let Some(Epoch { opening, .. }) = self.tracker.follower.record().epochs.last() else {
            return;
        };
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

    /// Charges the wait at the channel's present `stage` to the seats that it `awaits`.
    pub(super) fn count_reserves(&mut self, own_seat: u8, stage: Stage, awaits: Seats) {
        let now = self.now();
        let OffChain { channel, wait, tally, .. } = self.off_chain();
        let transcript = channel.transcript().expect("a match in a channel has an epoch");
        let before = tally.used();
        tally.note(stage.hash(), awaits, now, |seat| {
            // The others have counted against this seat even while no run was listening.
            let own_wait = wait.length(now).filter(|_| seat == own_seat);
            let since = now.saturating_sub(own_wait.unwrap_or(wait.overdue(now)));
            ((transcript.epoch, transcript.turn_of(seat)), since)
        });
        if tally.used() != before {
            self.save_tally();
        }
    }

    /// Has the journal keep the count, with what other runs have counted. If that fails, only a later run is
    /// more patient than it should be.
    fn save_tally(&mut self) {
        let journal = self.resources.journal.clone();
        let key = self.tracker.entry.key;
        let tally = &mut self.off_chain().tally;
        tally.recall(&journal.tally(key).unwrap_or_default());
        _ = journal.save_tally(key, tally.used());
    }
}
