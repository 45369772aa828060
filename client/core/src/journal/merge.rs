//! Adds one seat's rows from another journal, unless the two tell different histories.

use std::collections::BTreeMap;
use std::fmt;

use alloy::primitives::B256;
use rusqlite::{Connection, Result};

use super::error::short;
use super::messages;
use super::note::Note;
use super::rows::{self, Row, Wanted};
use super::seats::{self, SeatKey};
use super::tables::{
    AttachmentRecord, BudgetRecord, ChargeRecord, MessageRecord, MoveRecord, NoteRecord,
    ProgressRecord, Record, TallyRecord,
};
use crate::channel::Kind;
use crate::seal::SealedMove;

/// A round of a channel in which two journals of one seat went different ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fork {
    /// The match's id.
    pub id: B256,
    /// The first round in which they differ.
    pub round: u32,
    /// The last round of that stay in the channel of which this journal has a message.
    pub reached_here: u32,
    /// The last such round in the other journal.
    pub reached_there: u32,
}

impl fmt::Display for Fork {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "match {} went another way in round {}: this journal has it up to round {}, and the file up \
             to round {}",
            short(self.id),
            self.round,
            self.reached_here,
            self.reached_there
        )
    }
}

/// An import under way.
pub(super) struct Merge<'a> {
    pub source: &'a Connection,
    pub target: &'a Connection,
    /// Whether a checksum shows that the source is as it was written.
    pub is_vouched_for: bool,
    /// How many well-formed rows have made way for the source's.
    pub overruled: usize,
}

/// A record that can never be taken back.
trait Claim: Record {
    /// Whether several may share a place.
    const SHARES_PLACE: bool;

    /// A field that no other claim would have.
    fn mark(&self) -> &[u8];

    /// Whether both stand for the same claim. If they differ all the same, one may be damaged.
    fn is_version_of(&self, other: &Self) -> bool;

    fn replace(db: &Connection, old: i64, new: Row<Self>) -> Result<()>;
}

impl Claim for MoveRecord {
    // Only the chain can tell which was mined, and the secret of that one is needed.
    const SHARES_PLACE: bool = true;

    fn mark(&self) -> &[u8] {
        &self.data
    }

    fn is_version_of(&self, other: &Self) -> bool {
        self.data == other.data
    }

    fn replace(db: &Connection, old: i64, new: Row<Self>) -> Result<()> {
        rows::put(db, &Row { id: old, ..new })
    }
}

impl Claim for MessageRecord {
    const SHARES_PLACE: bool = false;

    fn mark(&self) -> &[u8] {
        &self.signature
    }

    fn is_version_of(&self, other: &Self) -> bool {
        self.content == other.content || self.signature == other.signature
    }

    fn replace(db: &Connection, old: i64, new: Row<Self>) -> Result<()> {
        messages::replace(db, old, new)
    }
}

impl Merge<'_> {
    /// Adds the source's seat `key`, of the match `id`. If it gives a fork, it has changed nothing.
    pub fn add_seat(&mut self, key: SeatKey, id: B256) -> Result<Option<Fork>> {
        let theirs = key.0;
        let Some(seat) = seats::seat_record(self.source, key)? else { return Ok(None) };
        let known = seats::find_seat(self.target, seat.context, seat.player)?;
        if let Some(known) = &known
            && let Some(fork) = self.fork(id, theirs, known.id)?
        {
            return Ok(Some(fork));
        }
        if let Some(contents) = seats::attachment_of(self.source, key)? {
            rows::ensure(self.target, 0, AttachmentRecord { hash: seat.attachment, contents })?;
        }
        let is_new = known.is_none();
        let ours = match known {
            // Finding its attachment shows that both rows are good.
            Some(Row { id, .. }) if seats::attachment_of(self.target, SeatKey(id))?.is_some() => id,
            known => seats::write_seat(self.target, known, seat)?,
        };
        self.add_claims::<MoveRecord>(theirs, ours)?;
        self.add_claims::<MessageRecord>(theirs, ours)?;
        self.fill_gaps::<BudgetRecord>(theirs, ours)?;
        self.fill_gaps::<TallyRecord>(theirs, ours)?;
        self.fill_gaps::<ChargeRecord>(theirs, ours)?;
        for row in rows::read::<NoteRecord>(self.source, &Wanted::of(theirs))? {
            rows::ensure(
                self.target,
                ours,
                row.content.unwrap_or_else(|_| Note::Rebuilt.record()),
            )?;
        }
        for mut progress in rows::good::<ProgressRecord>(self.source, &Wanted::of(theirs))? {
            // Only the chain may close a match that was known here.
            progress.closed &= is_new;
            rows::ensure(self.target, ours, progress)?;
        }
        Ok(None)
    }

    /// The first round in which the source has signed or accepted what the seat `ours` contradicts.
    fn fork(&self, id: B256, theirs: i64, ours: i64) -> Result<Option<Fork>> {
        let here = rows::good::<MessageRecord>(self.target, &Wanted::of(ours))?;
        let there = rows::good::<MessageRecord>(self.source, &Wanted::of(theirs))?;
        let by_place: BTreeMap<_, _> = here.iter().map(|ours| (slot(ours), ours)).collect();

        // A move that was sent there binds the seat, even if the one that was made here is not yet signed.
        let our_moves = rows::good::<MoveRecord>(self.target, &Wanted::of(ours))?;
        let mut rivals = rows::good::<MoveRecord>(self.source, &Wanted::of(theirs))?;
        rivals.retain(|theirs| {
            let mut ours =
                our_moves.iter().filter(|ours| ours.position == theirs.position).peekable();
            ours.peek().is_some() && ours.all(|ours| ours.data != theirs.data)
        });
        let differs = |theirs: &&MessageRecord| match by_place.get(&slot(theirs)) {
            Some(ours) => !ours.is_version_of(theirs),
            None => {
                // A friendly seat journals its move as the message holds it.
                let made = SealedMove::from_content(&theirs.content).map(|made| made.data);
                let data = made.as_ref().unwrap_or(&theirs.content);
                theirs.kind == Kind::Move as u8 && rivals.iter().any(|rival| rival.data == *data)
            }
        };
        Ok(there.iter().find(differs).map(|first| {
            let reached = |messages: &[MessageRecord]| {
                let in_epoch = messages.iter().filter(|message| message.epoch == first.epoch);
                in_epoch.map(|message| message.round).fold(first.round, u32::max)
            };
            Fork {
                id,
                round: first.round,
                reached_here: reached(&here),
                reached_there: reached(&there),
            }
        }))
    }

    fn add_claims<R: Claim>(&mut self, theirs: i64, ours: i64) -> Result<()> {
        let mut by_place = BTreeMap::<i64, Vec<Row<R>>>::new();
        for row in rows::read::<R>(self.target, &Wanted::of(ours))? {
            by_place.entry(row.place()).or_default().push(row);
        }
        for row in rows::read::<R>(self.source, &Wanted::of(theirs))? {
            let here = by_place.get(&row.place()).map_or(&[][..], Vec::as_slice);
            self.add_claim(Row { seat: ours, ..row }, here)?;
        }
        Ok(())
    }

    /// Adds a row, given those that are in its place here.
    fn add_claim<R: Claim>(&mut self, new: Row<R>, here: &[Row<R>]) -> Result<()> {
        let version = new.record().and_then(|record| {
            here.iter().find(|old| {
                old.record().is_some_and(|old| old.is_version_of(record))
                    || old.was(record, record.mark())
            })
        });
        let Some(old) = version else {
            // A lost row comes along too, so that nothing else is made in its place.
            if here.is_empty() || (R::SHARES_PLACE && !new.is_lost()) {
                rows::add(self.target, new)?;
            }
            return Ok(());
        };
        // A row that has had a check from the start is right. Of two others, an export is the backup.
        let is_better = old.is_adopted && (self.is_vouched_for || !new.is_adopted);
        let overrules = is_better && old.record().is_some_and(|old| Some(old) != new.record());
        self.overruled += usize::from(overrules);
        if overrules || old.is_lost() { R::replace(self.target, old.id, new) } else { Ok(()) }
    }

    fn fill_gaps<R: Record>(&self, theirs: i64, ours: i64) -> Result<()> {
        let records = rows::good::<R>(self.source, &Wanted::of(theirs))?;
        records.into_iter().try_for_each(|record| rows::ensure(self.target, ours, record))
    }
}

fn slot(message: &MessageRecord) -> (B256, u32, u8, u8) {
    (message.epoch, message.round, message.kind, message.sender)
}
