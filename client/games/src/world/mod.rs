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
#[path = "../../../src/games/world/screen.rs"]
mod screen;
mod showing;
mod story;
pub mod traceless;
pub mod tracks;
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
use rand::rngs::OsRng;
pub use showing::{Showing, Shown};
pub use story::{Deed, Event};
pub use traceless::Traceless;
pub use tracks::Tracks;
pub use view::{Progress, Seen, Traces, View};

use crate::arena::{Played, Round};
use crate::cli::{Listing, Variant};
use crate::game::{Circuit, Game, NoMaterials, Playable};

const USUAL_LIMIT: u16 = 160;

/// The game's modes, for the `fog` command.
pub fn listings() -> [Listing; 3] {
    fn listing<M: Mode>(mode: &'static str, about: &'static str) -> Listing {
        Listing::of::<World<M>>().as_variant(Variant { game: "world", mode, about }).on_request()
    }
    [
        listing::<Traceless>(
            "traceless",
            "All move at once, and nothing shows where anybody has been",
        ),
        listing::<Open>(
            "open",
            "Explorers take turns and see each other, but not each other's rooms",
        ),
        listing::<Tracks>("tracks", "Explorers take turns unseen, leave footprints, and forget"),
    ]
}

/// Three moves more than the limit cover the start, the last claim, and asking again after deaths.
const fn most_gas<M: Mode>(seats: u8, limit: u16) -> u64 {
    (limit as u64 + 3) * (M::MOVE_GAS + (seats as u64).saturating_sub(1) * M::RIVAL_GAS) + 1_000_000
}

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
    #[arg(long, value_name = "N", default_value_t = USUAL_LIMIT, value_parser = value_parser!(u16).range(1..=1000))]
    pub moves: u16,
    /// Shift the dungeon after every N moves, in the traceless mode [default: only at a death]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    pub shift: Option<u16>,
}

impl<M: Mode> Game for World<M> {
    const NAME: &'static str = M::NAME;
    const CIRCUITS: &'static [Circuit] = M::CIRCUITS;
    const RULES_CODE: &'static str = M::RULES_CODE;
    const GATHERS: Option<fn(&Round) -> bool> = M::GATHERS;

    type View = View;
    type Choice = Step;
    type Player = Explorer<M>;
}

impl<M: Mode> Playable for World<M> {
    const ABOUT: &'static str = "Race through a dungeon that nobody built and nobody knows";
    const MOST_GAS: u64 = most_gas::<M>(2, USUAL_LIMIT);
    const SIDE_BY_SIDE: bool = true;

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

    fn most_gas(seats: u8, config: &[u8]) -> u64 {
        most_gas::<M>(seats, Terms::decode(config).limit)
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

    fn show_rooms(explorer: &Explorer<M>, rooms: &[String]) -> Result<String> {
        let rooms =
            rooms.iter().map(|room| showing::parse_room(room)).collect::<Result<Vec<_>>>()?;
        Ok(Showing::of(explorer, &rooms, &mut OsRng)?.to_string())
    }

    fn check_rooms(played: &[Played], text: &str) -> Result<String> {
        text.parse::<Showing>()?.report::<M>(played)
    }
}
