//! The Arena contract: its interface, and a match as its events tell it.

mod bindings;
mod events;
mod played;
mod record;
mod round;
mod storage;
mod terms;

pub use bindings::IArena::{Evidence, Recorded, Resignation, Sitter, Terms};
pub(crate) use bindings::{CREATION_CODE, explain};
pub use bindings::{IArena, IRules};
pub use played::Played;
pub use record::{Ending, Epoch, Record};
pub use round::{Round, Seats};
pub(crate) use storage::{ENDED, digest_of, slots_of};
pub use terms::{LONGEST_OFFER, MOST_SEATS, context};
