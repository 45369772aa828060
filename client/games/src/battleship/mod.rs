//! Battleship: its player, bot and two user interfaces.

mod bot;
mod lines;
mod moves;
mod player;
#[path = "../../../src/games/battleship/screen.rs"]
mod screen;
mod spectator;
mod view;

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
pub use bot::DensityBot;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogbound_circuits::Arkworks;
use fogbound_circuits::battleship::{Fleet, FleetKind, SHOTS_EACH, Setup, Square, Turn};
pub use moves::{SetupMove, TurnMove};
pub use player::Captain;
use verifier_gen::R1cs;
use verifier_gen::evm::word;
pub use view::{Mark, Shot, View, Waters};

use crate::arena::Played;
pub use crate::game::Place;
use crate::game::{Circuit, Game, NoMaterials, Playable};

/// The fleet proof.
pub const SETUP: Circuit = Circuit {
    name: "setup",
    r1cs: || R1cs::of(Arkworks(&Setup::example())),
    verifier_code: include_str!("SetupVerifier.hex"),
};

/// The turn proof.
pub const TURN: Circuit = Circuit {
    name: "turn",
    r1cs: || R1cs::of(Arkworks(&Turn::example())),
    verifier_code: include_str!("TurnVerifier.hex"),
};

/// The game.
pub struct Battleship;

/// What a player decides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Where the ships lie.
    Place(Fleet),
    /// Where to fire.
    Fire(Square),
}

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

impl Game for Battleship {
    const NAME: &'static str = "battleship";
    const CIRCUITS: &'static [Circuit] = &[SETUP, TURN];
    const RULES_CODE: &'static str = include_str!("BattleshipRules.hex");

    type View = View;
    type Choice = Choice;
    type Player = Captain;
}

impl Playable for Battleship {
    const ABOUT: &'static str = "Sink a hidden fleet, with every answer proved";
    /// Every shot, and a million for the deposit, the fleet, the last answer and the payout.
    const MOST_GAS: u64 = SHOTS_EACH as u64 * 265_000 + 1_000_000;

    type Options = Options;
    type Materials = NoMaterials;
    type Bot = DensityBot;
    type Lines = lines::Console;
    type Screen = screen::Bridge;

    fn terms(options: &Options, _: &Bytes) -> Result<(u8, Bytes)> {
        Ok((2, Bytes::from([options.fleet as u8])))
    }

    fn describe(config: &[u8]) -> String {
        let ladder = config == [FleetKind::Ladder as u8];
        format!("battleship with the {} fleet", if ladder { "ladder" } else { "classic" })
    }

    fn match_key(player: &Captain) -> Option<B256> {
        player.match_key().map(|key| word(key.0).into())
    }

    fn commentary(played: &[Played], key: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        spectator::story(played, key, names)
    }
}
