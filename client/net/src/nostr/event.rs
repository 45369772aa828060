//! Bytes in and out of Nostr events.

use alloy::primitives::B256;
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::clock::Clock;
use nostr::{ClientMessage, EventBuilder, JsonUtil, Keys, Kind, RelayMessage, Tag};

/// The message that hands a relay `content`, in an event that is signed with `keys`.
pub fn encode(
    kind: u16,
    topic: Option<B256>,
    content: &[u8],
    keys: &Keys,
    clock: &dyn Clock,
) -> String {
    let event = EventBuilder::new(Kind::Custom(kind), BASE64_STANDARD.encode(content))
        .tags(topic.map(|topic| Tag::hashtag(hashtag(&topic))))
        .custom_created_at(clock.now().as_secs().into())
        .sign_with_keys(keys);
    ClientMessage::event(event.expect("the event is this key's own")).as_json()
}

/// The content of the event in a relay's message, if it has one.
///
/// The event's signature is not checked, since anyone can make a key. The content has its own.
pub fn decode(message: &str) -> Option<Vec<u8>> {
    let Ok(RelayMessage::Event { event, .. }) = RelayMessage::from_json(message) else {
        return None;
    };
    BASE64_STANDARD.decode(&event.content).ok()
}

/// A topic as events and filters name it.
pub fn hashtag(topic: &B256) -> String {
    format!("{topic:x}")
}
