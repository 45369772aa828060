//! What a client and a relay agree on when packets travel as Nostr events (NIP-01).

/// The kind of an event that carries a packet. It is a regular kind, which relays store.
pub const PACKET_KIND: u16 = 4617;
/// The kind of an event that carries a ticket. It is ephemeral, and meant for a mixer alone.
pub const TICKET_KIND: u16 = 24617;
/// What a mixer answers to a ticket.
pub const MIXING: &str = "mixing";
/// The most bytes of one message to or from a relay. Common relays take events of 64 KiB.
pub const LARGEST_MESSAGE: usize = 66_000;
/// The most bytes of a message with an event that expires (NIP-40).
pub const LARGEST_NOTICE: usize = 12_000;
/// The most seconds for which such an event may last.
pub const LONGEST_NOTICE_LIFE: u64 = 600;
