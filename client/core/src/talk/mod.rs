//! Table talk: names, presence, fixed phrases, secrets after the end, and the wish for a rematch.
//!
//! Nothing here decides a match. Each seat signs a *card* that holds all that it has to say, and replaces it
//! with a newer one whenever that changes. So a card that is lost or repeated does no harm. Talk has a
//! connection and a topic of its own, and gives way to the moves where a relay limits its rate.

mod card;
mod listening;
mod neighbour;
mod phrase;
mod speaking;
mod table;

pub use neighbour::{Presence, Remark, RemarkKind};
pub use phrase::Phrase;
pub(crate) use speaking::Voice;
pub(crate) use table::Talk;

/// The cards and their topics, for tests that play a cheater.
#[cfg(feature = "testing")]
pub mod wire {
    pub use super::card::*;
}
