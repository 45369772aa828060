//! How a friendly seat stands, as of its last step or refresh.

use std::any::Any;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use super::duties::Duties;
use super::seat::FriendlySeat;
use crate::arena::{Record, Seats};
use crate::clock::Clock;
use crate::driver::{ChannelState, Sent};
use crate::error::Error;
use crate::game::AnyPlayer;
use crate::invitation::Invitation;
use crate::journal::Entry;
use crate::relay::Complaint;
use crate::wake::wait_for_news;

impl FriendlySeat {
    /// What others need in order to watch.
    pub fn invitation(&self) -> &Invitation {
        &self.entry.invitation
    }

    /// The journal's entry for this seat.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// What the seat plays with, for tests that play a cheater beside it.
    #[cfg(feature = "testing")]
    pub fn gear(&self) -> &super::gear::Gear {
        &self.gear
    }

    /// The seat's number.
    pub fn number(&self) -> u8 {
        self.number
    }

    /// The public record.
    pub fn record(&self) -> &Record {
        &self.transcript.record
    }

    /// The seats that were dropped for cheating.
    pub fn cheaters(&self) -> Seats {
        self.transcript.cheaters
    }

    /// The game's own player, after a refresh.
    pub fn erased_player(&self) -> Option<&dyn Any> {
        self.any_player().map(AnyPlayer::typed)
    }

    pub(crate) fn any_player(&self) -> Option<&dyn AnyPlayer> {
        self.player.as_ref().map(|(player, _)| &**player)
    }

    pub(crate) fn clock(&self) -> &Arc<dyn Clock> {
        &self.gear.clock
    }

    /// The moves that this run has made.
    pub fn sent(&self) -> &[Sent] {
        &self.sent
    }

    /// Makes the next step give up the match.
    pub fn resign(&mut self) {
        self.resigning = true;
    }

    /// Whether the match goes on, and this seat has no more part in it.
    pub fn is_out(&self) -> bool {
        self.record().ending.is_none() && Duties::of(&self.transcript, self.number).is_none()
    }

    /// Whether the seat has given up because its time had run out, if it has given up.
    pub(crate) fn gave_up_late(&self) -> Option<bool> {
        Some(self.transcript.resignations.get(&self.number)?.resignation()?.forfeitsBond)
    }

    /// When the running clock runs out in Unix seconds, and whether it is this seat's.
    pub(crate) fn deadline(&self) -> Option<(u64, bool)> {
        Duties::of(&self.transcript, self.number)?;
        Some((self.clocks.deadline(self.gear.clock.now())?.as_secs(), self.clocks.is_own_turn()))
    }

    /// What was left of the seat's reserve when its turn began.
    pub(crate) fn reserve_left(&self) -> Duration {
        self.clocks.reserve_left()
    }

    /// How many relays carry the match, while it runs.
    pub(crate) fn channel_state(&self) -> Option<ChannelState> {
        let is_running = !self.entry.closed && self.record().ending.is_none();
        is_running.then(|| ChannelState::Channel { relays: self.post.reachable() })
    }

    /// The relays that refuse the match or cannot be reached, each with its reason.
    pub fn complaints(&self) -> Vec<Complaint> {
        self.post.complaints()
    }

    /// Polls the match's relays for news.
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.post.poll_news(context)
    }

    /// Listens until a relay has given all that it holds, or for `longest`. It signs nothing.
    pub async fn catch_up(&mut self, longest: Duration) -> Result<(), Error> {
        let clock = self.gear.clock.clone();
        let deadline = clock.uptime() + longest;
        loop {
            self.listen()?;
            let left = deadline.saturating_sub(clock.uptime());
            if self.has_caught_up || self.post.is_hopeless() || left.is_zero() {
                return Ok(());
            }
            wait_for_news(&*clock, left, |context| self.post.poll_news(context)).await;
        }
    }
}
