//! A player's personal keys: those that they made, and those of opponents that passed the check.
//!
//! Both kinds are files that are named after their commitment, so a match's terms locate them. What
//! says that the player made some keys is a note in the journal, which no import and no opponent writes.

mod checked;
mod matches;
mod own;
mod ring;
mod store;

pub use ring::{KeyListing, Keyring};
pub use store::{KeyFile, KeyFileStore, MemoryKeyFiles};
