//! Keeps a seat's count of a wait in step with those of the other seats.

use std::time::Duration;

use super::state::AnyDriver;
use super::wait::noted_wait;
use crate::arena::Epoch;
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
}
