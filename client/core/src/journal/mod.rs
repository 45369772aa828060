//! What a player must not lose, in an SQLite database.

mod budgets;
mod database;
mod error;
mod facts;
mod messages;
mod moves;
mod schema;
mod seats;
mod transfer;

pub(crate) use budgets::SeatLedger;
pub use database::{Journal, SendLock, Turn};
pub use error::{Damage, JournalError};
pub(crate) use facts::Fact;
pub use seats::{Entry, SeatKey};
pub use transfer::KeyFiles;
