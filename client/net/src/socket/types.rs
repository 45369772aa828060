//! What both kinds of socket take and give.

use fogbound_core::relay::nostr::LARGEST_MESSAGE;

/// What a socket is opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A match's packets.
    Packets,
    /// One ticket, which nothing may link to its sender's other connections.
    Ticket,
}

/// The socket could not be opened, or is of no more use.
pub struct Disconnected(String);

impl Disconnected {
    /// A failure with this cause, which may hold the relay's own words.
    pub fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }

    /// The failure when the relay has closed the connection.
    pub(super) fn hung_up() -> Self {
        Self::new("it hung up")
    }

    /// The cause, as it came.
    pub fn reason(&self) -> &str {
        &self.0
    }
}

/// One message from a relay.
pub enum Incoming {
    /// A text that is no longer than the protocol allows.
    Text(String),
    /// A message that is no text. It only shows that the relay is there.
    Other,
}

impl Incoming {
    /// The message for a text of any length.
    pub(super) fn from_text(text: &str) -> Self {
        if text.len() <= LARGEST_MESSAGE { Self::Text(text.to_owned()) } else { Self::Other }
    }
}
