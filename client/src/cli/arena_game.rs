//! What the commands that name no game need of the game that a match turns out to be of.

use std::any::Any;
use std::pin::Pin;
use std::sync::Arc;

use alloy::primitives::Bytes;
use anyhow::{Context, Result, anyhow};
use clap::{ArgMatches, Command};
use fogbound_core::arena::Played;
use fogbound_core::friendly::FriendlyGame;
use fogbound_core::meeting::AnyInvitation;
use fogbound_core::session::{Commentary, Presenter, StakedRematch};
use fogbound_core::staking::StakeError;
use fogbound_core::{AnyDriver, Error, Invitation, KeySet, Keys};

use super::account::Account;
use super::attend::{Interface, SeatOptions};
use super::gas::GasOptions;
use super::home::Home;

/// A driver that is being made.
pub(super) type Resuming<'a> = Pin<Box<dyn Future<Output = Result<AnyDriver, Error>> + 'a>>;

/// A game that is played in the Arena, with its types erased.
#[derive(Clone, Copy)]
pub(super) struct ArenaGame {
    pub interface: Interface,
    pub friendly: FriendlyGame,
    pub commentary: Commentary,
    /// Puts any config into words.
    pub describe: fn(&[u8]) -> String,
    /// Adds the game's own flags to `fog join` or `fog rebuild`.
    pub materials: fn(Command) -> Command,
    /// Reads the attachment that those flags name.
    pub attachment: fn(&ArgMatches) -> Result<Bytes>,
    /// Fails unless an attachment is the one that a config stands for.
    pub check_attachment: fn(&[u8], &Bytes) -> Result<()>,
    /// Takes a seat, with the flags of `fog join`, and plays it.
    pub join: fn(&Account, Option<&KeySet>, AnyInvitation, &ArgMatches) -> Result<()>,
    /// Makes the driver of a match that the journal knows.
    pub resume: for<'a> fn(&'a Account, &'a Invitation, Arc<Keys>) -> Resuming<'a>,
    /// Offers or joins a rematch for stakes, and plays it.
    pub play_on: fn(&Account, StakedRematch, &GasOptions, &SeatOptions) -> Result<()>,
    pub excerpts: Option<AnyExcerpts>,
}

/// The [`Excerpts`](crate::game::Excerpts) of some game.
#[derive(Clone, Copy)]
pub(super) struct AnyExcerpts {
    /// Takes the game's player, and the parts to show.
    pub show: fn(&dyn Any, &[String]) -> Result<String>,
    pub check: fn(&[Played], &str) -> Result<String>,
}

impl ArenaGame {
    /// Adds the flags that take the game's attachment to the error that asks for another one.
    pub fn name_materials(
        materials: fn(Command) -> Command,
        error: anyhow::Error,
    ) -> anyhow::Error {
        let materials = materials(Command::new("materials"));
        let flags: Vec<&str> =
            materials.get_arguments().filter_map(|flag| flag.get_long()).collect();
        match error.downcast_ref() {
            Some(Error::Stake(StakeError::OtherAttachment(_))) if !flags.is_empty() => {
                anyhow!("{error}, and pass it to --{}", flags.join(" or --"))
            }
            _ => error,
        }
    }

    pub fn presenter(&self) -> Presenter {
        self.interface.presenter
    }

    /// The driver of a match that the journal knows. It goes on trying while the node fails.
    pub fn driver(&self, account: &Account, invitation: &Invitation) -> Result<AnyDriver> {
        let keys = account.keys_of(invitation)?;
        Ok(account.node.persist(async || (self.resume)(account, invitation, keys.clone()).await)?)
    }

    /// How the game with this name shows rooms. It fails if the game has none.
    pub fn rooms(&self, name: &str) -> Result<AnyExcerpts> {
        self.excerpts.with_context(|| format!("{name} has no rooms"))
    }
}

/// A program's games that are played in the Arena, each with its name.
pub(super) struct ArenaGames(pub Vec<(&'static str, ArenaGame)>);

impl ArenaGames {
    /// The game with this name, which may be somebody else's text.
    pub fn find(&self, home: &Home, name: &str) -> Result<ArenaGame> {
        let name = home.game(name)?.blueprint.name;
        let found = self.0.iter().find(|(known, _)| *known == name);
        found.map(|(_, game)| *game).with_context(|| format!("{name} is not played in matches"))
    }
}
