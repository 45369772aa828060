//! The hidden world: a dungeon that nobody built and nobody knows.
//!
//! Each [`Mode`] is a protocol with Rules and keys of its own, and [`World`] makes a game of it. The
//! view, the bot and the two user interfaces serve all modes.

mod bot;
mod chart;
mod explorer;
mod lines;
pub mod open;
mod race;
mod screen;
mod showing;
mod story;
pub mod traceless;
mod view;

use std::marker::PhantomData;

use alloy::primitives::{B256, Bytes};
use anyhow::{Result, ensure};
pub use bot::Scout;
use clap::value_parser;
pub use explorer::{Draft, Explorer, Mode};
use fogbound_circuits::world::Step;
pub use open::Open;
pub use race::{Race, Terms};
pub use showing::{Showing, Shown};
pub use story::{Deed, Event};
pub use traceless::Traceless;
pub use view::{Progress, Seen, View};

use crate::arena::Played;
use crate::game::{Circuit, Game, NoMaterials, Playable};

/// The game, in the mode `M`.
pub struct World<M>(PhantomData<M>);

/// The world's own terms.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "world")]
#[command(next_help_heading = "Terms")]
pub struct Options {
    /// How many explorers race, from 2 to 4
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(2..=4))]
    pub players: u8,
    /// The moves that each has, after which the living share the pot
    #[arg(long, value_name = "N", default_value_t = 160, value_parser = value_parser!(u16).range(1..=1000))]
    pub moves: u16,
    /// Shift the dungeon after every N moves, in the traceless mode [default: only at a death]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    pub shift: Option<u16>,
}

impl<M: Mode> Game for World<M> {
    const NAME: &'static str = M::NAME;
    const CIRCUITS: &'static [Circuit] = M::CIRCUITS;
    const RULES_CODE: &'static str = M::RULES_CODE;

    type View = View;
    type Choice = Step;
    type Player = Explorer<M>;
}

impl<M: Mode> Playable for World<M> {
    const ABOUT: &'static str = "Race through a dungeon that nobody built and nobody knows";
    const MOST_GAS: u64 = 161 * M::MOVE_GAS + 1_000_000;

    type Options = Options;
    type Materials = NoMaterials;
    type Bot = Scout;
    type Lines = lines::Console;
    type Screen = screen::Lantern;

    fn terms(options: &Options, _: &Bytes) -> Result<(u8, Bytes)> {
        ensure!(M::SHIFTS || options.shift.is_none(), "--shift needs --mode traceless");
        let terms = Terms { limit: options.moves, period: options.shift.unwrap_or_default() };
        Ok((options.players, terms.encode(M::SHIFTS)))
    }

    fn describe(config: &[u8]) -> String {
        let Terms { limit, period } = Terms::decode(config);
        let shifts =
            if period == 0 { String::new() } else { format!(" and a shift every {period}") };
        format!("{} with {limit} moves each{shifts},", M::NAME)
    }

    /// No one key opens a world. See [`Showing`].
    fn match_key(_: &Explorer<M>) -> Option<B256> {
        None
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        let mut progress = Progress::default();
        played.iter().try_for_each(|round| progress.observe::<M>(round))?;
        Ok(progress.events.iter().map(|event| event.tell(names)).collect())
    }
}
