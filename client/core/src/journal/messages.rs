//! A channel's messages, as one seat accepted them. The first in each place stands, even between two
//! processes and even if it is lost, so a seat never signs two states for one round.

use alloy::primitives::B256;
use rusqlite::{Connection, Result};

use super::database::Journal;
use super::error::{JournalError, Part};
use super::rows::{self, Row, Wanted};
use super::seats::SeatKey;
use super::tables::{MessageRecord, Record};
use super::waits;
use crate::channel::{Kind, Message};

/// What the journal holds in the place of a message.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Free,
    /// A message that says the same.
    Same,
    /// The lost row with this id, which provably held this very message.
    Mendable(i64),
    /// A message that says something else.
    Taken,
    /// A lost message that may have said something else.
    Lost,
}

impl Journal {
    /// The seat's good messages after the row `seen`, which is moved on to the last of them.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn messages(
        &self,
        seat: SeatKey,
        seen: &mut i64,
    ) -> Result<Vec<Message>, JournalError> {
        let wanted = Wanted { after: Some(*seen), ..Wanted::of(seat.0) };
        let mut rows = self.read(|db| rows::read::<MessageRecord>(db, &wanted))?;
        rows.retain(|row| !row.is_lost());
        *seen = rows.last().map_or(*seen, |row| row.id);
        Ok(rows.into_iter().filter_map(|row| row.content.ok()).map(Message::from).collect())
    }

    /// Writes all of these or none. It says false if the journal holds another message in the place
    /// of one, or if its seat has stopped signing in that epoch. It fails if it has lost one there that may have been another.
    ///
    /// `wait` is the stage that they lead to, and since when the seat is there. It goes into the same commit.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn keep(
        &self,
        seat: SeatKey,
        messages: &[Message],
        wait: Option<(B256, i64)>,
    ) -> Result<bool, JournalError> {
        let obstacle = self.write(|db| {
            db.execute_batch("SAVEPOINT keeping")?;
            for message in messages {
                let record = MessageRecord::from(message);
                match place(db, seat, &record)? {
                    Place::Same => {}
                    Place::Free if has_stopped(db, seat, &record)? => {
                        db.execute_batch("ROLLBACK TO keeping")?;
                        return Ok(Some(Place::Taken));
                    }
                    Place::Free => _ = rows::add(db, Row::new(seat.0, record))?,
                    Place::Mendable(lost) => replace(db, lost, Row::new(seat.0, record))?,
                    obstacle @ (Place::Taken | Place::Lost) => {
                        db.execute_batch("ROLLBACK TO keeping")?;
                        return Ok(Some(obstacle));
                    }
                }
            }
            if let Some((stage, since)) = wait {
                waits::note(db, seat, stage, since)?;
            }
            Ok(None)
        })?;
        match obstacle {
            Some(Place::Lost) => Err(self.lost(seat, Part::Message)),
            _ => Ok(obstacle.is_none()),
        }
    }

    /// Writes those messages from the seat's backup whose places are free.
    pub(crate) fn restore(&self, seat: SeatKey, messages: &[Message]) -> Result<(), JournalError> {
        self.write(|db| {
            for record in messages.iter().map(MessageRecord::from) {
                if place(db, seat, &record)? == Place::Free {
                    rows::add(db, Row::new(seat.0, record))?;
                }
            }
            Ok(())
        })
    }
}

fn place(db: &Connection, seat: SeatKey, message: &MessageRecord) -> Result<Place> {
    let rows = rows::read::<MessageRecord>(db, &Wanted::at(seat.0, message.key()))?;
    Ok(match (rows.iter().find_map(Row::record), rows.first()) {
        (Some(known), _) if known.content == message.content => Place::Same,
        (Some(_), _) => Place::Taken,
        // A signature fits one message only.
        (None, Some(lost)) if lost.was(message, &message.signature) => Place::Mendable(lost.id),
        (None, Some(_)) => Place::Lost,
        (None, None) => Place::Free,
    })
}

/// Whether the message's sender has signed its last in that epoch. A lost row counts too.
fn has_stopped(db: &Connection, seat: SeatKey, message: &MessageRecord) -> Result<bool> {
    let stop = MessageRecord { round: 0, kind: Kind::Stop as u8, ..message.clone() };
    Ok(!rows::read::<MessageRecord>(db, &Wanted::at(seat.0, stop.key()))?.is_empty())
}

/// Puts a message in the place of the row `old`. It gets a new id, so that running processes read it.
pub(super) fn replace(db: &Connection, old: i64, new: Row<MessageRecord>) -> Result<()> {
    rows::add(db, new)?;
    rows::remove::<MessageRecord>(db, old)
}

impl From<MessageRecord> for Message {
    fn from(record: MessageRecord) -> Self {
        let MessageRecord { epoch, round, kind, sender, content, signature } = record;
        Self { epoch, round, kind, seat: sender, content, signature }
    }
}

impl From<&Message> for MessageRecord {
    fn from(message: &Message) -> Self {
        let Message { epoch, round, kind, seat, content, signature } = message.clone();
        Self { epoch, round, kind, sender: seat, content, signature }
    }
}
