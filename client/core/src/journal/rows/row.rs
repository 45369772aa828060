//! A row that is either good or lost.

use crate::journal::checks::{self, Check};
use crate::journal::tables::Record;

/// The fewest bytes that do not turn up among a row's remains by chance.
const SHORTEST_MARK: usize = 16;

/// A row, as its table and its check tell it together.
pub struct Row<R> {
    pub id: i64,
    pub seat: i64,
    /// Whether it was first written without a check, so that it may have been damaged by then.
    pub is_adopted: bool,
    /// The record, or what is left if neither the table nor the copy gives it.
    pub content: Result<R, Remains>,
}

/// What is left of a lost row. It keeps the row's place taken, and can recognise the row.
#[derive(Clone)]
pub struct Remains {
    pub place: i64,
    pub sum: Vec<u8>,
    /// The copy, and then the table's columns.
    pub bytes: Vec<u8>,
}

impl<R: Record> Row<R> {
    /// A row that this release is the first to write. It has no id yet.
    pub fn new(seat: i64, record: R) -> Self {
        Self { id: 0, seat, is_adopted: false, content: Ok(record) }
    }

    pub fn record(&self) -> Option<&R> {
        self.content.as_ref().ok()
    }

    pub fn is_lost(&self) -> bool {
        self.content.is_err()
    }

    /// The hash of its key.
    pub fn place(&self) -> i64 {
        match &self.content {
            Ok(record) => checks::place(&record.key()),
            Err(remains) => remains.place,
        }
    }

    /// Whether it is lost, and provably held `record`. `mark` is a field that no other record would have.
    pub fn was(&self, record: &R, mark: &[u8]) -> bool {
        let Err(Remains { bytes, .. }) = &self.content else { return false };
        let shows_mark =
            mark.len() >= SHORTEST_MARK && bytes.windows(mark.len()).any(|part| part == mark);
        shows_mark || self.check().vouches_for(self.id, self.seat, record)
    }

    /// Its check. That of a lost row holds its remains, and never adds up.
    pub fn check(&self) -> Check {
        let Self { id, seat, is_adopted, .. } = *self;
        match &self.content {
            Ok(record) => Check::new(id, seat, is_adopted, record),
            Err(remains) => {
                let Remains { place, sum, bytes } = remains.clone();
                Check {
                    id: checks::ids::<R>().start + id,
                    seat,
                    place,
                    is_adopted,
                    sum,
                    copy: bytes,
                }
            }
        }
    }
}
