//! An account that plays in a wallet's place, since moves and disputes cannot wait for a wallet's prompt.
//!
//! The wallet tops it up, and gets back what it does not need. Its key derives from one signature of the
//! wallet's, so that it outlasts the loss of all that a browser has stored.

mod account;
mod file;
mod refund;

pub use account::{KeyRequest, PlayAccount};
pub use file::AccountFileError;
pub use refund::Refund;
