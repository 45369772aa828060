//! What a player must not lose, in an SQLite database.
//!
//! Each row has a copy with a checksum in the table `checks`. `rows` reads the two and says which is good,
//! and `store` gets at the database past locks, full disks and corrupt pages. The rest give rows a meaning.

mod budgets;
mod checks;
mod column;
mod damage;
mod database;
mod earlier;
mod earlier_match;
mod earlier_store;
mod error;
mod facts;
mod merge;
mod messages;
mod moves;
mod note;
mod notes;
mod rows;
mod schema;
mod seats;
mod store;
mod tables;
mod transfer;
mod upkeep;
mod waits;

pub(crate) use budgets::SeatLedger;
pub use database::{Journal, SendLock, Turn};
pub use earlier_match::EarlierMatch;
pub use earlier_store::EarlierFile;
pub use error::{Damage, JournalError};
pub(crate) use facts::Fact;
pub use merge::Fork;
pub(crate) use note::{Note, Notes};
pub use seats::{Entry, SeatKey};
pub use store::Disk;
pub use transfer::{Imported, KeyFiles, Source};
