//! How a channel's packets travel: through relays that are trusted for nothing.

mod address;
mod interface;
mod memory;
pub mod nostr;
mod ticket;

pub use address::{
    RelayError, mark_as_mixer, mixer_of, parse_address, parse_addresses, relays_of, unmarked,
};
pub use interface::{Connect, Relays};
pub use memory::MemoryRelay;
pub use ticket::{Batch, Credential, Ticket};
