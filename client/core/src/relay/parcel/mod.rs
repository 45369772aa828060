//! Parcels: bytes that are too many for one packet, and travel in pieces.
//!
//! Each piece lies under a topic that is its own hash. An index lists those hashes, and the index's hash is
//! the parcel's digest. So whoever knows the digest can check every piece as it comes, from any relay.

mod courier;
mod error;
mod fetching;
mod packing;
mod progress;
mod sending;

pub use courier::Courier;
pub use error::ParcelError;
pub use packing::{Parcel, piece_topic};
pub use progress::{Progress, as_step};
pub use sending::Sending;
