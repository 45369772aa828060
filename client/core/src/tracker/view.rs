//! One match as one of several nodes tells it.

use std::time::Duration;

use alloy::primitives::B256;

use super::verdict::Report;
use crate::chain::{Block, ChainError, Nodes};
use crate::follower::Follower;
use crate::journal::Entry;
use crate::wake::within;

/// How long a view counts after its node last answered.
const MEMORY: Duration = Duration::from_secs(45);
/// How long a proof counts against a node. A reorg could outdate it, so after that it is asked for again.
const DISGRACE: Duration = Duration::from_secs(60);
/// The longest that one node may hold up the others with its events. The next sync goes on where it stopped.
const READING_TIME: Duration = Duration::from_secs(8);
/// The seconds by which a block may be ahead of the machine's clock and still vouch for its time.
const CLOCK_SLACK: u64 = 15;

/// One node's follower, and what is known of that node.
#[derive(Clone)]
pub(super) struct View {
    pub follower: Follower,
    /// The proof that goes against what the node has told, if there is one.
    refutation: Option<Refutation>,
    /// For each event, a time by which every node should have it.
    due: Vec<u64>,
    /// The time up to which the node claims to know what has happened.
    time: u64,
    /// The clock's uptime when that time last changed.
    grew_at: Duration,
    /// The clock's uptime when the node last answered.
    answered_at: Option<Duration>,
}

/// The Arena's hash of the match at some height, as a proof has shown it.
#[derive(Clone, Copy)]
struct Refutation {
    height: u64,
    digest: B256,
    /// The clock's uptime from which it no longer counts.
    lapses_at: Duration,
}

impl View {
    /// A view that starts from what `follower` knows.
    pub fn new(follower: Follower) -> Self {
        Self {
            follower,
            refutation: None,
            due: Vec::new(),
            time: 0,
            grew_at: Duration::ZERO,
            answered_at: None,
        }
    }

    pub fn report(&self) -> Report<'_> {
        Report { logs: self.follower.logs(), due: &self.due, time: self.time }
    }

    /// Whether the node has ever answered.
    pub fn is_heard(&self) -> bool {
        self.answered_at.is_some()
    }

    /// Whether the node has answered lately, and no proof has refuted it.
    pub fn is_believed(&self, uptime: Duration) -> bool {
        self.refutation.is_none_or(|refutation| refutation.lapses_at <= uptime)
            && self.answered_at.is_some_and(|at| uptime <= at + MEMORY)
    }

    /// Holds the view against the hash that is proved for some height, at the clock's `uptime`.
    pub fn judge(&mut self, height: u64, digest: B256, uptime: Duration) {
        self.refutation = Some(Refutation { height, digest, lapses_at: uptime + DISGRACE });
        self.pardon_if_right();
    }

    /// Believes the node again if it now agrees with the proof. It may only have been late to see a reorg.
    fn pardon_if_right(&mut self) {
        self.refutation
            .take_if(|proved| self.follower.digest_at(proved.height) == Some(proved.digest));
    }

    /// The time that the chain has reached at the clock's `uptime`, going by this node.
    pub fn present(&self, uptime: Duration) -> u64 {
        self.time.saturating_add(uptime.saturating_sub(self.grew_at).as_secs())
    }

    /// Reads the events up to `head` from the node in this place. It gives nothing if that takes too long.
    pub async fn sync(
        &mut self,
        nodes: &Nodes,
        place: usize,
        head: Block,
    ) -> Option<Result<(), ChainError>> {
        within(nodes.clock(), READING_TIME, self.read(nodes, place, head)).await
    }

    async fn read(&mut self, nodes: &Nodes, place: usize, head: Block) -> Result<(), ChainError> {
        let node = &*nodes.members()[place];
        // Where blocks come only on demand, an old one does not show that its node is behind.
        let told = if node.profile().mines_on_demand { node.now().await? } else { 0 };
        self.follower.sync_to(node, head).await?;

        let clock = nodes.clock();
        let time = self.follower.time().max(told);
        if time != self.time {
            self.time = time;
            self.grew_at = clock.uptime();
        }
        // An event that replaces another is due as early, or a node could gain time by changing its story.
        self.due.resize(self.follower.logs().len(), time.min(clock.now().as_secs() + CLOCK_SLACK));
        self.answered_at = Some(clock.uptime());
        self.pardon_if_right();
        Ok(())
    }

    /// Whether the Arena's clock is running against the player in this view.
    pub fn is_pressing(&self, entry: &Entry) -> bool {
        let record = self.follower.record();
        let current = record.current.as_ref().zip(record.seat_of(entry.player));
        let owes = current.is_some_and(|(current, seat)| current.waiting_for().has(seat));
        let is_running = record
            .deadline(record.seat_of(entry.player))
            .is_some_and(|end| self.follower.time() <= end);
        is_running && (owes || record.window.is_some())
    }
}
