//! Follows the matches that a journal knows.

use std::sync::Arc;

use crate::chain::{Chain, ChainError};
use crate::follower::Follower;
use crate::journal::{Entry, Journal, JournalError};

/// Follows a journaled match, and keeps its events so that the next run reads only newer ones.
pub struct Tracker {
    /// The match, and who plays it.
    pub entry: Entry,
    /// What is known of it.
    pub follower: Follower,
    journal: Arc<Journal>,
    /// The follower's revision when its events were last kept.
    kept_revision: u64,
    /// The follower's height when its events were last kept.
    kept_height: u64,
}

impl Tracker {
    /// Starts from what the journal has kept.
    pub fn new(journal: Arc<Journal>, entry: Entry) -> Result<Self, JournalError> {
        let mut follower = Follower::of(&entry.invitation);
        if let Some(events) = journal.checkpoint(entry.key)? {
            follower.restore(&events);
        }
        Ok(Self {
            kept_revision: follower.revision(),
            kept_height: follower.height(),
            entry,
            follower,
            journal,
        })
    }

    /// Reads new events unless the match is closed, and tells whether its Arena is still there. It is gone
    /// after a restart of a local chain.
    ///
    /// After an error, call this again on the same tracker, which remembers how far it got and what is in doubt.
    pub async fn catch_up(&mut self, chain: &dyn Chain) -> Result<bool, ChainError> {
        if chain.network().local && chain.code(self.entry.invitation.arena).await?.is_empty() {
            return Ok(false);
        }
        if !self.entry.closed {
            self.sync(chain).await?;
        }
        Ok(true)
    }

    /// Whether the player has a deposit in the match.
    pub fn is_under_way(&self) -> bool {
        let record = self.follower.record();
        record.ending.is_none() && record.seat_of(self.entry.player).is_some()
    }

    /// Reads new events.
    pub async fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        self.follower.sync(chain).await?;
        let revision = self.follower.revision();
        let height = self.follower.height();
        let closed = self.follower.is_closed_to(self.entry.player);
        let is_stale = height.abs_diff(self.kept_height) >= self.follower.reorg_depth();
        if is_stale || revision != self.kept_revision || closed != self.entry.closed {
            // The chain has all this too, so a full disk must not stop a slash.
            _ = self.journal.save_checkpoint(self.entry.key, closed, &self.follower.checkpoint());
            self.kept_revision = revision;
            self.kept_height = height;
            self.entry.closed = closed;
        }
        Ok(())
    }
}
