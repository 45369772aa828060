//! Bytes in Nostr events.

use std::time::Duration;

use alloy::primitives::{B256, keccak256};
use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::clock::Clock;
use fogbound_core::relay::nostr::PACKET_KIND;
use nostr::{ClientMessage, Event, EventBuilder, EventId, JsonUtil, Keys, Kind, Tag};

/// A packet as an event. It is signed once, so that a relay can tell a repeat by its id.
pub struct Outgoing {
    pub id: EventId,
    pub topic: B256,
    /// The packet's [`digest`].
    pub digest: B256,
    /// The message that hands the event to a relay.
    pub message: String,
}

impl Outgoing {
    /// Puts a packet into an event that is signed with `keys`, and expires after `lifetime` if there is one.
    pub fn new(
        topic: B256,
        packet: &[u8],
        lifetime: Option<Duration>,
        keys: &Keys,
        clock: &dyn Clock,
    ) -> Self {
        let expiry = lifetime.map(|lifetime| (clock.now() + lifetime).as_secs().into());
        let tags = [Tag::hashtag(hashtag(&topic))].into_iter().chain(expiry.map(Tag::expiration));
        let event = sign(PACKET_KIND, tags, packet, keys, clock);
        Self {
            id: event.id,
            topic,
            digest: digest(topic, packet),
            message: ClientMessage::event(event).as_json(),
        }
    }
}

/// Names a packet under a topic, whoever's event carries it.
///
/// The topic counts, or a cheater could pass off a copy that the other seats never see as the real one.
pub fn digest(topic: B256, packet: &[u8]) -> B256 {
    keccak256([&topic[..], packet].concat())
}

/// An event with this content.
pub fn sign(
    kind: u16,
    tags: impl IntoIterator<Item = Tag>,
    content: &[u8],
    keys: &Keys,
    clock: &dyn Clock,
) -> Event {
    let event = EventBuilder::new(Kind::Custom(kind), BASE64_STANDARD.encode(content))
        .tags(tags)
        .custom_created_at(clock.now().as_secs().into())
        .sign_with_keys(keys);
    event.expect("the event is this key's own")
}

/// A topic as events and filters name it.
pub fn hashtag(topic: &B256) -> String {
    format!("{topic:x}")
}
