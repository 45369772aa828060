//! Liar's dice: two to eight players roll in secret, and bid on what all their dice show together.

mod bot;
pub mod circuit;
mod lines;
mod player;
mod view;

use alloy::primitives::{B256, Bytes};
use anyhow::Result;
use fogbound::arena::Played;
use fogbound::game::{Circuit, Game, LineScreen, Lines, NoMaterials, Playable, Players};

/// The game of liar's dice.
pub struct Liars;

impl Game for Liars {
    const NAME: &'static str = "liars";
    const CIRCUITS: &'static [Circuit] = &[circuit::COUNT];
    const RULES_CODE: &'static str = include_str!("LiarsRules.hex");
    const HOW_TO_PLAY: &'static str = include_str!("rules.txt");

    type View = view::View;
    type Choice = Option<view::Bid>;
    type Player = player::LiarsPlayer;
}

impl Playable for Liars {
    const ABOUT: &'static str = "Bid on everybody's hidden dice, or call the last bid a lie";
    /// Two seats can play nine hands, over which each can bid or call 171 times.
    const MOST_GAS: u64 = 21_000_000;

    type Options = Players;
    type Materials = NoMaterials;
    type Bot = bot::LiarsBot;
    type Lines = lines::LiarsLines;
    type Screen = LineScreen<Self::Lines>;

    fn terms(options: &Players, _: &Bytes) -> Result<(u8, Bytes)> {
        Ok((options.players, Bytes::new()))
    }

    fn most_gas(seats: u8, _: &[u8]) -> u64 {
        Self::MOST_GAS + 16_000_000 * u64::from(seats.saturating_sub(2))
    }

    /// Counts all rounds, since a channel has each seat sign each. A hand has six bids for each die, which
    /// is 18 a seat on average, one impossible bid by each rival, and a draw, a call and the counts.
    fn most_turns(seats: u8, _: &[u8]) -> Option<u32> {
        Some(1 + (4 * u32::from(seats) + 1) * (19 * u32::from(seats) + 2))
    }

    fn commentary(played: &[Played], _: Option<B256>, names: &[String]) -> Result<Vec<String>> {
        let mut view = view::View::new(names.len());
        played.iter().try_for_each(|round| view.observe(round).map(drop))?;
        Ok(Self::Lines::story(&[&view], names))
    }
}
