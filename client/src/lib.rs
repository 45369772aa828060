//! Hidden-information games for stakes on Ethereum, with no server to trust.
//!
//! A [`game::Game`] supplies its circuits, contracts, secrets and view. A [`Client`] hosts or joins
//! a match of it on a [`chain::Chain`], and a [`Driver`] plays that match to its payout.
//! [`cli::run`] makes a command of any list of games.

#[path = "../core/src/arena/mod.rs"]
pub mod arena;
#[path = "../games/src/battleship/mod.rs"]
pub mod battleship;
#[path = "../core/src/chain/mod.rs"]
pub mod chain;
#[path = "../core/src/channel/mod.rs"]
pub mod channel;
pub mod cli;
#[path = "../core/src/client.rs"]
mod client;
#[path = "../core/src/deployment.rs"]
mod deployment;
#[path = "../core/src/driver/mod.rs"]
mod driver;
#[path = "../core/src/game.rs"]
pub mod game;
#[path = "../games/src/hangman/mod.rs"]
pub mod hangman;
#[path = "../core/src/invitation.rs"]
mod invitation;
#[path = "../core/src/journal/mod.rs"]
mod journal;
#[path = "../core/src/keys/mod.rs"]
mod keys;
#[path = "../games/src/lasers/mod.rs"]
pub mod lasers;
mod line_screen;
#[path = "../core/src/lobby.rs"]
pub mod lobby;
#[path = "../core/src/place.rs"]
mod place;
#[path = "../core/src/relay/mod.rs"]
pub mod relay;
#[path = "../core/src/text.rs"]
mod text;
#[path = "../games/src/world/mod.rs"]
pub mod world;

pub use client::{ChannelTerms, Client, Stakes};
pub use deployment::Deployment;
pub use driver::{Action, DISPUTE_GAS, Driver, Hindrance, Mode, Sent, Step};
pub use invitation::Invitation;
pub use journal::{Entry, Journal, KeyFiles, SeatKey, Tracker};
pub use keys::{KeySet, Keys, Standing, Vault};
