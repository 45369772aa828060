use std::sync::Arc;

use anyhow::Result;
use rusqlite::{OptionalExtension, params};

use super::{Entry, Journal};
use crate::arena::{Follower, REORG_DEPTH};
use crate::chain::{Chain, ChainError};

/// Follows a journaled match, and keeps its events so that the next run reads only newer ones.
pub struct Tracker {
    /// The match, and who plays it.
    pub entry: Entry,
    /// What is known of it.
    pub follower: Follower,
    journal: Arc<Journal>,
    /// The follower's revision and the era of its newest block, as last kept.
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
        Ok(Self { kept: version(&follower), entry, follower, journal })
    }

    /// Reads new events.
    pub fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        self.follower.sync(chain)?;
        let (version, closed) =
            (version(&self.follower), self.follower.is_closed_to(self.entry.player));
        if (version, closed) != (self.kept, self.entry.closed) {
            // The chain has all this too, so a full disk must not stop a slash.
            _ = self.journal.connection().execute(
                "INSERT OR REPLACE INTO progress VALUES (?, ?, ?)",
                params![self.entry.key.0, closed, self.follower.checkpoint()],
            );
            (self.kept, self.entry.closed) = (version, closed);
        }
        Ok(())
    }
}

fn version(follower: &Follower) -> (u64, u64) {
    (follower.revision(), follower.height() / REORG_DEPTH)
}
