//! Decides what each row holds, from the row and its check.
//!
//! | The check | The row holds |
//! |---|---|
//! | Adds up | The copy, whatever the table says |
//! | Does not add up | What the table says, if the checksum vouches for that. Otherwise it is lost |
//! | Is not there | What the table says, if it is well formed. Release 0.1.0 writes no checks |

use std::collections::BTreeSet;

use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Result, Statement};

use super::row::{Remains, Row};
use super::search::{Wanted, collect, search};
use crate::journal::checks::{self, Check};
use crate::journal::column::bytes_of;
use crate::journal::error::unless_corrupt;
use crate::journal::tables::Record;

/// The wanted rows, oldest first, with those that are lost.
pub fn read<R: Record>(db: &Connection, wanted: &Wanted) -> Result<Vec<Row<R>>> {
    let found = search::<R>(db, wanted)?;
    let mut ids = found.in_table.union(&found.in_checks).peekable();
    let mut rows = Vec::new();
    if ids.peek().is_some() {
        let mut reader = Reader::new(db)?;
        for &id in ids {
            rows.extend(reader.row(id)?);
        }
    }
    // A damaged index can point to any row. A lost row may be damaged in its seat or key, so it stays.
    rows.retain(|row: &Row<R>| {
        row.record().is_none_or(|record| {
            wanted.seat.is_none_or(|seat| seat == row.seat)
                && wanted.key.as_ref().is_none_or(|key| *key == record.key())
        })
    });
    Ok(rows)
}

/// The wanted records that are not lost, oldest first.
pub fn good<R: Record>(db: &Connection, wanted: &Wanted) -> Result<Vec<R>> {
    Ok(read(db, wanted)?.into_iter().filter_map(|row| row.content.ok()).collect())
}

/// The first wanted record that is not lost.
pub fn first_good<R: Record>(db: &Connection, wanted: &Wanted) -> Result<Option<R>> {
    Ok(good(db, wanted)?.into_iter().next())
}

/// A row as its own table has it.
struct Original<R> {
    seat: i64,
    place: i64,
    record: Option<R>,
    bytes: Vec<u8>,
}

impl<R: Record> Original<R> {
    /// Reads a query's row that holds some of the table's columns, and then the seat.
    fn read(row: &rusqlite::Row<'_>) -> Result<Self> {
        let last = row.as_ref().column_count() - 1;
        let cells = (0..last).map(|index| row.get_ref(index).map(bytes_of));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        let key: Vec<_> = cells[..R::KEY.len()].iter().cloned().map(Value::Blob).collect();
        Ok(Self {
            seat: row.get(last).unwrap_or(0),
            place: checks::place(&key),
            record: R::read(row).filter(|_| last == R::COLUMNS.len()),
            bytes: cells.concat(),
        })
    }
}

struct Reader<'a, R> {
    db: &'a Connection,
    checks: Option<Statement<'a>>,
    /// The good copies whose rows are gone from the table, once they have been looked for.
    orphans: Option<Vec<R>>,
}

impl<'a, R: Record> Reader<'a, R> {
    fn new(db: &'a Connection) -> Result<Self> {
        Ok(Self { db, checks: unless_corrupt(db.prepare(checks::QUERY))?, orphans: None })
    }

    fn row(&mut self, id: i64) -> Result<Option<Row<R>>> {
        let Some(check) = self.check(id)? else { return self.unchecked_row(id) };
        let Check { seat, place, is_adopted, .. } = check;
        if let Some(record) = check.record() {
            return Ok(Some(Row { id, seat, is_adopted, content: Ok(record) }));
        }
        Ok(Some(match self.original(id)? {
            Some(Original { seat, record: Some(record), .. })
                if check.vouches_for(id, seat, &record) =>
            {
                Row { id, seat, is_adopted, content: Ok(record) }
            }
            original => {
                let bytes = [check.copy, original.map_or(Vec::new(), |it| it.bytes)].concat();
                Row { id, seat, is_adopted, content: Err(Remains { place, sum: check.sum, bytes }) }
            }
        }))
    }

    fn unchecked_row(&mut self, id: i64) -> Result<Option<Row<R>>> {
        let Some(Original { seat, place, record, bytes }) = self.original(id)? else {
            return Ok(None);
        };
        // A row whose rowid is damaged looks like a new one. Its copy stands for it under the right rowid.
        let is_twin = |orphan: &R| record.as_ref().is_none_or(|record| record == orphan);
        if self.orphans()?.iter().any(is_twin) {
            return Ok(None);
        }
        let content = record.ok_or(Remains { place, sum: Vec::new(), bytes });
        Ok(Some(Row { id, seat, is_adopted: true, content }))
    }

    fn check(&mut self, id: i64) -> Result<Option<Check>> {
        let Some(query) = &mut self.checks else { return Ok(None) };
        let id = checks::ids::<R>().start + id;
        let found = query.query_row([id], |row| Ok(Check::read(row))).optional();
        let check = unless_corrupt(found)?.flatten().flatten();
        // A whole check with another id has strayed here, and says nothing of this row.
        Ok(check.filter(|check| check.id == id || !check.adds_up()))
    }

    /// The table's row. If SQLite cannot read it, an index may still tell its seat and key.
    fn original(&self, id: i64) -> Result<Option<Original<R>>> {
        for (columns, rowid) in [(R::COLUMNS, "rowid"), (R::KEY, "+rowid")] {
            let columns = [columns, &[R::OWNER.seat()]].concat().join(", ");
            let query = format!("SELECT {columns} FROM {} WHERE {rowid} = ?", R::TABLE);
            let original = self.db.query_row(&query, [id], Original::read).optional();
            if let Some(original) = unless_corrupt(original)? {
                return Ok(original);
            }
        }
        Ok(None)
    }

    fn orphans(&mut self) -> Result<&[R]> {
        if self.orphans.is_none() {
            let query = format!(
                "SELECT id - ?1 FROM checks WHERE id > ?1 AND id < ?2
                 AND NOT EXISTS (SELECT 1 FROM {} WHERE rowid = checks.id - ?1)",
                R::TABLE
            );
            let range = checks::ids::<R>();
            let mut ids = BTreeSet::new();
            let bounds = vec![range.start.into(), range.end.into()];
            unless_corrupt(collect(self.db, &query, bounds, &mut ids))?;
            let mut orphans = Vec::new();
            for id in ids {
                orphans.extend(self.check(id)?.and_then(|check| check.record()));
            }
            self.orphans = Some(orphans);
        }
        Ok(self.orphans.as_deref().unwrap_or_default())
    }
}
