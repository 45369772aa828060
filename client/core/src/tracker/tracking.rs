//! Follows one match, and keeps its events in the journal.

use std::sync::Arc;

use super::views::{Doubt, Views};
use crate::chain::{Chain, ChainError};
use crate::follower::Follower;
use crate::journal::{Entry, Journal, JournalError};

/// Follows a journaled match, and keeps its events so that the next run reads only newer ones.
///
/// If the chain has several [nodes](crate::chain::Nodes), it follows the match on each and compares them.
pub struct Tracker {
    /// The match, and who plays it.
    pub entry: Entry,
    /// What is known of it.
    pub follower: Follower,
    /// What the nodes did not agree on at the last sync.
    pub(crate) doubt: Doubt,
    views: Option<Views>,
    journal: Arc<Journal>,
    kept: Kept,
}

/// How a match stood when its events were kept.
struct Kept {
    revision: u64,
    height: u64,
    closed: bool,
}

impl Kept {
    fn of(follower: &Follower, entry: &Entry) -> Self {
        Self { revision: follower.revision(), height: follower.height(), closed: entry.closed }
    }
}

impl Tracker {
    /// Starts from what the journal has kept.
    pub fn new(journal: Arc<Journal>, mut entry: Entry) -> Result<Self, JournalError> {
        let mut follower = Follower::of(&entry.invitation);
        if let Some(events) = journal.checkpoint(entry.key)? {
            follower.restore(&events);
        }
        // Without its events, even a closed match has to be read again.
        entry.closed &= follower.head().is_some();
        let kept = Kept::of(&follower, &entry);
        Ok(Self { entry, follower, doubt: Doubt::default(), views: None, journal, kept })
    }

    /// Reads new events unless the match is closed, and tells whether its Arena is still there. It is gone
    /// after a restart of a local chain.
    ///
    /// After an error, call this again on the same tracker, which remembers how far it got and what is in doubt.
    pub async fn catch_up(&mut self, chain: &dyn Chain) -> Result<bool, ChainError> {
        let may_restart = chain.network().local && chain.nodes().is_none();
        if may_restart && chain.code(self.entry.invitation.arena).await?.is_empty() {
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

    /// Whether enough nodes have the events up to this block.
    pub(crate) fn is_agreed(&self, block: u64) -> bool {
        self.doubt.from_block.is_none_or(|first| block < first)
    }

    /// Whether the nodes agree on all that has happened.
    pub(crate) fn is_unanimous(&self) -> bool {
        let Doubt { from_block, deadlock, awaits_node, .. } = self.doubt;
        from_block.is_none() && deadlock.is_none() && !awaits_node
    }

    /// Notes that a transaction for the match is about to be sent.
    pub(crate) fn note_sending(&mut self, chain: &dyn Chain) {
        if let Some((views, nodes)) = self.views.as_mut().zip(chain.nodes()) {
            views.note_sending(nodes);
        }
    }

    /// Makes the next sync read again whatever the Arena's hash does not vouch for.
    pub(crate) fn distrust(&mut self) {
        self.follower.distrust();
        self.views.iter_mut().for_each(Views::distrust);
    }

    /// Reads new events.
    pub async fn sync(&mut self, chain: &dyn Chain) -> Result<(), ChainError> {
        match chain.nodes() {
            None => self.follower.sync(chain).await?,
            Some(nodes) => {
                let count = nodes.members().len();
                let views = self.views.get_or_insert_with(|| Views::new(&self.follower, count));
                self.doubt = views.sync(nodes, &self.entry, &mut self.follower).await?;
            }
        }
        self.entry.closed = self.is_unanimous() && self.follower.is_closed_to(self.entry.player);
        let now = Kept::of(&self.follower, &self.entry);
        let is_outdated = (self.kept.revision, self.kept.closed) != (now.revision, now.closed)
            || self.kept.height.abs_diff(now.height) >= self.follower.reorg_depth();
        if is_outdated && self.is_unanimous() {
            self.keep();
        }
        Ok(())
    }

    /// Writes the events to the journal. The chain has them too, so a full disk must not stop a slash.
    pub(super) fn keep(&mut self) {
        let events = self.follower.checkpoint();
        _ = self.journal.save_checkpoint(self.entry.key, self.entry.closed, &events);
        self.kept = Kept::of(&self.follower, &self.entry);
    }
}
