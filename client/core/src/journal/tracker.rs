use std::sync::Arc;

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::{Entry, Journal};
use crate::arena::Follower;
use crate::chain::{Chain, ChainError};

/// Follows a journaled match, and keeps its events so that the next run reads only newer ones.
pub struct Tracker {
    /// The match, and who plays it.
    pub entry: Entry,
    /// What is known of it.
    pub follower: Follower,
    journal: Arc<Journal>,
    /// The follower's revision and height, as last kept.
    kept: (u64, u64),
}

impl Tracker {
    /// Starts from what the journal has kept.
    pub fn new(journal: Arc<Journal>, entry: Entry) -> Result<Self> {
        let mut follower = Follower::of(&entry.invitation);
        let query = "SELECT events FROM progress WHERE seat = ?";
        let events =
            journal.connection().query_one(query, [entry.key.0], |row| row.get::<_, Vec<u8>>(0));
        events.optional()?.iter().for_each(|events| follower.restore(events));
        Ok(Self { kept: (follower.revision(), follower.height()), entry, follower, journal })
    }

    /// Reads new events.
    pub fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        self.follower.sync(chain)?;
        let (revision, height) = (self.follower.revision(), self.follower.height());
        let closed = self.follower.is_closed_to(self.entry.player);
        let is_stale = height.abs_diff(self.kept.1) >= self.follower.reorg_depth();
        if is_stale || (revision, closed) != (self.kept.0, self.entry.closed) {
            // The chain has all this too, so a full disk must not stop a slash.
            _ = self.journal.connection().execute(
                "INSERT OR REPLACE INTO progress VALUES (?, ?, ?)",
                params![self.entry.key.0, closed, self.follower.checkpoint()],
            );
            (self.kept, self.entry.closed) = ((revision, height), closed);
        }
        Ok(())
    }
}
