//! A seat's moves and their secrets. The first move for a position stands, even between two processes.

use alloy::primitives::B256;
use rusqlite::{Connection, OptionalExtension, params};

use super::database::Journal;
use super::error::JournalError;
use super::seats::SeatKey;
use crate::game::Move;

impl Journal {
    /// The move that this seat has settled on for `position`.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn recall(
        &self,
        seat: SeatKey,
        position: B256,
    ) -> Result<Option<Move>, JournalError> {
        if let Some(held) = self.held_for(seat, position).into_iter().next() {
            return Ok(Some(held));
        }
        first_move(&self.connection(), seat, position).optional().map_err(JournalError::Read)
    }

    /// The secret of a move. An import can have brought a second move for one position.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn secret(
        &self,
        seat: SeatKey,
        position: B256,
        data: &[u8],
    ) -> Result<Option<Vec<u8>>, JournalError> {
        if let Some(held) =
            self.held_for(seat, position).into_iter().find(|held| *held.data == *data)
        {
            return Ok(Some(held.secret));
        }
        let found = self.connection().query_one(
            "SELECT secret FROM moves WHERE seat = ? AND position = ? AND data = ?",
            params![seat.0, position.as_slice(), data],
            |row| row.get(0),
        );
        found.optional().map_err(JournalError::Read)
    }

    /// Settles on a move for `position`, and returns the one to send. That is an earlier one if
    /// there is any, even another process's.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn settle(
        &self,
        seat: SeatKey,
        position: B256,
        proposed: &Move,
    ) -> Result<Move, JournalError> {
        let connection = self.connection();
        let written = connection.execute(
            "INSERT INTO moves SELECT ?1, ?2, ?3, ?4
             WHERE NOT EXISTS (SELECT 1 FROM moves WHERE seat = ?1 AND position = ?2)",
            params![seat.0, position.as_slice(), &proposed.data[..], proposed.secret],
        );
        written.map_err(JournalError::Write)?;
        first_move(&connection, seat, position).map_err(JournalError::Read)
    }

    /// Keeps a move that cannot be written in memory, where it is found until [`Self::flush`] writes it.
    pub fn hold(&self, seat: SeatKey, position: B256, made: &Move) {
        self.held().push((seat.0, position, made.clone()));
    }

    /// Writes the moves that are held, each beside any other move for its position.
    pub fn flush(&self) -> Result<(), JournalError> {
        let mut held = self.held();
        while let Some((seat, position, made)) = held.first() {
            let written = self.connection().execute(
                "INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?)",
                params![seat, position.0, &made.data[..], made.secret],
            );
            written.map_err(JournalError::Write)?;
            held.remove(0);
        }
        Ok(())
    }

    fn held_for(&self, seat: SeatKey, position: B256) -> Vec<Move> {
        let held = self.held();
        let here = held.iter().filter(|held| held.0 == seat.0 && held.1 == position);
        here.map(|held| held.2.clone()).collect()
    }
}

fn first_move(connection: &Connection, seat: SeatKey, position: B256) -> rusqlite::Result<Move> {
    connection.query_one(
        "SELECT data, secret FROM moves WHERE seat = ? AND position = ? ORDER BY rowid LIMIT 1",
        params![seat.0, position.as_slice()],
        |row| Ok(Move { data: row.get::<_, Vec<u8>>(0)?.into(), secret: row.get(1)? }),
    )
}

/// Adds a seat's moves from another journal, after those that are there.
pub(super) fn import(
    source: &Connection,
    theirs: SeatKey,
    target: &Connection,
    ours: SeatKey,
) -> rusqlite::Result<()> {
    let mut moves =
        source.prepare("SELECT position, data, secret FROM moves WHERE seat = ? ORDER BY rowid")?;
    for row in moves.query_map([theirs.0], |row| <(Vec<u8>, Vec<u8>, Vec<u8>)>::try_from(row))? {
        let (position, data, secret) = row?;
        target.execute(
            "INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?)",
            params![ours.0, position, data, secret],
        )?;
    }
    Ok(())
}
