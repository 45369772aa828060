//! A match from its first move to its last, for somebody with no seat, wallet or keys.

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use url::Url;

use super::channel_status::ChannelStatus;
use super::commentator::Commentator;
use super::snapshot::Snapshot;
use super::trouble::{Failures, Persistence};
use crate::arena::{Played, Record};
use crate::chain::Chain;
use crate::channel::Channel;
use crate::clock::Clock;
use crate::error::Error;
use crate::follower::Follower;
use crate::invitation::Invitation;
use crate::journal::{Journal, JournalError};
use crate::relay::{self, Connect};
use crate::wake::wait_for_news;

/// How long the relays get to bring a round that is known to be over.
const FETCHING_TIME: Duration = Duration::from_secs(10);
/// How long the relays may be quiet before they are asked again.
const ASKING_TIME: Duration = Duration::from_secs(3);

/// Follows or replays a match, and gives the same [`Snapshot`]s as a seat's session, without a view.
pub struct Spectator {
    chain: Arc<dyn Chain>,
    clock: Arc<dyn Clock>,
    invitation: Invitation,
    follower: Follower,
    channel: Option<Channel>,
    journal: Option<Arc<Journal>>,
    failures: Failures,
    /// How many rounds are known.
    rounds: usize,
    /// The clock's uptime when the chain was last read. It is None before the first look.
    synced_at: Option<Duration>,
    /// The clock's uptime when the record last grew, or lacked nothing.
    grew_at: Duration,
    /// The clock's uptime when the relays were last asked again.
    asked_at: Duration,
}

impl Spectator {
    /// Starts to follow a match. It fails unless the Arena is this release's, and the relays are public or
    /// among those that the viewer has `allowed`.
    pub async fn new(
        chain: Arc<dyn Chain>,
        clock: Arc<dyn Clock>,
        invitation: Invitation,
        connect: &Connect,
        allowed: &[Url],
    ) -> Result<Self, Error> {
        // Another contract's events could say anything.
        invitation.deployment().check_arena_address(chain.network())?;
        let relays = relay::relays_of(&invitation.terms, chain.network(), allowed)?;
        let mut channel = None;
        if invitation.terms.has_channel() {
            channel = Some(Channel::spectate(&*chain, &invitation, || connect(&relays)).await?);
        }
        Ok(Self {
            follower: Follower::of(&invitation),
            invitation,
            channel,
            journal: None,
            failures: Failures::new(Persistence::Errand),
            rounds: 0,
            synced_at: None,
            grew_at: clock.uptime(),
            asked_at: clock.uptime(),
            chain,
            clock,
        })
    }

    /// Takes rounds from a journal too. A player's has the whole channel, long after the relays have let
    /// it go, and the secrets from which the match key follows.
    pub fn with_journal(self, journal: Arc<Journal>) -> Self {
        Self { journal: Some(journal), ..self }
    }

    /// Waits for news, except the first time, and gives the next snapshot.
    pub async fn next(&mut self, commentator: &mut Commentator) -> Result<Snapshot, Error> {
        self.look().await?;
        let record = self.record();
        let is_lost = !record.is_whole() && self.since(self.grew_at) > FETCHING_TIME;
        let has_ended =
            record.ending.is_some_and(|ending| self.follower.is_confirmed(ending.block));
        let has_expired = !record.has_started() && self.follower.time() > record.due;
        let is_finished = has_expired || (has_ended && (record.is_whole() || is_lost));
        let relays = self.channel.as_ref().map_or(0, |channel| channel.relays.reachable());
        if let Some(journal) = &self.journal {
            commentator.find_own_key(journal, &self.invitation, record);
        }
        let chain = self.chain.profile().name;
        Ok(Snapshot {
            time: self.follower.time(),
            channel: ChannelStatus::of_record(record, false, relays),
            trouble: self.failures.trouble().cloned(),
            missing_round: is_lost.then_some(record.played.len()),
            ..commentator.tell(&self.invitation, &chain, record, is_finished).await?
        })
    }

    /// Runs `check` on the rounds. While it fails and the relays may have more, it waits for them.
    pub async fn check<T>(
        &mut self,
        check: impl Fn(&[Played]) -> anyhow::Result<T>,
    ) -> Result<T, Error> {
        let started = self.clock.uptime();
        loop {
            self.look().await?;
            let record = self.record();
            let is_fetching = record.is_in_channel() || !record.is_whole();
            let may_get_more = is_fetching && self.since(started) < FETCHING_TIME;
            match check(&record.played) {
                Err(_) if may_get_more || self.failures.trouble().is_some() => {}
                checked => return checked.map_err(Error::Game),
            }
        }
    }

    fn record(&self) -> &Record {
        self.channel.as_ref().map_or(self.follower.record(), Channel::record)
    }

    fn since(&self, uptime: Duration) -> Duration {
        self.clock.uptime().saturating_sub(uptime)
    }

    /// Waits for news, except the first time, and takes it in.
    async fn look(&mut self) -> Result<(), Error> {
        let poll = self.chain.profile().poll();
        if self.synced_at.is_some() {
            wait_for_news(&*self.clock, poll, |context| {
                self.channel
                    .as_mut()
                    .map_or(Poll::Pending, |channel| channel.relays.poll_news(context))
            })
            .await;
        }
        // Relays bring news far more often than a node wants to be asked.
        if self.synced_at.is_none_or(|synced_at| self.since(synced_at) >= poll) {
            match self.follower.sync(&*self.chain).await {
                Ok(()) => self.failures.clear(),
                Err(error) => self.failures.note(error.into(), self.clock.uptime())?,
            }
            self.synced_at = Some(self.clock.uptime());
        }
        self.receive()?;

        let record = self.record();
        let is_offered = !record.deposited.is_empty() || record.ending.is_some();
        let rounds = record.played.len();
        if (record.is_whole() && !record.is_in_channel()) || rounds != self.rounds {
            self.rounds = rounds;
            self.grew_at = self.clock.uptime();
        }
        if is_offered || self.failures.trouble().is_some() {
            Ok(())
        } else {
            Err(Error::NotOffered)
        }
    }

    /// Takes in the journal's and the relays' messages.
    fn receive(&mut self) -> Result<(), JournalError> {
        let now = self.clock.uptime();
        let Some(channel) = &mut self.channel else { return Ok(()) };
        if channel.follow(&self.follower) {
            self.grew_at = now;
            if let Some(journal) = &self.journal {
                let mut entries = journal.entries()?.into_iter();
                if let Some(own) =
                    entries.find(|entry| entry.invitation.context() == self.invitation.context())
                {
                    channel.recall(journal.messages(own.key, &mut 0)?);
                }
            }
        }
        channel.receive();
        // The longer nothing has come, the less often the relays are asked.
        let standstill = now.saturating_sub(self.grew_at);
        if now.saturating_sub(self.asked_at).min(standstill) > ASKING_TIME.max(standstill / 2) {
            channel.ask_again();
            self.asked_at = now;
        }
        Ok(())
    }
}
