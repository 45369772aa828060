//! A channel's messages, as one seat accepted them. The first in each place stands, even between two
//! processes, so a seat never signs two states for one round.

use alloy::primitives::B256;
use rusqlite::{Connection, OptionalExtension, Result, TransactionBehavior, params};

use super::database::Journal;
use super::error::JournalError;
use super::seats::SeatKey;
use crate::channel::Message;

impl Journal {
    /// The seat's messages after the row `seen`, which is moved on to the last of them.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn messages(
        &self,
        seat: SeatKey,
        seen: &mut i64,
    ) -> Result<Vec<Message>, JournalError> {
        read(&self.connection(), seat, seen).map_err(JournalError::Read)
    }

    /// Writes all of these or none. It says false if the journal holds another message in the place
    /// of one.
    pub(crate) fn keep(&self, seat: SeatKey, messages: &[Message]) -> Result<bool, JournalError> {
        let write = || {
            let mut connection = self.connection();
            let batch = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for message in messages {
                if !insert(&batch, seat, message)? {
                    return Ok(false);
                }
            }
            batch.commit()?;
            Ok(true)
        };
        write().map_err(JournalError::Write)
    }

    /// The stage at which the seat was last noted to wait, and since when in seconds.
    pub fn wait(&self, seat: SeatKey) -> Result<Option<(B256, i64)>, JournalError> {
        let query = "SELECT stage, since FROM waits WHERE seat = ?";
        let wait = self
            .connection()
            .query_one(query, [seat.0], |row| Ok((B256::new(row.get(0)?), row.get(1)?)));
        wait.optional().map_err(JournalError::Read)
    }

    /// Notes that the seat has waited at `stage` since a time in seconds, and gives the earliest such
    /// time that any run has noted.
    pub(crate) fn waiting_since(
        &self,
        seat: SeatKey,
        stage: B256,
        since: i64,
    ) -> Result<i64, JournalError> {
        if let Some((_, noted)) = self.wait(seat)?.filter(|wait| wait.0 == stage && wait.1 <= since)
        {
            return Ok(noted);
        }
        self.connection()
            .query_one(
                "INSERT INTO waits VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
             SET since = iif(stage = ?2, min(since, ?3), ?3), stage = ?2 RETURNING since",
                params![seat.0, stage.0, since],
                |row| row.get(0),
            )
            .map_err(JournalError::Write)
    }
}

pub(super) fn read(connection: &Connection, seat: SeatKey, seen: &mut i64) -> Result<Vec<Message>> {
    let mut query = connection.prepare(
        "SELECT id, epoch, round, kind, sender, content, signature FROM messages
         WHERE seat = ? AND id > ? ORDER BY id",
    )?;
    type Row = (i64, [u8; 32], u32, u8, u8, Vec<u8>, [u8; 65]);
    let rows = query.query_map([seat.0, *seen], |row| Row::try_from(row))?;
    let rows = rows.collect::<Result<Vec<Row>, _>>()?;
    *seen = rows.last().map_or(*seen, |row| row.0);
    let message = |(_, epoch, round, kind, seat, content, signature): Row| Message {
        epoch: epoch.into(),
        round,
        kind,
        seat,
        content: content.into(),
        signature,
    };
    Ok(rows.into_iter().map(message).collect())
}

/// Adds a message, and tells whether the journal now holds it or one that says the same.
pub(super) fn insert(connection: &Connection, seat: SeatKey, message: &Message) -> Result<bool> {
    let Message { epoch, round, kind, seat: sender, content, signature } = message;
    let changed = connection.execute(
        "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET content = content WHERE content = excluded.content",
        params![seat.0, epoch.0, round, kind, sender, &content[..], signature],
    )?;
    Ok(changed == 1)
}
