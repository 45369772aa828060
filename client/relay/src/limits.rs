//! What the relay allows its clients, and the document in which it tells them (NIP-11).

use fogbound_core::relay::nostr::LARGEST_MESSAGE;
use serde_json::{Value, json};

/// The most clients at once, which leaves room under the usual limit of 1,024 open files.
pub const MOST_CONNECTIONS: usize = 1000;
/// The most clients from one address.
pub const MOST_FROM_ONE_ADDRESS: usize = 32;
/// The most connections that may be receiving the page's files.
pub const MOST_DOWNLOADS: usize = 250;
/// The most requests for the page's files from one address. They are counted apart from its clients.
pub const MOST_DOWNLOADS_FROM_ONE_ADDRESS: usize = 48;
/// The fewest bytes a second at which a response must be read.
pub const SLOWEST_READING: usize = 8000;
/// The most bytes of the page's folder, all of which are kept in memory.
pub const LARGEST_SITE: u64 = 64 << 20;
pub const MOST_SUBSCRIPTIONS: usize = 4;
pub const MOST_TOPICS: usize = 64;
pub const MOST_FILTERS: usize = 4;
/// The most events in one answer.
pub const MOST_RESULTS: usize = 500;
/// The most notices under one topic, and in one answer.
pub const MOST_NOTICES: usize = 400;
/// The most strings in all of an event's tags.
pub const MOST_TAG_PARTS: usize = 4;
/// The most bytes of a string in a tag, or of a subscription's id.
pub const LONGEST_NAME: usize = 64;
pub const LARGEST_REQUEST: usize = 5000;

/// The relay's information document.
pub fn information() -> Value {
    json!({
        "name": "fog relay",
        "description": "Carries the offers, keys and moves of Fogbound's matches, mixes their side messages, and takes no other events.",
        "supported_nips": [1, 11, 40],
        "version": env!("CARGO_PKG_VERSION"),
        "limitation": {
            "max_message_length": LARGEST_MESSAGE,
            "max_subscriptions": MOST_SUBSCRIPTIONS,
            "max_filters": MOST_FILTERS,
            "max_limit": MOST_RESULTS,
            "max_subid_length": LONGEST_NAME,
            // The topic's tag has two strings, and any other tag at least one.
            "max_event_tags": MOST_TAG_PARTS - 1,
            "auth_required": false,
            "payment_required": false,
            "restricted_writes": true,
        },
    })
}
