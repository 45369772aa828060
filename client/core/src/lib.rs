//! Fogbound's engine: hidden-information games for stakes on Ethereum, with no server to trust.
//!
//! It knows no terminal, disk or network, and runs in WebAssembly too. A front end gives it a
//! [`chain::Chain`], [`relay::Relays`], a [`clock::Clock`] and a [`Journal`].
//!
//! A [`game::Game`] supplies its circuits, contracts, secrets and view. A [`Client`] hosts or joins a match
//! of it, and gives a [`Driver`] that plays one seat step by step. A [`session::Session`] runs drivers for
//! a front end, which only shows its snapshots and sends it commands. It runs the seats of [`friendly`]
//! matches too, which need no chain.
//!
//! This front end plays any game by taking the first choice that it is offered:
//!
//! ```
//! use fogbound_core::Error;
//! use fogbound_core::session::{Command, Session};
//!
//! async fn play(mut session: Session) -> Result<Vec<u8>, Error> {
//!     loop {
//!         let snapshot = session.next().await?;
//!         if snapshot.is_finished {
//!             return Ok(snapshot.winners.unwrap_or_default());
//!         }
//!         if let Some(question) = snapshot.question {
//!             let choice = question.choices[0].clone().into();
//!             session.commands().send(Command::Choose { round: snapshot.round, choice });
//!         }
//!     }
//! }
//! ```

pub mod arena;
mod backup;
pub mod cache;
pub mod chain;
pub mod channel;
mod client;
pub mod clock;
pub mod credits;
mod deployment;
mod driver;
mod error;
mod follower;
pub mod friendly;
pub mod game;
mod invitation;
mod journal;
mod keyring;
mod keys;
pub mod lost;
pub mod meeting;
pub mod play_account;
pub mod relay;
pub mod retry;
mod seal;
pub mod session;
pub mod staking;
pub mod talk;
pub mod text;
mod tracker;
pub mod units;
mod vault;
pub mod wake;

pub use backup::Belongings;
pub use client::{Client, Seating};
pub use deployment::{Deployment, DeploymentError};
pub use driver::{
    Action, AnyDriver, ChannelState, Driver, ResignError, Sent, StallReason, StepResult,
};
pub use error::Error;
pub use follower::Follower;
pub use invitation::{Invitation, InvitationError};
pub use journal::{
    Damage, Disk, EarlierFile, EarlierMatch, Entry, Fork, Imported, Journal, JournalError,
    KeyFiles, SeatKey, SendLock, Source, Turn,
};
pub use keyring::{KeyFile, KeyFileStore, KeyListing, Keyring, MemoryKeyFiles};
pub use keys::{
    CheckedKeys, KeyError, KeyOrigin, KeySet, Keys, OwnKeys, VerifyingKeys, key_file_name,
    personal_keys_size,
};
pub use seal::SealedMove;
pub use staking::{ChannelTerms, Stakes};
pub use tracker::{Tracker, reopen_forked};
pub use vault::{KeyStore, Standing, Vault};
