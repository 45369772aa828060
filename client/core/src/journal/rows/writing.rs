//! Writes rows together with their checks. The caller holds a transaction.

use rusqlite::{Connection, Result, params_from_iter};

use super::reading::{first_good, read};
use super::row::Row;
use super::search::Wanted;
use crate::journal::checks::{self, ROWIDS};
use crate::journal::tables::{Owner, Record};

/// Writes a row under its id. Of a lost row there is only a check.
pub fn put<R: Record>(db: &Connection, row: &Row<R>) -> Result<()> {
    if let Some(record) = row.record() {
        let mut columns = [R::COLUMNS, &["rowid"]].concat();
        let mut values = record.values();
        values.push(row.id.into());
        if R::OWNER == Owner::Column {
            columns.push("seat");
            values.push(row.seat.into());
        }
        let marks = vec!["?"; columns.len()].join(", ");
        let columns = columns.join(", ");
        let statement = format!("INSERT OR REPLACE INTO {} ({columns}) VALUES ({marks})", R::TABLE);
        db.execute(&statement, params_from_iter(values))?;
    }
    row.check().write(db)
}

/// Writes a row after all others, and gives its id.
pub fn add<R: Record>(db: &Connection, row: Row<R>) -> Result<i64> {
    adopt::<R>(db)?;
    let (in_table, in_checks) = last_ids::<R>(db)?;
    let id = in_table.max(in_checks) + 1;
    let seat = if R::OWNER == Owner::Rowid { id } else { row.seat };
    put(db, &Row { id, seat, ..row })?;
    Ok(id)
}

/// Writes a record in the place of any other.
pub fn set<R: Record>(db: &Connection, seat: i64, record: R) -> Result<()> {
    let id = match R::OWNER {
        Owner::Rowid => Some(seat),
        _ => read::<R>(db, &place_of(seat, &record))?.last().map(|row| row.id),
    };
    let row = Row::new(seat, record);
    match id {
        Some(id) => put(db, &Row { id, ..row }),
        None => add(db, row).map(drop),
    }
}

/// Writes a record unless a good one has its place.
pub fn ensure<R: Record>(db: &Connection, seat: i64, record: R) -> Result<()> {
    match first_good::<R>(db, &place_of(seat, &record))? {
        Some(_) => Ok(()),
        None => set(db, seat, record),
    }
}

fn place_of<R: Record>(seat: i64, record: &R) -> Wanted {
    if R::OWNER == Owner::Rowid { Wanted::of(seat) } else { Wanted::at(seat, record.key()) }
}

/// Deletes a row and its check.
pub fn remove<R: Record>(db: &Connection, id: i64) -> Result<()> {
    db.execute(&format!("DELETE FROM {} WHERE rowid = ?", R::TABLE), [id])?;
    db.execute("DELETE FROM checks WHERE id = ?", [checks::ids::<R>().start + id])?;
    Ok(())
}

/// The well-formed rows after the last check, which a release without checks has written.
pub fn newcomers<R: Record>(db: &Connection) -> Result<Vec<Row<R>>> {
    let (in_table, in_checks) = last_ids::<R>(db)?;
    if in_table <= in_checks {
        return Ok(Vec::new());
    }
    let mut rows = read(db, &Wanted { after: Some(in_checks), ..Wanted::default() })?;
    rows.retain(|row| !row.is_lost());
    Ok(rows)
}

/// Gives checks to the newcomers.
pub fn adopt<R: Record>(db: &Connection) -> Result<()> {
    newcomers::<R>(db)?.iter().try_for_each(|row| row.check().write(db))
}

/// The last rowid in the table, and the last that has a check. Damage can lower either.
fn last_ids<R: Record>(db: &Connection) -> Result<(i64, i64)> {
    let query = format!(
        "SELECT (SELECT max(rowid) FROM {} WHERE rowid < ?1),
                (SELECT max(id) FROM checks WHERE id < ?2 + ?1) - ?2",
        R::TABLE
    );
    let (in_table, in_checks): (Option<i64>, Option<i64>) =
        db.query_row(&query, [ROWIDS, checks::ids::<R>().start], |row| row.try_into())?;
    let rowid = |last: Option<i64>| last.filter(|id| (1..ROWIDS).contains(id)).unwrap_or(0);
    Ok((rowid(in_table), rowid(in_checks)))
}
