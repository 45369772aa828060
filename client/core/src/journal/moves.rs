//! A seat's moves and their secrets. The first move for a position stands, even between two processes.

use alloy::primitives::B256;
use rusqlite::{Connection, Result};

use super::column::Column;
use super::database::Journal;
use super::error::{JournalError, Part};
use super::rows::{self, Row, Wanted};
use super::seats::SeatKey;
use super::tables::MoveRecord;
use crate::game::Move;

impl Journal {
    /// The move that this seat has settled on for `position`. It fails if that move is lost, so that no
    /// other is made.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn recall(
        &self,
        seat: SeatKey,
        position: B256,
    ) -> Result<Option<Move>, JournalError> {
        if let Some(held) = self.held_for(seat, position).into_iter().next() {
            return Ok(Some(held.into()));
        }
        let first = self.read(|db| moves_for(db, seat, position))?.into_iter().next();
        first.map(|row| self.move_in(seat, row)).transpose()
    }

    /// The secret of a move. A position has several if one was held or imported.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn secret(
        &self,
        seat: SeatKey,
        position: B256,
        data: &[u8],
    ) -> Result<Option<Vec<u8>>, JournalError> {
        let secret = |made: &MoveRecord| (*made.data == *data).then(|| made.secret.to_vec());
        if let Some(held) = self.held_for(seat, position).iter().find_map(secret) {
            return Ok(Some(held));
        }
        let rows = self.read(|db| moves_for(db, seat, position))?;
        match rows.iter().filter_map(Row::record).find_map(secret) {
            None if rows.iter().any(Row::is_lost) => Err(self.lost(seat, Part::Move)),
            found => Ok(found),
        }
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
        if let Some(held) = self.held_for(seat, position).into_iter().next() {
            return Ok(held.into());
        }
        let earlier = self.write(|db| {
            let earlier = moves_for(db, seat, position)?.into_iter().next();
            if earlier.is_none() {
                rows::add(db, Row::new(seat.0, record(position, proposed)))?;
            }
            Ok(earlier)
        })?;
        earlier.map_or_else(|| Ok(proposed.clone()), |row| self.move_in(seat, row))
    }

    /// Keeps a move that cannot be written in memory, where it is found until [`Self::flush`] writes it.
    pub fn hold(&self, seat: SeatKey, position: B256, made: &Move) {
        self.held().push((seat.0, record(position, made)));
    }

    /// Writes the moves that are held, each beside any other move for its position.
    pub fn flush(&self) -> Result<(), JournalError> {
        let mut held = self.held();
        if held.is_empty() {
            return Ok(());
        }
        self.write(|db| {
            for (seat, made) in held.iter() {
                let known = moves_for(db, SeatKey(*seat), made.position)?;
                if !known.iter().filter_map(Row::record).any(|known| known.data == made.data) {
                    rows::add(db, Row::new(*seat, made.clone()))?;
                }
            }
            Ok(())
        })?;
        held.clear();
        Ok(())
    }

    fn held_for(&self, seat: SeatKey, position: B256) -> Vec<MoveRecord> {
        let held = self.held();
        let here =
            held.iter().filter(|(owner, made)| *owner == seat.0 && made.position == position);
        here.map(|(_, made)| made.clone()).collect()
    }

    fn move_in(&self, seat: SeatKey, row: Row<MoveRecord>) -> Result<Move, JournalError> {
        row.content.map(Move::from).map_err(|_| self.lost(seat, Part::Move))
    }
}

impl From<MoveRecord> for Move {
    fn from(record: MoveRecord) -> Self {
        Self { data: record.data, secret: record.secret.into() }
    }
}

fn record(position: B256, made: &Move) -> MoveRecord {
    MoveRecord { position, data: made.data.clone(), secret: made.secret.clone().into() }
}

fn moves_for(db: &Connection, seat: SeatKey, position: B256) -> Result<Vec<Row<MoveRecord>>> {
    rows::read(db, &Wanted::at(seat.0, vec![position.value()]))
}
