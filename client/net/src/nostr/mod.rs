//! A channel's packets as Nostr events (NIP-01), and the client of a mixer.
//!
//! Each relay has a `Link`, which moves texts over its socket, and a `Conversation`, which decides what
//! those texts are and does no I/O. A `Mailbox` shares the conversation between the link and the match.

mod answer;
mod backoff;
mod conversation;
mod event;
mod link;
mod login;
mod mailbox;
mod mixing;
mod outbox;
mod pace;
mod pulse;
mod relays;
mod subscription;

pub use mixing::with_mixer;
pub use relays::Nostr;
