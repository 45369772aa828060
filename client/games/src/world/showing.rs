//! Sharing by choice: chosen rooms, with what a friend needs to check them against the record.

use std::fmt;
use std::str::FromStr;

use alloy::primitives::Bytes;
use alloy_rlp::{RlpDecodable, RlpEncodable};
use anyhow::{Context, Result, ensure};
use fogbound_circuits::world::{Position, Room};

use super::chart::Chart;
use super::lines::describe;
use super::{Explorer, Mode, Progress, World};
use crate::arena::Played;
use crate::game::{Player, SecretRng};
use crate::text::quoted;

/// Its last character is the format's version.
const PREFIX: &str = "rooms1";

/// Some rooms that one explorer has stood in. It tells nothing of any other room, or of keys held.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct Showing {
    seat: u8,
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
struct Piece {
    round: u32,
    evidence: Bytes,
}

/// A room of a [`Showing`] that agrees with the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Where it is.
    pub position: Position,
    /// Its facts.
    pub room: Room,
    /// Whether they surely still hold: the dungeon has not shifted, and the explorer remembers.
    pub is_certain: bool,
}

/// Reads a room's place as the map gives it, such as `15,16`.
pub(super) fn parse_room(text: &str) -> Result<Position> {
    let numbers =
        text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    numbers.and_then(|(x, y)| Position::new(x, y)).with_context(|| {
        format!("{} is no room: give its column and row, from 0 to 31, as in 15,16", quoted(text))
    })
}

impl Showing {
    /// Fails for a room in which the explorer has not stood.
    pub fn of<M: Mode>(
        explorer: &Explorer<M>,
        rooms: &[Position],
        rng: &mut dyn SecretRng,
    ) -> Result<Self> {
        let view = Player::<World<M>>::view(explorer);
        let piece = |&position: &Position| {
            ensure!(!position.is_hall(), "{position} is in the hall, which everybody knows");
            ensure!(view.rooms.contains_key(&position), "you have not stood in {position}");
            let (round, evidence) = explorer.secrets().evidence(position, rng)?;
            Ok(Piece { round, evidence: evidence.into() })
        };
        Ok(Self { seat: view.seat, pieces: rooms.iter().map(piece).collect::<Result<_>>()? })
    }

    /// The rooms, if every one of them is true to these rounds.
    pub fn check<M: Mode>(&self, played: &[Played]) -> Result<Vec<Shown>> {
        let (mut progress, mut eras) = (Progress::default(), Vec::new());
        for round in played {
            eras.push(progress.era);
            progress.observe::<M>(round)?;
        }
        let shown = |Piece { round, evidence }: &Piece| {
            let at = played.iter().position(|played| played.round.number == *round);
            let at = at.with_context(|| format!("the record does not reach round {round}"))?;
            let (position, room) = M::examine(&played[at], self.seat, evidence)
                .with_context(|| format!("a room is false: it does not match round {round}"))?;
            let is_certain =
                !M::FORGETS && eras[at] == progress.era && !progress.dead.has(self.seat);
            Ok(Shown { position, room, is_certain })
        };
        self.pieces.iter().map(shown).collect()
    }

    /// [`Self::check`], in words and as a map.
    pub fn report<M: Mode>(&self, played: &[Played]) -> Result<String> {
        let shown = self.check::<M>(played)?;
        let (seat, rounds) = (self.seat, played.len());
        let mut lines = vec![format!(
            "Seat {seat} stood in these rooms. {rounds} rounds of the record bear them out."
        )];
        lines.extend(shown.iter().map(|shown| {
            let doubt = if shown.is_certain { "" } else { " It may have changed since." };
            describe(shown.position, shown.room) + doubt
        }));
        let rooms = shown.iter().map(|shown| (shown.position, shown.room, shown.is_certain));
        lines.push(Chart::of_rooms(rooms.collect()).text());
        Ok(lines.join("\n"))
    }
}

impl fmt::Display for Showing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{PREFIX}{}", alloy::hex::encode(alloy_rlp::encode(self)))
    }
}

impl FromStr for Showing {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text: String = text.split_whitespace().collect();
        let digits = text.strip_prefix(PREFIX);
        let digits = digits.with_context(|| format!("shown rooms start with {PREFIX}"))?;
        let showing =
            alloy::hex::decode(digits).ok().and_then(|rlp| alloy_rlp::decode_exact(rlp).ok());
        showing
            .filter(|showing: &Self| !showing.pieces.is_empty())
            .context("the shown rooms are damaged or cut short")
    }
}
