//! Proving keys: from a public seed for development, and from a ceremony for real stakes.

mod blueprint;
mod cache;
mod error;
mod proving;
mod set;
mod verifying;

pub use blueprint::{Blueprint, Circuit};
pub use error::KeyError;
pub use proving::Keys;
pub use set::{KeySet, key_file_name};
pub use verifying::{KeyOrigin, VerifyingKeys};
