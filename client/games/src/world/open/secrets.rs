//! One seat's secrets in the open mode, and what they open.

use std::collections::BTreeMap;

use alloy::primitives::{B256, U256};
use anyhow::{Context, Result};
use fogbound_circuits::Fr;
use fogbound_circuits::gadgets::curve::SecretKey;
use fogbound_circuits::world::open::{Letter, Origin, SOURCES, Sealed};
use fogbound_circuits::world::{Position, Room};

use super::atlas::{self, Atlas};
use super::state::State;
use crate::world::race::{Race, field};

/// The mode in which positions are public and rooms are private. A value holds one seat's secrets, and
/// its copy of the atlas.
pub struct Open {
    pub(super) seat: u8,
    pub(super) secret: Option<SecretKey>,
    /// Its hash chain, from the end that it published.
    pub(super) links: Vec<B256>,
    pub(super) atlas: Atlas,
    /// Each record that it can open, by its public value.
    pub(super) records: BTreeMap<Fr, Sealed>,
    /// The round in which it settled each room, and the room's seed.
    pub(super) visits: BTreeMap<Position, (u32, Fr)>,
    pub(super) keys: Sealed,
    /// What it was told of each source, on its way into a room.
    pub(super) letters: [Option<Letter>; SOURCES],
}

/// Makes a hash chain: the link to publish, and then one for every entry that the match can have.
/// A death can have an entry told again.
pub(super) fn chain(start: B256, seat: u8, race: &Race) -> Vec<B256> {
    let next = |&link: &B256| Some(atlas::hash(link, B256::with_last_byte(seat + 1)));
    let entries = (usize::from(race.limit) + 1) * usize::from(race.seats);
    let mut links: Vec<B256> = std::iter::successors(Some(start), next).take(entries + 1).collect();
    links.reverse();
    links
}

pub(super) fn room_at(position: Position, record: Sealed) -> Option<Room> {
    Some(Room::from_code(record.code)?.at(position))
}

impl Open {
    pub(super) fn secret(&self) -> Result<SecretKey> {
        self.secret.context("this seat has not enrolled")
    }

    /// The opening of a record that this seat knows, or of zero.
    pub(super) fn record(&self, value: U256) -> Result<Sealed> {
        let known = self.records.get(&field(value)).copied();
        known.or(value.is_zero().then(Sealed::default)).context("this seat cannot open a record")
    }

    /// Where the room that this seat is settling comes from, and its record.
    pub(super) fn entered(&self, state: &State) -> Result<(Origin, Sealed)> {
        const UNREADABLE: &str = "a letter cannot be read";
        let entry = &state.entry;
        let secret = self.secret()?;
        let mut origin = Origin::default();
        if !entry.isNew {
            let seed = self.letters[0].and_then(|letter| letter.seed(&secret));
            let room = seed.and_then(|seed| Sealed::open(field(entry.target.room.record), seed));
            return Ok((origin, room.context(UNREADABLE)?));
        }
        origin.random = field(entry.random);
        origin.is_shrine = state.position()?.is_shrine();
        for (source, &value) in entry.sources.iter().enumerate() {
            origin.sources[source] = match self.letters[source] {
                Some(letter) => letter.part(&secret, source).context(UNREADABLE)?,
                None => self.record(value)?,
            };
        }
        Ok((origin, origin.make(&secret)))
    }
}
