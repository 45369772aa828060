//! Lists what a journal has lost.

use rusqlite::{Connection, Result};

use super::database::Journal;
use super::error::{Damage, JournalError, Part};
use super::rows::{self, Row, Wanted};
use super::seats::{Entry, attachment_of, listing};
use super::tables::{MessageRecord, MoveRecord, Record};

impl Journal {
    /// The matches that are lost, and what is lost of the open ones. A row with one good copy is not lost,
    /// and neither is what can be made again.
    pub fn damaged(&self) -> Result<Vec<Damage>, JournalError> {
        self.read(|db| {
            let listing = listing(db)?;
            let mut damage = vec![Damage { id: None, part: Part::Invitation }; listing.lost];
            for entry in listing.entries.iter().filter(|entry| !entry.closed) {
                let parts = [
                    (Part::Attachment, attachment_of(db, entry.key)?.is_none()),
                    (Part::Move, has_lost::<MoveRecord>(db, entry)?),
                    (Part::Message, has_lost::<MessageRecord>(db, entry)?),
                ];
                let id = Some(entry.invitation.terms.id());
                let lost = parts.into_iter().filter(|&(_, is_lost)| is_lost);
                damage.extend(lost.map(|(part, _)| Damage { id, part }));
            }
            Ok(damage)
        })
    }
}

fn has_lost<R: Record>(db: &Connection, entry: &Entry) -> Result<bool> {
    Ok(rows::read::<R>(db, &Wanted::of(entry.key.0))?.iter().any(Row::is_lost))
}
