//! Proving keys: from a public seed for development, and from an opponent or a ceremony for real stakes.

mod blueprint;
mod cache;
mod error;
mod outline;
mod personal;
mod proving;
mod set;
mod verifying;

pub use blueprint::{Blueprint, Circuit};
pub use error::KeyError;
pub(crate) use outline::{Outline, circuits_digest};
pub(crate) use personal::verifying_keys_in;
pub use personal::{CheckedKeys, OwnKeys, personal_keys_size};
pub use proving::Keys;
pub use set::{KeySet, key_file_name};
pub use verifying::{KeyOrigin, VerifyingKeys};
