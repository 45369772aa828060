//! What a relay says (NIP-01 and NIP-42).
//!
//! The nostr library's parser is too strict for this: some relays refuse an event without naming its id.

use alloy::primitives::{B256, Bytes};
use base64::prelude::{BASE64_STANDARD, Engine};
use nostr::EventId;
use serde_json::Value;

/// The most characters that are kept of a relay's reason or challenge.
const LONGEST_TEXT: usize = 1000;

/// One message from a relay.
pub enum Answer {
    /// An event. Its signature is not checked, since anyone can make a key. The content has its own.
    Event { topic: Option<B256>, content: Bytes },
    /// It has taken an event, or held it already.
    Accepted(EventId),
    /// It has refused an event.
    Refused(Option<EventId>, Refusal),
    /// It has sent all stored events of the subscription with this id.
    EndOfStored(String),
    /// It has ended or refused the subscription with this id.
    Closed(String, Refusal),
    /// A remark for people.
    Notice(String),
    /// A challenge to sign.
    Challenge(String),
}

/// A relay's no.
#[derive(Clone)]
pub struct Refusal {
    pub cause: Cause,
    /// Its own words, which may hold anything.
    pub reason: String,
}

/// What a refusal is about, which decides what can help.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// We have sent too much.
    Rate,
    /// We have not authenticated.
    Login,
    /// Something is wrong with this one event.
    Invalid,
    /// It will not serve us, or cannot at the moment.
    Other,
}

impl Answer {
    /// Reads a relay's text, if it is a message that matters to us.
    pub fn parse(text: &str) -> Option<Self> {
        let message: Value = serde_json::from_str(text).ok()?;
        let text_at = |index: usize| -> String {
            message[index].as_str().unwrap_or_default().chars().take(LONGEST_TEXT).collect()
        };
        Some(match message[0].as_str()? {
            "EVENT" => Self::event(&message[2])?,
            "OK" => {
                let id = EventId::from_hex(&text_at(1)).ok();
                let reason = text_at(3);
                if message[2] == true || reason.starts_with("duplicate") {
                    Self::Accepted(id?)
                } else {
                    Self::Refused(id, Refusal::new(reason))
                }
            }
            "EOSE" => Self::EndOfStored(text_at(1)),
            "CLOSED" => Self::Closed(text_at(1), Refusal::new(text_at(2))),
            "NOTICE" => Self::Notice(text_at(1)),
            "AUTH" => Self::Challenge(text_at(1)),
            _ => return None,
        })
    }

    fn event(event: &Value) -> Option<Self> {
        let content = BASE64_STANDARD.decode(event["content"].as_str()?).ok()?.into();
        let hashtag = event["tags"].as_array()?.iter().find(|tag| tag[0] == "t");
        let topic = hashtag.and_then(|tag| tag[1].as_str()?.parse().ok());
        Some(Self::Event { topic, content })
    }
}

impl Refusal {
    /// Tells the cause by the reason's prefix. Rate limits come in other words too.
    pub fn new(reason: String) -> Self {
        let words = reason.to_lowercase();
        let signs_of_rate = ["rate-limit", "rate limit", "slow down", "too fast"];
        let cause = if words.starts_with("auth-required") {
            Cause::Login
        } else if signs_of_rate.iter().any(|sign| words.contains(sign)) {
            Cause::Rate
        } else if words.starts_with("invalid") {
            Cause::Invalid
        } else {
            Cause::Other
        };
        let reason = if reason.trim().is_empty() { "it gave no reason".into() } else { reason };
        Self { cause, reason }
    }
}
