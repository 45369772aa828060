//! A channel's packets as Nostr events (NIP-01), and the client of a mixer.

mod event;
mod link;
mod mailbox;
mod mixing;
mod relays;

pub use mixing::with_mixer;
pub use relays::Nostr;
