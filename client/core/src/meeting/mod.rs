//! How players meet on the relays, and come to terms that name every seat.
//!
//! A host signs an [`Offer`], which costs nothing. A guest fills in its own seat, checks the host's keys,
//! and deposits first. The host sees that on the chain, checks the guest's keys, and starts the match
//! with its own deposit. [`Hosting`] and [`Joining`] are the two sides, and [`open_offers`] is the lobby.

mod admissions;
mod announcer;
mod applications;
mod arrivals;
mod caller;
mod exchange;
mod finding;
mod hosting;
mod joining;
mod lobby;
mod messages;
mod observer;
mod offer;
mod signed;
mod stand;
mod starting;
mod table;
mod waiting;

pub(crate) use announcer::Announcer;
pub(crate) use caller::Caller;
pub(crate) use exchange::Supply;
pub use finding::find_match;
pub use hosting::{Hosting, Venue};
pub use joining::Joining;
pub use lobby::{Listed, Lobby, open_offers};
pub(crate) use messages::{
    Application, Phase, Status, application_topic, pass, status_topic, time_after,
};
pub use observer::{News, Observer};
pub(crate) use observer::{Troubles, with_progress};
pub use offer::{AnyInvitation, Offer, PublishedKeys, check_name, offer_id};
pub use signed::Signed;
pub(crate) use signed::Statement;
pub(crate) use starting::{Contact, TICK};
pub use waiting::OpenOffer;

/// The meeting's messages, for tests that play a cheater.
#[cfg(feature = "testing")]
pub mod wire {
    pub use super::messages::*;
}
