//! What a seat leaves with relays of its own choice, so that it can be rebuilt from its wallet alone.
//!
//! That is its belongings, which are sent once, and the messages of its channel. Both are encrypted, and lie
//! under topics that only the account can work out. The secrets of its moves are in the moves' seals.

mod belongings;
mod choice;
mod keeper;
mod lock;
mod post;

pub use belongings::Belongings;
pub(crate) use choice::backup_relays;
pub(crate) use keeper::Keeper;
