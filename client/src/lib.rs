//! Hidden-information games for stakes on Ethereum, with no server to trust.
//!
//! A [`game::Game`] supplies its circuits, contracts, secrets and view. A [`Client`] hosts or joins
//! a match of it on a [`chain::Chain`], and a [`Driver`] plays that match to its payout.
//! [`cli::run`] makes a command of any list of games.

pub mod arena;
pub mod battleship;
pub mod chain;
pub mod channel;
pub mod cli;
mod client;
mod deployment;
mod driver;
pub mod game;
pub mod hangman;
mod invitation;
mod journal;
mod keys;
pub mod lasers;
mod line_screen;
pub mod lobby;
mod place;
pub mod relay;
mod text;
pub mod world;

pub use client::{ChannelTerms, Client, Stakes};
pub use deployment::Deployment;
pub use driver::{Action, DISPUTE_GAS, Driver, Hindrance, Mode, Sent, Step};
pub use invitation::Invitation;
pub use journal::{Entry, Journal, KeyFiles, SeatKey, Tracker};
pub use keys::{KeySet, Keys, Standing, Vault};
