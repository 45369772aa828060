//! Battleship's flags, and its place in the command.

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogbound_circuits::battleship::FleetKind;
use fogbound_games::battleship::{self, Battleship, BattleshipLines, BattleshipPlayer, DensityBot};

use super::screen::BattleshipScreen;
use crate::arena::Played;
use crate::game::{NoMaterials, Playable};

/// Battleship's own terms.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The ships' lengths: classic is 5,4,3,3,2 and ladder is 5,4,3,2,1
    #[arg(long, default_value = "classic", help_heading = "Terms", value_parser = fleet_names())]
    pub fleet: FleetKind,
}

fn fleet_names() -> impl TypedValueParser<Value = FleetKind> {
    PossibleValuesParser::new(["classic", "ladder"])
        .map(|name| if name == "ladder" { FleetKind::Ladder } else { FleetKind::Classic })
}

impl Playable for Battleship {
    const ABOUT: &'static str = battleship::ABOUT;
    const MOST_GAS: u64 = battleship::MOST_GAS;

    type Options = Options;
    type Materials = NoMaterials;
    type Bot = DensityBot;
    type Lines = BattleshipLines;
    type Screen = BattleshipScreen;

    fn terms(options: &Options, _: &Bytes) -> Result<(u8, Bytes)> {
        Ok((battleship::SEATS, battleship::config(options.fleet)))
    }

    fn most_turns(_: u8, _: &[u8]) -> Option<u32> {
        Some(battleship::MOST_TURNS)
    }

    fn describe(config: &[u8]) -> String {
        battleship::describe(config)
    }

    fn match_key(player: &BattleshipPlayer) -> Option<B256> {
        player.spectator_key()
    }

    fn commentary(played: &[Played], key: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        battleship::commentary(played, key, names)
    }
}
