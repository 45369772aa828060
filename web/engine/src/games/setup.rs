//! The games and terms that a visitor can ask for.

use alloy::primitives::Bytes;
use anyhow::{Result, ensure};
use fogbound_circuits::battleship::FleetKind;
use fogbound_games::hangman::{self, Legs, Role};
use fogbound_games::world::{self, Mode, Open, Traceless, Tracks};
use fogbound_games::{Day, battleship};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::table::Table;

/// A game with its own terms.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "game", rename_all = "snake_case", deny_unknown_fields)]
pub enum Setup {
    /// Battleship.
    Battleship {
        /// The ships' lengths.
        fleet: FleetName,
    },
    /// Hangman, with the English word list.
    Hangman {
        /// Whether the visitor hides the word in the first leg. Otherwise they guess it.
        sets_first: bool,
        /// Whether the roles are swapped for a second word.
        has_two_legs: bool,
    },
    /// The word that is the same for everybody on one day, against a bot.
    DailyWord {
        /// The date, such as 2027-03-01. Without one it is today's, in UTC.
        day: Option<String>,
    },
    /// The hidden world.
    World {
        /// The protocol, which decides what explorers learn of each other.
        mode: WorldMode,
        /// How many explorers race, from 2 to 4.
        players: u8,
        /// The moves that each has, if not the usual number.
        moves: Option<u16>,
        /// The moves after which a traceless dungeon shifts, if it does so without a death.
        shift: Option<u16>,
    },
}

/// The lengths of battleship's ships.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FleetName {
    /// The ships have 5, 4, 3, 3 and 2 squares.
    Classic,
    /// The ships have 5, 4, 3, 2 and 1 squares.
    Ladder,
}

/// A protocol of the hidden world.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/world.md describes the modes")]
pub enum WorldMode {
    Open,
    Traceless,
    Tracks,
}

/// A match's game and terms, as the engine takes them.
pub struct GameTerms {
    pub table: Table,
    pub seats: u8,
    pub config: Bytes,
}

impl Setup {
    /// The terms that it stands for. It fails if the game has no such terms.
    pub fn terms(&self) -> Result<GameTerms> {
        match *self {
            Self::Battleship { fleet } => Ok(GameTerms {
                table: Table::battleship(),
                seats: battleship::SEATS,
                config: battleship::config(fleet.into()),
            }),
            Self::Hangman { sets_first, has_two_legs } => hangman_terms(
                if sets_first { Role::Setter } else { Role::Guesser },
                if has_two_legs { Legs::Two } else { Legs::One },
            ),
            Self::DailyWord { .. } => hangman_terms(Role::Guesser, Legs::One),
            Self::World { mode, players, moves, shift } => {
                let limit = moves.unwrap_or(world::USUAL_MOVES);
                let terms = world::Terms { limit, period: shift.unwrap_or_default() };
                match mode {
                    WorldMode::Open => world_terms::<Open>(players, terms),
                    WorldMode::Traceless => world_terms::<Traceless>(players, terms),
                    WorldMode::Tracks => world_terms::<Tracks>(players, terms),
                }
            }
        }
    }

    /// The day whose word is to be guessed, if this is a daily word.
    pub fn day(&self) -> Result<Option<Day>> {
        let Self::DailyWord { day } = self else { return Ok(None) };
        let today = Day::today();
        let day = day.as_deref().map_or(Ok(today), str::parse)?;
        ensure!(day <= today, "that day's word is not out yet: in UTC, today is {today}");
        Ok(Some(day))
    }
}

fn hangman_terms(role: Role, legs: Legs) -> Result<GameTerms> {
    let table = Table::hangman();
    let config = hangman::config(role, legs, &(table.attachment)())?;
    Ok(GameTerms { table, seats: hangman::SEATS, config })
}

fn world_terms<M: Mode>(seats: u8, terms: world::Terms) -> Result<GameTerms> {
    let (players, moves) = (world::SEATS, world::MOVES);
    ensure!(
        players.contains(&seats),
        "a race has {} to {} explorers",
        players.start(),
        players.end()
    );
    ensure!(moves.contains(&terms.limit), "a race has {} to {} moves", moves.start(), moves.end());
    Ok(GameTerms { table: Table::world::<M>(), seats, config: world::config::<M>(terms)? })
}

impl From<FleetName> for FleetKind {
    fn from(name: FleetName) -> Self {
        match name {
            FleetName::Classic => Self::Classic,
            FleetName::Ladder => Self::Ladder,
        }
    }
}
