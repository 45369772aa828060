//! All that the page's engine needs of one game, with its types erased.

use std::any::Any;
use std::sync::Arc;

use alloy::primitives::Bytes;
use anyhow::{Context, Result};
use fogbound_circuits::battleship::FleetKind;
use fogbound_core::friendly::FriendlyGame;
use fogbound_core::game::{Blueprint, Game, Programmable};
use fogbound_core::lost::LostSeat;
use fogbound_core::relay::MemoryRelay;
use fogbound_core::session::{Commentary, Presenter, Sandbox};
use fogbound_core::staking::Proposal;
use fogbound_core::text::quoted;
use fogbound_core::{AnyDriver, Error, Invitation, Journal};
use fogbound_games::battleship::{self, Battleship, BattleshipLines, BattleshipPlayer, DensityBot};
use fogbound_games::hangman::{self, FrequencyBot, Hangman, HangmanLines};
use fogbound_games::world::{self, Mode, Open, Traceless, Tracks, World, WorldBot, WorldLines};
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use rand::rngs::OsRng;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::setup::WorldMode;
use crate::stakes::StakedGame;

/// The drivers of all seats of a practice match, in order.
type Drivers<'a> = LocalBoxFuture<'a, Result<Vec<AnyDriver>, Error>>;

/// One game, or one mode of the hidden world.
#[derive(Clone, Copy)]
pub struct Table {
    pub blueprint: Blueprint,
    pub friendly: FriendlyGame,
    pub staked: StakedGame,
    pub presenter: Presenter,
    pub commentary: Commentary,
    /// Does what [`Sandbox::start`] does.
    pub start: fn(&Sandbox, Proposal, Bytes, Arc<Journal>) -> Drivers<'_>,
    /// Does what [`Sandbox::resume`] does.
    pub resume: for<'a> fn(&'a Sandbox, &'a Invitation, Arc<Journal>) -> Drivers<'a>,
    /// Gives the part of the terms that does not travel.
    pub attachment: fn() -> Bytes,
    /// Gives the start for a seat, among so many and with this config, if that seat has a choice to make there.
    pub opening: fn(u8, u8, &[u8]) -> Option<Opening>,
    screen: Screen,
    mode: Option<WorldMode>,
    /// Puts a config into words, which end with a comma if they need one before the sentence goes on.
    pub describe: fn(&[u8]) -> String,
}

/// A seat's first view and choices, which can be shown while the keys are made.
pub struct Opening {
    pub view: Value,
    pub choices: Vec<Value>,
}

impl Opening {
    fn of<G: Programmable>(view: &G::View) -> Self {
        let choices = G::choices(view, &mut OsRng).into_iter().map(|choice| json!(choice));
        Self { view: json!(G::json_view(view)), choices: choices.collect() }
    }
}

/// The screen that draws a game.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ScreenName")]
#[allow(missing_docs, reason = "each variant is named after its game")]
pub enum Screen {
    Battleship,
    Hangman,
    World,
}

/// A match's game and its own terms.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct GameInfo {
    /// The screen that draws it.
    pub screen: Screen,
    /// The mode, if the game is the hidden world.
    pub mode: Option<WorldMode>,
    /// The game and its terms in a few words, such as "battleship with the classic fleet".
    pub description: String,
    /// The number of seats.
    pub seats: u8,
}

impl Table {
    pub fn battleship() -> Self {
        let match_key =
            |player: &dyn Any| player.downcast_ref::<BattleshipPlayer>()?.spectator_key();
        let table = Self::of::<Battleship>(
            Screen::Battleship,
            StakedGame::of::<Battleship>(
                |_, _| battleship::MOST_GAS,
                |_, _| Some(battleship::MOST_TURNS),
            ),
            Presenter::of::<Battleship, DensityBot, BattleshipLines>(),
            Commentary::of::<Battleship>(battleship::commentary, match_key),
            battleship::describe,
        );
        let opening = |seat, _, config: &[u8]| {
            let mut fleets = [FleetKind::Classic, FleetKind::Ladder].into_iter();
            let fleet = fleets.find(|&fleet| *battleship::config(fleet) == config)?;
            Some(Opening::of::<Battleship>(&battleship::View::new(seat, fleet)))
        };
        Self { opening, ..table }
    }

    pub fn hangman() -> Self {
        let table = Self::of::<Hangman>(
            Screen::Hangman,
            StakedGame::of::<Hangman>(
                |_, _| hangman::MOST_GAS,
                |_, config| Some(hangman::most_turns(config)),
            ),
            Presenter::of::<Hangman, FrequencyBot, HangmanLines>(),
            Commentary::of::<Hangman>(
                |played, _, names| hangman::commentary(played, names),
                |_| None,
            ),
            hangman::describe,
        );
        Self { attachment: hangman::english_attachment, ..table }
    }

    pub fn world<M: Mode>() -> Self {
        let table = Self::of::<World<M>>(
            Screen::World,
            StakedGame::of::<World<M>>(
                |seats, config| world::most_gas::<M>(seats, world::Terms::decode(config).limit),
                |seats, config| {
                    Some(world::most_turns::<M>(seats, world::Terms::decode(config).limit))
                },
            ),
            Presenter::of::<World<M>, WorldBot, WorldLines>(),
            Commentary::of::<World<M>>(
                |played, _, names| world::commentary::<M>(played, names),
                |_| None,
            ),
            world::describe::<M>,
        );
        let opening = |seat, seats, config: &[u8]| {
            let view = world::View::new(seat, seats, world::Terms::decode(config));
            Some(Opening::of::<World<M>>(&view))
        };
        Self { opening, mode: serde_json::from_value(M::LABEL.into()).ok(), ..table }
    }

    fn of<G: Game>(
        screen: Screen,
        staked: StakedGame,
        presenter: Presenter,
        commentary: Commentary,
        describe: fn(&[u8]) -> String,
    ) -> Self {
        Self {
            blueprint: Blueprint::of::<G>(),
            friendly: FriendlyGame::of::<G>(),
            staked,
            presenter,
            commentary,
            start: |sandbox, proposal, attachment, journal| {
                let relays = MemoryRelay::default().connector();
                sandbox.start::<G>(proposal, attachment, journal, relays).boxed_local()
            },
            resume: |sandbox, invitation, journal| {
                sandbox.resume::<G>(invitation, journal).boxed_local()
            },
            attachment: Bytes::new,
            opening: |_, _, _| None,
            screen,
            mode: None,
            describe,
        }
    }

    fn all() -> [Self; 5] {
        [
            Self::battleship(),
            Self::hangman(),
            Self::world::<Open>(),
            Self::world::<Traceless>(),
            Self::world::<Tracks>(),
        ]
    }

    /// The match of a seat that was found on a chain, if this page has its game.
    pub fn match_of(seat: &LostSeat, chain_id: u64) -> Result<Option<Invitation>, Error> {
        let of_game = |table: &Self| seat.invitation(&table.blueprint, chain_id).transpose();
        Self::all().iter().find_map(of_game).transpose()
    }

    /// Finds the game with this name, which may be somebody else's text.
    pub fn named(name: &str) -> Result<Self> {
        let table = Self::all().into_iter().find(|table| table.blueprint.name == name);
        table.with_context(|| format!("this page has no game called {}", quoted(name)))
    }

    /// Describes a match of this game, whose config its Rules accept.
    pub fn info(&self, seats: u8, config: &[u8]) -> GameInfo {
        let description = (self.describe)(config).trim_end_matches(',').to_owned();
        GameInfo { screen: self.screen, mode: self.mode, description, seats }
    }
}
