//! The matches that a journal knows, and how far each has been followed.

use std::collections::BTreeSet;

use alloy::primitives::{Address, B256, Bytes, keccak256};
use rusqlite::{Connection, Result};

use super::column::Column;
use super::database::Journal;
use super::error::{Damage, JournalError, Part};
use super::note::Note;
use super::rows::{self, Row, Wanted};
use super::tables::{AttachmentRecord, ProgressRecord, SeatRecord};
use crate::game::Seat;
use crate::invitation::Invitation;

/// A match that a player has entered, or was about to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its name within the journal.
    pub key: SeatKey,
    /// The match.
    pub invitation: Invitation,
    /// The account that plays it.
    pub player: Address,
    /// Whether it is over for this player, beyond the reach of a reorg.
    pub closed: bool,
}

/// The name of one player's part in one match, within a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SeatKey(pub(super) i64);

/// A journal's matches.
pub(super) struct Listing {
    pub entries: Vec<Entry>,
    /// How many more there were, whose rows are lost.
    pub lost: usize,
}

impl Journal {
    /// Enters a seat that has no notes.
    #[cfg(feature = "testing")]
    pub fn enter(
        &self,
        invitation: &Invitation,
        player: Address,
        attachment: &[u8],
    ) -> Result<Entry, JournalError> {
        self.enter_with(invitation, player, attachment, &[])
    }

    /// Whether the journal has the seat of `player` in this match.
    pub(crate) fn has_seat(&self, context: B256, player: Address) -> Result<bool, JournalError> {
        Ok(self.read(|db| find_seat(db, context, player))?.is_some())
    }

    /// Notes that `player` is about to take a seat, with its `notes` in the same commit. It may be told so
    /// again, and without notes then writes nothing.
    pub(crate) fn enter_with(
        &self,
        invitation: &Invitation,
        player: Address,
        attachment: &[u8],
        notes: &[Note],
    ) -> Result<Entry, JournalError> {
        let text = invitation.to_string();
        text.parse::<Invitation>().map_err(JournalError::Unstorable)?;
        let hash = keccak256(attachment);
        let new = SeatRecord {
            context: invitation.context(),
            player,
            first_block: invitation.first_block,
            invitation: text,
            attachment: hash,
        };
        let entered = |db: &Connection| {
            let Some(row) = find_seat(db, new.context, player)? else { return Ok(None) };
            let Some(known) = row.record() else { return Ok(None) };
            let mends = known.attachment == hash && attachment_of(db, SeatKey(row.id))?.is_none();
            // The context covers all but the first block, which a forged invitation could set too high.
            Ok(entry(&row, false).filter(|_| known.first_block <= new.first_block && !mends))
        };
        if let Some(entry) = self.read(entered)?.filter(|_| notes.is_empty()) {
            return Ok(entry);
        }
        let write = |db: &Connection| -> Result<Entry> {
            let known = find_seat(db, new.context, player)?;
            let attachment = known.as_ref().and_then(Row::record).map_or(hash, |it| it.attachment);
            let id = write_seat(db, known, SeatRecord { attachment, ..new.clone() })?;
            Ok(Entry { key: SeatKey(id), invitation: invitation.clone(), player, closed: false })
        };
        self.write(|db| {
            let contents = Bytes::copy_from_slice(attachment);
            rows::ensure(db, 0, AttachmentRecord { hash, contents })?;
            let entry = entered(db)?.map_or_else(|| write(db), Ok)?;
            notes.iter().try_for_each(|note| rows::ensure(db, entry.key.0, note.record()))?;
            Ok(entry)
        })
    }

    /// Every player's matches, oldest first. Those that are [damaged](Self::damaged) beyond reading are left out.
    pub fn all_entries(&self) -> Result<Vec<Entry>, JournalError> {
        Ok(self.read(listing)?.entries)
    }

    /// Every player's matches on any chain, oldest first.
    pub fn entries(&self) -> Result<Vec<Entry>, JournalError> {
        let entries = self.all_entries()?.into_iter();
        Ok(entries.filter(|entry| !entry.invitation.is_friendly()).collect())
    }

    /// The seats of friendly matches, oldest first.
    pub fn friendly_entries(&self) -> Result<Vec<Entry>, JournalError> {
        let entries = self.all_entries()?.into_iter();
        Ok(entries.filter(|entry| entry.invitation.is_friendly()).collect())
    }

    /// The matches on one chain, of one player or of all, oldest first.
    pub fn entries_on(
        &self,
        chain_id: u64,
        player: Option<Address>,
    ) -> Result<Vec<Entry>, JournalError> {
        let mut entries = self.entries()?;
        entries.retain(|entry| {
            entry.invitation.chain_id == chain_id
                && player.is_none_or(|player| player == entry.player)
        });
        Ok(entries)
    }

    /// What a game's player is told of its place in a match.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn seat(&self, entry: &Entry, number: u8) -> Result<Seat, JournalError> {
        let attachment = self.read(|db| attachment_of(db, entry.key))?;
        let attachment = attachment.ok_or_else(|| self.lost(entry.key, Part::Attachment))?;
        let terms = &entry.invitation.terms;
        Ok(Seat {
            number,
            seats: terms.seats(),
            context: entry.invitation.context(),
            config: terms.config.clone(),
            attachment,
        })
    }

    /// The events of a match, as its follower last left them.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn checkpoint(&self, seat: SeatKey) -> Result<Option<Vec<u8>>, JournalError> {
        let progress = self.read(|db| rows::first_good(db, &Wanted::of(seat.0)))?;
        Ok(progress.map(|ProgressRecord { events, .. }| events.into()))
    }

    /// Keeps the events of a match, and whether it is closed.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn save_checkpoint(
        &self,
        seat: SeatKey,
        closed: bool,
        events: &[u8],
    ) -> Result<(), JournalError> {
        let progress = ProgressRecord { closed, events: Bytes::copy_from_slice(events) };
        self.write(|db| rows::set(db, seat.0, progress.clone()))
    }

    /// The error for a lost row of this seat.
    pub(super) fn lost(&self, seat: SeatKey, part: Part) -> JournalError {
        let record = self.read(|db| seat_record(db, seat)).ok().flatten();
        let invitation = record.and_then(|record| record.invitation.parse::<Invitation>().ok());
        JournalError::Damaged(Damage { id: invitation.map(|it| it.terms.id()), part })
    }
}

/// Writes a seat, in the place of its `known` row if it has one, and gives its id.
pub(super) fn write_seat(
    db: &Connection,
    known: Option<Row<SeatRecord>>,
    seat: SeatRecord,
) -> Result<i64> {
    match known {
        Some(Row { id, .. }) => rows::set(db, id, seat).map(|()| id),
        None => rows::add(db, Row::new(0, seat)),
    }
}

pub(super) fn find_seat(
    db: &Connection,
    context: B256,
    player: Address,
) -> Result<Option<Row<SeatRecord>>> {
    let wanted = Wanted { key: Some(vec![context.value(), player.value()]), ..Wanted::default() };
    Ok(rows::read(db, &wanted)?.into_iter().min_by_key(Row::is_lost))
}

pub(super) fn seat_record(db: &Connection, seat: SeatKey) -> Result<Option<SeatRecord>> {
    rows::first_good(db, &Wanted::of(seat.0))
}

/// A seat's attachment, unless it is lost.
pub(super) fn attachment_of(db: &Connection, seat: SeatKey) -> Result<Option<Bytes>> {
    let Some(seat) = seat_record(db, seat)? else { return Ok(None) };
    let attachment = rows::first_good(db, &Wanted::at(0, vec![seat.attachment.value()]))?;
    Ok(attachment.map(|AttachmentRecord { contents, .. }| contents))
}

pub(super) fn listing(db: &Connection) -> Result<Listing> {
    let closed = closed_seats(db)?;
    let rows = rows::read(db, &Wanted::default())?;
    let entries: Vec<_> =
        rows.iter().filter_map(|row| entry(row, closed.contains(&row.id))).collect();
    Ok(Listing { lost: rows.len() - entries.len(), entries })
}

fn entry(row: &Row<SeatRecord>, closed: bool) -> Option<Entry> {
    let seat = row.record()?;
    let invitation = seat.invitation.parse().ok()?;
    Some(Entry { key: SeatKey(row.id), invitation, player: seat.player, closed })
}

/// The seats whose matches are closed. Events are long, so a row is checked in full only if the table
/// and the checks disagree.
fn closed_seats(db: &Connection) -> Result<BTreeSet<i64>> {
    let wanted = Wanted { key: Some(vec![true.value()]), ..Wanted::default() };
    let found = rows::search::<ProgressRecord>(db, &wanted)?;
    let mut closed = &found.in_table & &found.in_checks;
    for &seat in found.in_table.symmetric_difference(&found.in_checks) {
        if let Some(ProgressRecord { closed: true, .. }) = rows::first_good(db, &Wanted::of(seat))?
        {
            closed.insert(seat);
        }
    }
    Ok(closed)
}
