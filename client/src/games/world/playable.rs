//! The world's flags, and the place of its modes in the command.

use std::ops::RangeInclusive;

use alloy::primitives::{B256, Bytes};
use anyhow::{Result, ensure};
use clap::value_parser;
use fogbound_games::world::{
    self, MOVES, Mode, Open, SEATS, Terms, Traceless, Tracks, USUAL_MOVES, World, WorldBot,
    WorldLines, WorldPlayer,
};
use rand::rngs::OsRng;

use super::screen::WorldScreen;
use crate::arena::Played;
use crate::cli::{Listing, Variant};
use crate::game::{Excerpts, NoMaterials, Playable};

/// Lists the game's modes, for the `fog` command.
pub fn listings() -> [Listing; 3] {
    [listing::<Traceless>(), listing::<Open>(), listing::<Tracks>()]
}

fn listing<M: Mode>() -> Listing {
    let variant = Variant { game: "world", mode: M::LABEL, about: M::ABOUT };
    Listing::of::<World<M>>().with_excerpts::<World<M>>().as_variant(variant).on_request()
}

/// The world's own terms.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "world")]
#[command(next_help_heading = "Terms")]
pub struct Options {
    /// How many explorers race, from 2 to 4
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(widen(SEATS)))]
    pub players: u8,
    /// The moves that each has, after which the living share the pot
    #[arg(long, value_name = "N", default_value_t = USUAL_MOVES, value_parser = value_parser!(u16).range(widen(MOVES)))]
    pub moves: u16,
    /// Shift the dungeon after every N moves, in the traceless mode [default: only at a death]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(widen(MOVES)))]
    pub shift: Option<u16>,
}

/// Gives a range the type that clap takes.
fn widen(range: RangeInclusive<impl Into<i64>>) -> RangeInclusive<i64> {
    let (least, most) = range.into_inner();
    least.into()..=most.into()
}

impl<M: Mode> Playable for World<M> {
    const ABOUT: &'static str = world::ABOUT;
    const MOST_GAS: u64 = world::most_gas::<M>(2, USUAL_MOVES);
    const SIDE_BY_SIDE: bool = true;

    type Options = Options;
    type Materials = NoMaterials;
    type Bot = WorldBot;
    type Lines = WorldLines;
    type Screen = WorldScreen;

    fn terms(options: &Options, _: &Bytes) -> Result<(u8, Bytes)> {
        ensure!(M::SHIFTS || options.shift.is_none(), "--shift needs --mode traceless");
        let terms = Terms { limit: options.moves, period: options.shift.unwrap_or_default() };
        Ok((options.players, world::config::<M>(terms)?))
    }

    fn describe(config: &[u8]) -> String {
        world::describe::<M>(config)
    }

    fn most_gas(seats: u8, config: &[u8]) -> u64 {
        world::most_gas::<M>(seats, Terms::decode(config).limit)
    }

    fn most_turns(seats: u8, config: &[u8]) -> Option<u32> {
        Some(world::most_turns::<M>(seats, Terms::decode(config).limit))
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        world::commentary::<M>(played, names)
    }
}

impl<M: Mode> Excerpts for World<M> {
    fn show(player: &WorldPlayer<M>, rooms: &[String]) -> Result<String> {
        world::show_rooms(player, rooms, &mut OsRng)
    }

    fn check(played: &[Played], text: &str) -> Result<String> {
        world::check_rooms::<M>(played, text)
    }
}
