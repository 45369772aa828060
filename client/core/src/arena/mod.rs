//! The Arena contract: its interface, and a match as its events tell it.

mod bindings;
mod record;
mod round;
mod storage;
mod terms;

pub use bindings::IArena::{Recorded, Resignation, Sitter, Terms};
pub(crate) use bindings::{CREATION_CODE, explain};
pub use bindings::{IArena, IRules};
pub use record::{Ending, Epoch, Played, Record};
pub use round::{Round, Seats};
pub(crate) use storage::{ENDED, digest_of, slots_of};
pub use terms::{LONGEST_OFFER, context};
