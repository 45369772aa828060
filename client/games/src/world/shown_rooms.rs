//! Sharing by choice: chosen rooms, with what a friend needs to check them against the record.

use std::fmt;
use std::str::FromStr;

use alloy::primitives::Bytes;
use alloy_rlp::{RlpDecodable, RlpEncodable};
use anyhow::{Context, Result, ensure};
use fogbound_circuits::world::{Position, Room};
use fogbound_core::arena::Played;
use fogbound_core::game::{Player, SecretRng};

use super::game::World;
use super::lines::{describe_room, parse_room};
use super::map::Map;
use super::mode::Mode;
use super::player::WorldPlayer;
use super::view::Progress;

/// The start of the text of shown rooms. Its last character is the format's version.
const PREFIX: &str = "rooms1";

/// Some rooms that one explorer has stood in. It tells nothing of any other room, or of keys held.
#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
pub struct ShownRooms {
    seat: u8,
    rooms: Vec<RoomEvidence>,
}

#[derive(Clone, Debug, PartialEq, Eq, RlpEncodable, RlpDecodable)]
struct RoomEvidence {
    round: u32,
    evidence: Bytes,
}

/// One of some [`ShownRooms`] that agrees with the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShownRoom {
    /// Where it is.
    pub position: Position,
    /// Its facts.
    pub room: Room,
    /// Whether they surely still hold: the dungeon has not shifted, and the explorer remembers.
    pub is_certain: bool,
}

/// Makes the text that shows a friend these rooms, each named as in `15,16`, and nothing else.
pub fn show_rooms<M: Mode>(
    player: &WorldPlayer<M>,
    rooms: &[String],
    rng: &mut dyn SecretRng,
) -> Result<String> {
    let rooms = rooms.iter().map(|room| parse_room(room)).collect::<Result<Vec<_>, _>>()?;
    Ok(ShownRooms::of(player, &rooms, rng)?.to_string())
}

/// Tells what a text from [`show_rooms`] shows. It fails unless these rounds bear that out.
pub fn check_rooms<M: Mode>(played: &[Played], text: &str) -> Result<String> {
    text.parse::<ShownRooms>()?.report::<M>(played)
}

impl ShownRooms {
    /// Gathers the evidence for these rooms. It fails for one in which the explorer has not stood.
    pub fn of<M: Mode>(
        player: &WorldPlayer<M>,
        rooms: &[Position],
        rng: &mut dyn SecretRng,
    ) -> Result<Self> {
        let view = Player::<World<M>>::view(player);
        let visits = player.secrets().visits();
        let evidence_of = |&position: &Position| {
            ensure!(!position.is_hall(), "{position} is in the hall, which everybody knows");
            let last = visits.iter().rfind(|&&(_, visited)| visited == position);
            let &(round, _) = last.with_context(|| format!("you have not stood in {position}"))?;
            Ok(RoomEvidence { round, evidence: player.secrets().evidence(round, rng)?.into() })
        };
        Ok(Self { seat: view.seat, rooms: rooms.iter().map(evidence_of).collect::<Result<_>>()? })
    }

    /// Reads the rooms, and fails unless every one of them is true to these rounds.
    pub fn check<M: Mode>(&self, played: &[Played]) -> Result<Vec<ShownRoom>> {
        let mut progress = Progress::default();
        let mut eras = Vec::new();
        for round in played {
            eras.push(progress.era);
            progress.observe::<M>(round)?;
        }
        let shown = |RoomEvidence { round, evidence }: &RoomEvidence| {
            let at = played.iter().position(|played| played.round.number == *round);
            let at = at.with_context(|| format!("the record does not reach round {round}"))?;
            let (position, room) = M::examine(&played[at], self.seat, evidence)
                .with_context(|| format!("a room is false: it does not match round {round}"))?;
            let is_certain =
                !M::FORGETS && eras[at] == progress.era && !progress.dead.has(self.seat);
            Ok(ShownRoom { position, room, is_certain })
        };
        self.rooms.iter().map(shown).collect()
    }

    /// Checks the rooms against these rounds, and tells them in words and as a map.
    pub fn report<M: Mode>(&self, played: &[Played]) -> Result<String> {
        let shown = self.check::<M>(played)?;
        let seat = self.seat;
        let rounds = played.len();
        let mut lines = vec![format!(
            "Seat {seat} stood in these rooms. {rounds} rounds of the record bear them out."
        )];
        lines.extend(shown.iter().map(|shown| {
            let doubt = if shown.is_certain { "" } else { " It may have changed since." };
            describe_room(shown.position, shown.room) + doubt
        }));
        let rooms = shown.iter().map(|shown| (shown.position, shown.room, shown.is_certain));
        lines.push(Map::of_rooms(rooms.collect()).text());
        Ok(lines.join("\n"))
    }
}

impl fmt::Display for ShownRooms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{PREFIX}{}", alloy::hex::encode(alloy_rlp::encode(self)))
    }
}

impl FromStr for ShownRooms {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text: String = text.split_whitespace().collect();
        let digits = text.strip_prefix(PREFIX);
        let digits = digits.with_context(|| format!("shown rooms start with {PREFIX}"))?;
        let showing =
            alloy::hex::decode(digits).ok().and_then(|rlp| alloy_rlp::decode_exact(rlp).ok());
        showing
            .filter(|showing: &Self| !showing.rooms.is_empty())
            .context("the shown rooms are damaged or cut short")
    }
}
