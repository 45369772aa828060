//! The table `checks`, which holds a copy of each row of the others, with a checksum.
//!
//! A checksum alone would tell that a secret is lost. The copy lies on other pages, so the match goes on
//! even if SQLite can no longer read a whole page.

use std::ops::Range;

use alloy::primitives::{Keccak256, keccak256};
use rusqlite::types::Value;
use rusqlite::{Connection, Result, params};

use super::column::bytes_of;
use super::tables::Record;

/// The rowids that a table may use. A check's id is its table's number times this, plus its row's rowid.
pub(super) const ROWIDS: i64 = 1 << 40;
const SUM_LENGTH: usize = 16;

/// The query for the check with some id, in the form that [`Check::read`] takes.
pub(super) const QUERY: &str =
    "SELECT summed_id, seat, place, adopted, sum, copy FROM checks WHERE id = ?";

/// A row of `checks`, any part of which may be damaged.
pub(super) struct Check {
    /// The id that the checksum covers. It is kept twice, which tells if damage has moved the check.
    pub id: i64,
    pub seat: i64,
    /// A hash of the record's key, by which it is looked up.
    pub place: i64,
    /// Whether the row was first written without a check, so that it may have been damaged by then.
    pub is_adopted: bool,
    pub sum: Vec<u8>,
    /// The record as RLP.
    pub copy: Vec<u8>,
}

impl Check {
    pub fn new<R: Record>(rowid: i64, seat: i64, is_adopted: bool, record: &R) -> Self {
        let id = ids::<R>().start + rowid;
        let copy = alloy_rlp::encode(record);
        let sum = sum(id, seat, is_adopted, &copy);
        Self { id, seat, place: place(&record.key()), is_adopted, sum, copy }
    }

    /// The check in a row of [`QUERY`], unless a column has the wrong type.
    pub fn read(row: &rusqlite::Row<'_>) -> Option<Self> {
        let (id, seat, place, is_adopted, sum, copy) = row.try_into().ok()?;
        Some(Self { id, seat, place, is_adopted, sum, copy })
    }

    pub fn write(&self, db: &Connection) -> Result<()> {
        db.execute(
            "INSERT OR REPLACE INTO checks VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6)",
            params![self.id, self.seat, self.place, self.is_adopted, self.sum, self.copy],
        )?;
        Ok(())
    }

    /// The copy, if the checksum vouches for it.
    pub fn record<R: Record>(&self) -> Option<R> {
        self.adds_up().then(|| alloy_rlp::decode_exact(&self.copy).ok())?
    }

    pub fn adds_up(&self) -> bool {
        sum(self.id, self.seat, self.is_adopted, &self.copy) == self.sum
    }

    /// Whether the checksum is that of this row. Half of it proves that, so the other half may be damaged,
    /// like all else in the check.
    pub fn vouches_for<R: Record>(&self, rowid: i64, seat: i64, record: &R) -> bool {
        [false, true].into_iter().any(|is_adopted| {
            let right = Self::new(rowid, seat, is_adopted, record).sum;
            let mut halves = right.chunks(SUM_LENGTH / 2).zip(self.sum.chunks(SUM_LENGTH / 2));
            halves.any(|(right, found)| right == found)
        })
    }
}

/// The ids of the checks of one table.
pub(super) fn ids<R: Record>() -> Range<i64> {
    R::NUMBER * ROWIDS..(R::NUMBER + 1) * ROWIDS
}

/// The number by which the checks of the rows with this key are found.
pub(super) fn place(key: &[Value]) -> i64 {
    let bytes: Vec<u8> = key.iter().flat_map(|value| bytes_of(value.into())).collect();
    i64::from_be_bytes(*keccak256(bytes).first_chunk().expect("a hash has 32 bytes"))
}

fn sum(id: i64, seat: i64, is_adopted: bool, copy: &[u8]) -> Vec<u8> {
    let mut hasher = Keccak256::new();
    hasher.update([id, seat, is_adopted.into()].map(i64::to_be_bytes).as_flattened());
    hasher.update(copy);
    hasher.finalize()[..SUM_LENGTH].to_vec()
}
