//! Friendly matches: no chain, no wallet and no stake. `docs/friendly.md` gives the protocol.
//!
//! Each seat runs the game's Rules in its own EVM, on moves that travel over relays with their proofs.
//! A host opens a [`FriendlyOffer`], a guest [`join`]s it, and each gets a [`FriendlySeat`] for a
//! [`Session`](crate::session::Session). An [`Audience`] follows a match, or replays a [`SavedMatch`].

mod applicants;
mod audience;
mod clocks;
mod duties;
mod game;
mod gear;
mod hosting;
mod inbox;
mod joining;
mod judge;
mod kept_offer;
mod key_exchange;
mod messages;
mod post;
mod practice;
mod proofs;
mod publishing;
mod rematch;
mod saved;
mod seat;
mod standing;
mod stepping;
mod transcript;

pub use audience::{Audience, find_match};
pub use game::{FriendlyGame, FriendlyTerms, NETWORK, Proofs, USUAL_CLOCK};
pub use gear::Gear;
pub use hosting::{FriendlyOffer, Listing};
pub use joining::join;
pub use kept_offer::KeptOffer;
pub(crate) use key_exchange::fresh_signer;
pub use practice::practice;
pub use saved::SavedMatch;
pub use seat::FriendlySeat;

pub use crate::error::FriendlyError;

/// The contents of a friendly match's messages, for tests that play a cheater.
#[cfg(feature = "testing")]
pub mod wire {
    pub use super::messages::*;
}
