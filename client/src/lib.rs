//! Hidden-information games for stakes on Ethereum, with no server to trust.
//!
//! This package is the `fog` command, and the one dependency of a game in another crate. It re-exports
//! the engine of `fogbound-core`, the clients of `fogbound-net` and the games of `fogbound-games`.
//!
//! A [`game::Game`] supplies its circuits, contracts, secrets and view. A [`Client`] hosts or joins
//! a match of it on a [`chain::Chain`], and a [`session::Session`] plays that match to its payout.
//! [`cli::run`] makes a command of any list of games.
//!
//! Here two bots play hangman on the embedded chain, with real proofs:
//!
//! ```
//! use std::sync::Arc;
//!
//! use fogbound::game::{Blueprint, Playable};
//! use fogbound::hangman::{Hangman, Legs, Options, Role, WordList};
//! use fogbound::relay::MemoryRelay;
//! use fogbound::session::{Control, Sandbox, Session};
//! use fogbound::staking::{Proposal, USUAL_STAKE};
//! use fogbound::{Journal, Keys, Stakes};
//!
//! # pollster::block_on(async {
//! let keys = Keys::development(&Blueprint::of::<Hangman>(), None, &|_| ())?;
//! let sandbox = Sandbox::embedded(Arc::new(keys), 2).await?;
//!
//! let words = WordList::parse(b"fog\nbog\ndog")?.attachment();
//! let (seats, config) = Hangman::terms(&Options { role: Role::Guesser, legs: Legs::One }, &words)?;
//! let proposal = Proposal { stakes: Stakes::for_practice(USUAL_STAKE), seats, config };
//! let journal = Arc::new(Journal::in_memory()?);
//! let relays = MemoryRelay::default().connector();
//! let drivers = sandbox.start::<Hangman>(proposal, words, journal, relays).await?;
//!
//! let mut session = Session::practice(drivers, Hangman::presenter(), Control::Bot, None, "the embedded chain");
//! while !session.next().await?.is_finished {}
//! // With three words to choose from, the guesser cannot run out of lives.
//! assert_eq!(session.snapshot().winners, Some(vec![0]));
//! # anyhow::Ok(()) }).unwrap();
//! ```

pub mod cli;
pub mod files;
pub mod game;
mod games;
pub mod json;
mod seat;
mod terminal;
mod words;

pub use fogbound_core::{
    Action, AnyDriver, Belongings, ChannelState, ChannelTerms, CheckedKeys, Client, Damage,
    Deployment, DeploymentError, Driver, Entry, Error, Follower, Fork, Imported, Invitation,
    InvitationError, Journal, JournalError, KeyError, KeyFile, KeyFileStore, KeyFiles, KeyListing,
    KeyOrigin, KeySet, Keyring, Keys, MemoryKeyFiles, OwnKeys, ResignError, SealedMove, SeatKey,
    Seating, Sent, Stakes, StallReason, Standing, StepResult, Tracker, Vault, VerifyingKeys, cache,
    channel, clock, friendly, meeting, personal_keys_size, play_account, reopen_forked, retry,
    session, staking, talk, text, units, wake,
};
pub use fogbound_games::Day;
pub use games::{battleship, hangman, lasers, world};

/// The Arena contract: its interface, and a match as its events tell it.
pub mod arena {
    pub use fogbound_core::Follower;
    pub use fogbound_core::arena::*;
}

/// What a client needs of a chain, with one in this process and one behind JSON-RPC.
pub mod chain {
    pub use fogbound_core::chain::*;
    pub use fogbound_net::Rpc;
}

/// How a channel's packets travel, with a client of Nostr relays and a relay of one's own.
pub mod relay {
    pub use fogbound_core::relay::*;
    pub use fogbound_net::{Nostr, with_mixer};
    pub use fogbound_relay::{
        AddressRange, ForwardingHeader, NotARange, Server, Settings, TrustedProxies,
    };
}
