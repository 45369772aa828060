//! How packets and parcels travel: through relays that are trusted for nothing.

mod address;
mod complaint;
mod interface;
mod line;
mod memory;
pub mod nostr;
mod parcel;
mod probe;
mod query;
mod ticket;

pub(crate) use address::of_channel;
pub use address::{
    MOST_RELAYS, RelayError, distinct, is_safe_to_reach, joined_addresses, mark_as_mixer, mixer_of,
    parse_address, parse_addresses, permitted, relays_of, unmarked,
};
pub use complaint::Complaint;
pub(crate) use complaint::joined;
pub use interface::{Connect, Relays};
pub use memory::MemoryRelay;
pub use parcel::{Courier, Parcel, ParcelError, Progress, Sending, as_step, piece_topic};
pub use probe::probe;
pub use query::query;
pub use ticket::{Batch, Credential, Ticket};
