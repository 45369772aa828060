//! Bulls and cows: each of two players hides four digits, and races to find the other's.

mod choosers;
pub mod circuit;
mod player;

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
use fogbound::arena::Played;
use fogbound::game::{Circuit, Game, LineScreen, Lines, NoMaterials, Playable};
use fogbound_circuits::Arkworks;
pub use player::View;
use verifier_gen::R1cs;

/// The one circuit.
pub const SCORE: Circuit = Circuit {
    name: "score",
    r1cs: || R1cs::of(Arkworks(&circuit::Score::default())),
    verifier_code: include_str!("ScoreVerifier.hex"),
};

/// The game.
pub struct Bulls;

impl Game for Bulls {
    const NAME: &'static str = "bulls";
    const CIRCUITS: &'static [Circuit] = &[SCORE];
    const RULES_CODE: &'static str = include_str!("BullsRules.hex");

    type View = View;
    type Choice = circuit::Code;
    type Player = player::Hand;
}

impl Playable for Bulls {
    const ABOUT: &'static str = "Find four hidden digits before your own are found";
    /// Ten guesses and scores, with both rounds' advances, and a million for the rest.
    const MOST_GAS: u64 = 10 * 550_000 + 1_000_000;

    type Options = NoMaterials;
    type Materials = NoMaterials;
    type Bot = choosers::Sleuth;
    type Lines = choosers::Console;
    type Screen = LineScreen<choosers::Console>;

    fn terms(_: &NoMaterials, _: &Bytes) -> Result<(u8, Bytes)> {
        Ok((2, Bytes::new()))
    }

    fn describe(_: &[u8]) -> String {
        "bulls and cows".into()
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        let mut view = View::default();
        played.iter().try_for_each(|round| view.observe(round))?;
        Ok(choosers::Console::story(&[&view], names))
    }
}
