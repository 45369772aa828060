//! Keeps one relay sending the packets under a match's topics.

use std::time::Duration;

use alloy::primitives::B256;
use fogbound_core::relay::nostr::PACKET_KIND;
use nostr::{ClientMessage, Filter, JsonUtil, Kind, SubscriptionId};

use super::answer::Refusal;
use super::backoff::Backoff;
use super::event::hashtag;

/// How long a subscription must have stood for its end not to count with the one before.
const STEADY_TIME: Duration = Duration::from_secs(60);

/// What a relay has been asked for, and what it should be. Times are a clock's uptime.
pub struct Subscription {
    topics: Vec<B256>,
    need: Need,
    /// The id of the request that stands. Each has its own, so that an answer to the last is not taken for it.
    open: Option<String>,
    /// Whether the stored events of that request have all come.
    has_stored: bool,
    requests: u64,
    /// The pause between requests for the same topics.
    repeats: Backoff,
    /// The pause after the relay has closed a subscription.
    closures: Backoff,
    /// When the relay last closed one.
    closed_at: Duration,
    /// Why it did, until it answers a request again.
    refusal: Option<Refusal>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    /// The same request again, in case a delivery was dropped.
    Repeat,
    /// The relay is not sending what we want.
    Change,
}

impl Default for Subscription {
    fn default() -> Self {
        Self {
            topics: Vec::new(),
            need: Need::Nothing,
            open: None,
            has_stored: false,
            requests: 0,
            repeats: Backoff::seconds(1, 15),
            closures: Backoff::seconds(2, 60),
            closed_at: Duration::ZERO,
            refusal: None,
        }
    }
}

impl Subscription {
    /// The topics that are followed.
    pub fn topics(&self) -> &[B256] {
        &self.topics
    }

    /// Why the relay closed the subscription, and how many it has closed in a row.
    pub fn refusal(&self) -> Option<(&Refusal, u32)> {
        self.refusal.as_ref().map(|refusal| (refusal, self.closures.count()))
    }

    /// Asks for these topics: at once if they are new, and otherwise after a pause.
    pub fn follow(&mut self, topics: &[B256]) {
        if topics != self.topics {
            self.topics = topics.to_vec();
            self.need = Need::Change;
            self.repeats.reset();
        } else if !topics.is_empty() {
            self.need = self.need.max(Need::Repeat);
        }
    }

    /// When there is next something to tell the relay.
    pub fn due_at(&self) -> Option<Duration> {
        match self.need {
            Need::Nothing => None,
            Need::Repeat => Some(self.repeats.ends_at()),
            Need::Change => Some(self.closures.ends_at()),
        }
    }

    /// The messages that end the request which stands, and make the next.
    pub fn renew(&mut self, now: Duration) -> Vec<String> {
        let close = self.open.take().map(|id| ClientMessage::close(SubscriptionId::new(id)));
        self.need = Need::Nothing;
        self.repeats.pause(now);
        self.has_stored = false;
        self.requests += 1;
        self.open = (!self.topics.is_empty()).then(|| format!("fog{}", self.requests));
        let request = self.open.as_ref().map(|id| {
            let hashtags = self.topics.iter().map(hashtag);
            let filter = Filter::new().kind(Kind::Custom(PACKET_KIND)).hashtags(hashtags);
            ClientMessage::req(SubscriptionId::new(id), filter)
        });
        close.iter().chain(&request).map(JsonUtil::as_json).collect()
    }

    /// Whether this is the id of the request that stands.
    pub fn is_open(&self, id: &str) -> bool {
        self.open.as_deref() == Some(id)
    }

    /// Whether the relay has given its stored events under the topics that are followed.
    pub fn is_answered(&self) -> bool {
        self.topics.is_empty() || (self.has_stored && self.need != Need::Change)
    }

    /// Notes that the relay has answered the request.
    pub fn answered(&mut self) {
        self.has_stored = true;
        self.refusal = None;
    }

    /// Notes that the relay has closed the subscription, which is asked for again after a pause.
    pub fn closed(&mut self, refusal: Refusal, now: Duration) {
        if self.refusal.is_none() && now >= self.closed_at + STEADY_TIME {
            self.closures.reset();
        }
        self.closures.pause(now);
        self.closed_at = now;
        self.refusal = Some(refusal);
        self.open = None;
        self.need = Need::Change;
    }

    /// Ends the pause after a refusal whose cause is gone.
    pub fn resume(&mut self) {
        self.closures.cut_short();
    }

    /// Starts over with a new connection.
    pub fn reconnected(&mut self) {
        self.open = None;
        self.need = Need::Change;
        self.resume();
    }
}
