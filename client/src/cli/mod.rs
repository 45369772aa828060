//! The `fog` command, for any list of games.
//!
//! [`run`] takes a [`Listing`] of each game. A game that is played in the Arena needs only
//! [`Listing::of`]. The rest of this module serves one with a contract and commands of its own, as lasers
//! is: see [`Listing::custom`].

mod account;
mod arena_game;
mod attend;
mod catalog;
mod commands;
mod deploying;
mod earlier;
mod elsewhere;
mod folders;
mod friendly;
mod gas;
mod ground;
mod home;
mod key_options;
mod link;
mod listing;
mod menu;
mod node;
mod powers;
mod relays;
mod routes;
mod run;
mod sandbox;
mod terms;
mod tracking;
mod unflagged;
mod wallet;

pub use account::{Account, AccountOptions};
pub use catalog::{Shortcut, Variant};
pub use deploying::offer_deployment;
pub use gas::GasOptions;
pub use home::Home;
pub use key_options::{KeysOptions, makers};
pub use listing::{Handler, Listing};
pub use node::{Node, NodeOptions};
pub use relays::{chosen_relays, parse_typed as parse_relay};
pub use run::{run, run_with};
pub use sandbox::open_sandbox;

pub use crate::terminal::{
    FOG, FullScreen, Program, confirm, has_screen, key_line, note, outline, panel, read_lines, say,
};
