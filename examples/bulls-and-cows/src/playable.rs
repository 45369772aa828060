//! The game's place in the command.

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
use fogbound::arena::Played;
use fogbound::game::{LineScreen, Lines, NoMaterials, Playable};

use crate::bot::BullsBot;
use crate::game::Bulls;
use crate::lines::BullsLines;
use crate::view::View;

impl Playable for Bulls {
    const ABOUT: &'static str = "Find four hidden digits before your own are found";
    /// Ten guesses and scores, with both rounds' advances, and a million for the rest.
    const MOST_GAS: u64 = 10 * 550_000 + 1_000_000;

    type Options = NoMaterials;
    type Materials = NoMaterials;
    type Bot = BullsBot;
    type Lines = BullsLines;
    type Screen = LineScreen<BullsLines>;

    fn terms(_: &NoMaterials, _: &Bytes) -> Result<(u8, Bytes)> {
        Ok((2, Bytes::new()))
    }

    /// A code, and ten guesses with their scores.
    fn most_turns(_: u8, _: &[u8]) -> Option<u32> {
        Some(21)
    }

    fn describe(_: &[u8]) -> String {
        "bulls and cows".into()
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        let mut view = View::default();
        for round in played {
            view.observe(round)?;
        }
        Ok(BullsLines::story(&[&view], names))
    }
}
