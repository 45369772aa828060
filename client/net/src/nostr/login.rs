//! Answers a relay's challenges (NIP-42) with the throwaway key, which tells it nothing new.

use std::time::Duration;

use fogbound_core::chain::Url;
use nostr::{ClientMessage, EventBuilder, EventId, JsonUtil, Keys, Kind, Tag, TagKind};

use super::backoff::Backoff;

/// The state of authentication on one connection. Times are a clock's uptime, unless they say otherwise.
pub struct Login {
    /// The relay's last challenge.
    challenge: Option<String>,
    is_answered: bool,
    /// The id of our last answer, until the relay has judged it.
    pending: Option<EventId>,
    /// Why the relay did not take our last answer.
    denial: Option<String>,
    /// The pause between answers, so that a relay cannot keep us signing.
    backoff: Backoff,
}

impl Default for Login {
    fn default() -> Self {
        Self {
            challenge: None,
            is_answered: false,
            pending: None,
            denial: None,
            backoff: Backoff::seconds(1, 60),
        }
    }
}

impl Login {
    /// Takes a challenge. One that is repeated needs no second answer.
    pub fn challenged(&mut self, challenge: String) {
        if self.challenge.as_ref() != Some(&challenge) {
            self.challenge = Some(challenge);
            self.is_answered = false;
        }
    }

    /// Answers the last challenge again, since the relay still asks who we are.
    pub fn demanded(&mut self) {
        self.is_answered &= self.pending.is_some();
    }

    /// When a challenge is to be answered.
    pub fn due_at(&self) -> Option<Duration> {
        (self.challenge.is_some() && !self.is_answered).then(|| self.backoff.ends_at())
    }

    /// The message that answers the challenge. `date` is the time since 1970.
    pub fn answer(&mut self, relay: &Url, keys: &Keys, now: Duration, date: Duration) -> String {
        let event = EventBuilder::new(Kind::Authentication, "")
            .tag(Tag::custom(TagKind::Relay, [relay.as_str()]))
            .tag(Tag::custom(TagKind::Challenge, self.challenge.clone()))
            .custom_created_at(date.as_secs().into())
            .sign_with_keys(keys)
            .expect("the event is this key's own");
        self.is_answered = true;
        self.pending = Some(event.id);
        self.backoff.pause(now);
        ClientMessage::auth(event).as_json()
    }

    /// Whether this is the id of an answer that the relay has yet to judge.
    pub fn awaits(&self, id: EventId) -> bool {
        self.pending == Some(id)
    }

    /// Takes the relay's verdict, which is its reason if that is no.
    pub fn judged(&mut self, denial: Option<String>) {
        self.pending = None;
        self.denial = denial;
    }

    /// Why the relay did not take our last answer.
    pub fn denial(&self) -> Option<&str> {
        self.denial.as_deref()
    }
}
