//! An event that the relay keeps, and what sort it is.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use fogbound_core::relay::piece_topic;
use nostr::{Event, Timestamp};

use super::admission::Origin;

/// About what an event takes in memory besides its text.
const OVERHEAD: usize = 1500;

/// The sorts of event. A flood of one sort leaves the others their shares of the relay's memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Part of a match's channel, or anything else that is neither of the others.
    Packet,
    /// Part of a parcel, which lies under its own hash.
    Piece,
    /// An event that expires (NIP-40), such as an offer.
    Notice,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Packet, Self::Piece, Self::Notice];

    /// The tenths of a full relay's memory that the class can keep.
    pub fn share(self) -> usize {
        match self {
            Self::Packet => 4,
            Self::Piece => 5,
            Self::Notice => 1,
        }
    }
}

/// An event that the relay keeps.
#[derive(Clone)]
pub struct Stored {
    pub event: Arc<Event>,
    /// The bytes that it counts as against the capacity.
    pub footprint: usize,
    pub class: Class,
    /// When a notice expires.
    pub expiry: Option<Timestamp>,
    /// Where it came from, unless it was read from the database.
    pub origin: Option<Origin>,
}

impl Stored {
    /// An event whose text has `size` bytes.
    pub fn new(event: Event, size: usize) -> Self {
        let expiry = event.tags.expiration().copied();
        let class = match expiry {
            Some(_) => Class::Notice,
            None if is_piece(&event) => Class::Piece,
            None => Class::Packet,
        };
        Self { event: Arc::new(event), footprint: size + OVERHEAD, class, expiry, origin: None }
    }

    /// The topic under which it is kept, which is its first.
    pub fn topic(&self) -> &str {
        self.event.tags.hashtags().next().unwrap_or_default()
    }
}

fn is_piece(event: &Event) -> bool {
    let Ok(content) = BASE64_STANDARD.decode(&event.content) else { return false };
    event.tags.hashtags().next() == Some(&format!("{:x}", piece_topic(&content)))
}
