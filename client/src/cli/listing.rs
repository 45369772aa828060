//! A game, with the commands that the program has for it.

use anyhow::{Context, Result};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use fogbound_core::friendly::FriendlyGame;
use fogbound_core::game::Blueprint;
use fogbound_core::session::Commentary;

use super::arena_game::{AnyExcerpts, ArenaGame};
use super::attend::Interface;
use super::catalog::{GameInfo, Shortcut, Variant};
use super::commands::{host, join, practice, rematch};
use super::home::Home;
use super::terms::GameTerms;
use crate::game::{Excerpts, Playable};
use crate::json::GameSchemas;

/// A game, as the command sees it.
#[derive(Clone, Copy)]
pub struct Listing {
    pub(super) info: GameInfo,
    pub(super) play: Handler,
    pub(super) demo: Handler,
    pub(super) host: Option<Handler>,
    /// The command that has the game's name.
    pub(super) own: Option<Handler>,
    pub(super) arena: Option<ArenaGame>,
    pub(super) schemas: Option<GameSchemas>,
    /// Gives the line that `fog stats` has for a game without matches.
    pub(super) record: Option<fn(&Home) -> Result<String>>,
}

/// One command of one game.
#[derive(Clone, Copy)]
pub struct Handler {
    /// Adds its flags, and any commands below it.
    pub flags: fn(Command) -> Command,
    /// Runs it with what those flags were given.
    pub run: fn(&Home, &ArgMatches) -> Result<()>,
}

impl Listing {
    /// Lists the game `G`, which is played in the Arena.
    pub fn of<G: Playable>() -> Self {
        let play = Handler {
            flags: |command| {
                G::flags_for_practice(GameTerms::flags::<G, practice::PlayOptions>(command))
            },
            run: practice::play::<G>,
        };
        let demo = Handler {
            flags: GameTerms::flags::<G, practice::DemoOptions>,
            run: practice::demo::<G>,
        };
        let host = Handler { flags: host::flags::<G>, run: host::run::<G> };
        let arena = ArenaGame {
            interface: Interface::of::<G>(),
            friendly: FriendlyGame::of::<G>(),
            commentary: Commentary::of::<G>(G::commentary, |player| {
                G::match_key(player.downcast_ref()?)
            }),
            describe: G::describe,
            materials: G::Materials::augment_args,
            attachment: |flags| G::attachment(&FromArgMatches::from_arg_matches(flags)?),
            check_attachment: G::check_attachment,
            join: join::take_seat::<G>,
            resume: |account, invitation, keys| {
                Box::pin(async move { Ok(account.resume::<G>(invitation, keys).await?.into()) })
            },
            play_on: rematch::after_resuming::<G>,
            excerpts: None,
        };
        let listing = Self::custom(Blueprint::of::<G>(), G::ABOUT, G::MOST_GAS, play, demo);
        let info = GameInfo { has_matches: true, ..listing.info };
        Self { info, host: Some(host), arena: Some(arena), ..listing }
            .with_schemas(G::presenter().json.into())
    }

    /// Lists a game that is not played in the Arena, with its own `play` and `demo`.
    ///
    /// The contract in its blueprint takes the place of the Rules, so that `keys`, `setup` and `deploy`
    /// serve it too. `most_gas` is the most that one player can need.
    pub fn custom(
        blueprint: Blueprint,
        about: &'static str,
        most_gas: u64,
        play: Handler,
        demo: Handler,
    ) -> Self {
        let info = GameInfo {
            blueprint,
            about,
            most_gas,
            variant: None,
            is_usual: true,
            has_matches: false,
            shortcuts: &[],
        };
        Self { info, play, demo, host: None, own: None, arena: None, schemas: None, record: None }
    }

    /// Adds a command that has the game's name, as `fog lasers` does.
    pub fn with_command(self, command: Handler) -> Self {
        Self { own: Some(command), ..self }
    }

    /// Gives `fog schema` the forms of a custom game's view and choices.
    pub fn with_schemas(self, schemas: GameSchemas) -> Self {
        Self { schemas: Some(schemas), ..self }
    }

    /// Lets the players of `G`, which must be the listed game, show excerpts of what they know.
    pub fn with_excerpts<G: Excerpts>(self) -> Self {
        let excerpts = Some(AnyExcerpts {
            show: |player, parts| {
                G::show(player.downcast_ref().context("that is another game")?, parts)
            },
            check: G::check,
        });
        Self { arena: self.arena.map(|game| ArenaGame { excerpts, ..game }), ..self }
    }

    /// Adds entries to the menu, such as a daily challenge.
    pub fn with_shortcuts(self, shortcuts: &'static [Shortcut]) -> Self {
        Self { info: GameInfo { shortcuts, ..self.info }, ..self }
    }

    /// Gives `fog stats` a line about the player's progress in a custom game.
    pub fn with_record(self, record: fn(&Home) -> Result<String>) -> Self {
        Self { record: Some(record), ..self }
    }

    /// Lists it as one mode of a game.
    pub fn as_variant(self, variant: Variant) -> Self {
        Self { info: GameInfo { variant: Some(variant), ..self.info }, ..self }
    }

    /// Includes it in a ceremony or a deployment only for those who name it, because its keys are large.
    pub fn on_request(self) -> Self {
        Self { info: GameInfo { is_usual: false, ..self.info }, ..self }
    }
}
