//! Work on all tables at once: bringing a journal up to date, and copying what is good in it.

use rusqlite::{Connection, Result};

use super::rows::{self, Wanted};
use super::schema::{self, Version};
use super::tables::{
    AttachmentRecord, BudgetRecord, ChargeRecord, FactRecord, MessageRecord, MoveRecord,
    NoteRecord, ProgressRecord, Record, SeatRecord, TallyRecord, WaitRecord,
};

/// The functions that serve one table.
struct Table {
    name: &'static str,
    is_adopted: fn(&Connection) -> Result<bool>,
    adopt: fn(&Connection) -> Result<()>,
    copy: fn(&Connection, &Connection) -> Result<()>,
}

const TABLES: [Table; 11] = [
    table::<SeatRecord>(),
    table::<AttachmentRecord>(),
    table::<MoveRecord>(),
    table::<MessageRecord>(),
    table::<WaitRecord>(),
    table::<TallyRecord>(),
    table::<ProgressRecord>(),
    table::<BudgetRecord>(),
    table::<ChargeRecord>(),
    table::<NoteRecord>(),
    table::<FactRecord>(),
];

const fn table<R: Record>() -> Table {
    Table {
        name: R::TABLE,
        is_adopted: |db| Ok(rows::newcomers::<R>(db)?.is_empty()),
        adopt: rows::adopt::<R>,
        copy: |from, to| {
            rows::read::<R>(from, &Wanted::default())?.iter().try_for_each(|row| rows::put(to, row))
        },
    }
}

/// Whether all rows have checks. It fails if a table is missing.
pub(super) fn is_current(db: &Connection) -> Result<bool> {
    TABLES.iter().try_fold(true, |so_far, table| Ok(so_far && (table.is_adopted)(db)?))
}

/// Adds the tables and checks that a journal lacks.
pub(super) fn update(db: &Connection, version: Version) -> Result<()> {
    schema::create(db, version)?;
    TABLES.iter().try_for_each(|table| (table.adopt)(db))
}

/// A new journal in memory with the same rows under the same ids, apart from the tables `left_out`.
/// Lost rows stay lost.
pub(super) fn clean_copy(
    db: &Connection,
    version: Version,
    left_out: &[&str],
) -> Result<Connection> {
    let mut copy = Connection::open_in_memory()?;
    schema::configure(&copy)?;
    let filling = copy.transaction()?;
    schema::create(&filling, version)?;
    for table in TABLES.iter().filter(|table| !left_out.contains(&table.name)) {
        (table.copy)(db, &filling)?;
    }
    filling.commit()?;
    Ok(copy)
}
