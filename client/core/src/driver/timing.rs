//! How a seat reads the chain, and how much time it has.

use std::time::Duration;

use super::chain_time::Moment;
use super::margins::{Margins, Pressure};
use super::state::AnyDriver;
use crate::arena::Seats;
use crate::chain::ChainError;

/// How long nodes must have contradicted each other before a person is told. A reorg makes them do so briefly.
const BRIEF_DEADLOCK: Duration = Duration::from_secs(15);

impl AnyDriver {
    /// A time that the chain has surely reached, as of the last step or refresh.
    pub fn time(&self) -> u64 {
        self.chain_time.earliest().max(self.tracker.follower.time())
    }

    /// The latest that the chain's time may be. What is left of a clock counts from this.
    pub fn latest_time(&self) -> u64 {
        self.chain_time.latest(self.moment()).max(self.time())
    }

    /// The machine's time since 1970. Unlike a monotonic clock, it runs on while the machine sleeps.
    pub(super) fn now(&self) -> Duration {
        self.resources.clock.now()
    }

    fn moment(&self) -> Moment {
        Moment::of(&*self.resources.clock)
    }

    /// Brings [`Self::time`] up to date, and gives it. On most chains the newest block has just told it.
    pub(super) async fn read_chain_time(&mut self) -> Result<u64, ChainError> {
        let chain = &self.resources.chain;
        if chain.network().is_development() {
            let told = chain.now().await?;
            self.chain_time.note_told(told, Moment::of(&*self.resources.clock));
        }
        Ok(self.time())
    }

    /// Reads the chain's new events.
    ///
    /// With a channel, steps come at the relays' pace and the node is asked at its own: no move waits
    /// for a distant node, and no flood of packets uses up its rate limit.
    pub(super) async fn sync(&mut self) -> Result<(), ChainError> {
        let now = self.now();
        let chain = &*self.resources.chain;
        let profile = chain.profile();
        let age = self.synced_at.and_then(|synced_at| now.checked_sub(synced_at));
        let is_fresh = age.is_some_and(|age| age < profile.poll());
        if is_fresh && self.off_chain.is_some() && !chain.network().is_development() {
            return Ok(());
        }
        let asked_at = self.moment();
        let revision = self.tracker.follower.revision();
        self.tracker.sync(chain).await?;
        if profile.is_final_at_once() {
            let told = chain.now().await?;
            self.chain_time.note_told(told, Moment::of(&*self.resources.clock));
        }
        self.synced_at = Some(now);
        if let Some(head) = self.tracker.follower.head() {
            self.chain_time.note_head(head, asked_at);
        }
        let has_changed = self.tracker.follower.revision() != revision;
        if let Some(sent_at) = self.last_sent_at.take().filter(|_| has_changed) {
            self.chain_time.note_mined(sent_at);
        }
        Ok(())
    }

    /// Whether a dispute may be under way that the record does not show.
    pub(super) fn may_be_disputed(&self) -> bool {
        self.chain_time.is_stale(self.moment()) || self.tracker.doubt.has_dispute
    }

    /// The age of the node's newest block, if that is suspiciously great.
    pub(crate) fn node_lag(&self) -> Option<Duration> {
        let profile = self.resources.chain.profile();
        let lag = if profile.mines_on_demand {
            profile.lag(self.time(), self.now())
        } else {
            Some(self.chain_time.age_of_view(self.moment()))
                .filter(|&age| age > profile.longest_lag())
        };
        lag.filter(|_| self.chain_time.has_seen_block())
    }

    /// Whether the nodes have long contradicted each other, and nothing shows which is right.
    pub(crate) fn nodes_disagree(&self) -> bool {
        self.tracker.doubt.deadlock.is_some_and(|time| time > BRIEF_DEADLOCK)
    }

    /// Whether what happened in `block` can be built on. Where blocks have stopped, none will confirm it.
    pub(super) fn is_confirmed(&self, block: u64) -> bool {
        self.tracker.is_agreed(block)
            && (self.tracker.follower.is_confirmed(block) || self.chain_time.has_stopped())
    }

    /// When the Arena's clock runs out, for this seat if it owes a move.
    pub(super) fn arena_deadline(&self) -> Option<u64> {
        self.record().deadline(self.seat())
    }

    /// What is left of the Arena's clock or, in a channel, of the patience. The reserve counts too.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        match self.arena_deadline() {
            Some(deadline) => {
                Some(Duration::from_secs(deadline.saturating_sub(self.latest_time())))
            }
            None => self.patience_left(),
        }
    }

    /// The time until what the channel is waiting for may be disputed.
    fn patience_left(&self) -> Option<Duration> {
        let off_chain = self.off_chain.as_ref().filter(|_| self.record().is_in_channel())?;
        let waited = off_chain.wait.length(self.now())?;
        let awaited = off_chain.transcript().awaited();
        let own = self.seat().filter(|&seat| awaited.has(seat));
        let allowance = off_chain.allowance(own.map_or(awaited, Seats::only));
        Some(allowance.saturating_sub(waited))
    }

    /// What was left of the seat's reserve when the present round or turn began.
    pub(crate) fn reserve_left(&self) -> Option<Duration> {
        let seat = self.seat()?;
        Some(match self.record().current_on_chain() {
            Some(current) => Duration::from_secs(current.round.reserves[usize::from(seat)].into()),
            None => self.off_chain.as_ref()?.tally.reserve_of(seat),
        })
    }

    pub(super) fn margins(&self) -> Margins {
        let terms = self.terms();
        let seconds = |seconds: u32| Duration::from_secs(seconds.into());
        let margins = match self.arena_deadline() {
            None => Margins::in_channel(seconds(terms.patience)),
            Some(_) => Margins::on_chain(seconds(terms.clock), &self.resources.chain.profile()),
        };
        margins.with_reserve(seconds(terms.reserve), self.reserve_left().unwrap_or_default())
    }

    /// How pressing a move is that is owed now.
    pub(crate) fn pressure(&self) -> Pressure {
        self.time_left().map_or(Pressure::Calm, |left| self.margins().pressure(left))
    }

    /// The time until a move that is owed now must be made.
    pub(crate) fn time_until_due(&self) -> Option<Duration> {
        Some(self.time_left()?.saturating_sub(self.margins().due))
    }
}
