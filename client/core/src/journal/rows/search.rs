//! Finds rows twice, in their table and in `checks`, so that damage to one index hides none.

use std::collections::BTreeSet;

use rusqlite::types::Value;
use rusqlite::{Connection, Result, params_from_iter};

use crate::journal::checks::{self, ROWIDS};
use crate::journal::error::{is_corruption, may_be_damage};
use crate::journal::tables::{Owner, Record, SeatRecord};

/// Which rows of a table to read. The default is all of them.
#[derive(Default)]
pub struct Wanted {
    pub seat: Option<i64>,
    pub key: Option<Vec<Value>>,
    /// The rowid after which to start.
    pub after: Option<i64>,
}

impl Wanted {
    /// All rows of a seat.
    pub fn of(seat: i64) -> Self {
        Self { seat: Some(seat), ..Self::default() }
    }

    /// A seat's rows with this key.
    pub fn at(seat: i64, key: Vec<Value>) -> Self {
        Self { key: Some(key), ..Self::of(seat) }
    }
}

/// The rowids of the rows that seem to be wanted.
pub struct Found {
    pub in_table: BTreeSet<i64>,
    pub in_checks: BTreeSet<i64>,
}

/// Looks for rows. It fails if no search could be finished, since a row might then be missed.
pub fn search<R: Record>(db: &Connection, wanted: &Wanted) -> Result<Found> {
    let mut in_table = BTreeSet::new();
    let in_table_failure = match search_table::<R>(db, wanted, "", &mut in_table) {
        Err(error) if may_be_damage(&error) => {
            search_table::<R>(db, wanted, "NOT INDEXED", &mut in_table).err()
        }
        searched => searched.map(|()| None)?,
    };
    let mut in_checks = BTreeSet::new();
    let has_all_checks = match search_checks::<R>(db, wanted, &mut in_checks) {
        Err(error) if is_corruption(&error) => false,
        searched => searched.map(|()| true)?,
    };
    if let Some(error) = in_table_failure {
        // A seat plays on without these, and an older journal lacks some tables altogether.
        let is_dispensable = R::OWNER == Owner::Rowid && R::NUMBER != SeatRecord::NUMBER;
        let is_harmless = has_all_checks || is_dispensable || !db.table_exists(None, R::TABLE)?;
        if !is_corruption(&error) || !is_harmless {
            return Err(error);
        }
    }
    Ok(Found { in_table, in_checks })
}

fn search_table<R: Record>(
    db: &Connection,
    wanted: &Wanted,
    hint: &str,
    found: &mut BTreeSet<i64>,
) -> Result<()> {
    let mut query = format!("SELECT rowid FROM {} {hint} WHERE true", R::TABLE);
    let mut values = Vec::new();
    let seat = wanted.seat.map(|seat| (R::OWNER.seat(), "=", seat.into()));
    let after = wanted.after.map(|after| ("rowid", ">", after.into()));
    let key = R::KEY.iter().zip(wanted.key.iter().flatten());
    let key = key.map(|(&column, value)| (column, "=", value.clone()));
    for (column, relation, value) in seat.into_iter().chain(after).chain(key) {
        query += &format!(" AND {column} {relation} ?");
        values.push(value);
    }
    collect(db, &query, values, found)
}

fn search_checks<R: Record>(
    db: &Connection,
    wanted: &Wanted,
    found: &mut BTreeSet<i64>,
) -> Result<()> {
    let ids = checks::ids::<R>();
    let mut query = "SELECT id - ? FROM checks WHERE id > ? AND id < ?".to_owned();
    let mut values = vec![ids.start, ids.start + wanted.after.unwrap_or(0), ids.end];
    for (column, value) in
        [("seat", wanted.seat), ("place", wanted.key.as_deref().map(checks::place))]
    {
        if let Some(value) = value {
            query += &format!(" AND {column} = ?");
            values.push(value);
        }
    }
    collect(db, &query, values.into_iter().map(Value::from).collect(), found)
}

/// Adds the rowids that a query gives. Those before a failure stay.
pub fn collect(
    db: &Connection,
    query: &str,
    values: Vec<Value>,
    found: &mut BTreeSet<i64>,
) -> Result<()> {
    let mut query = db.prepare(query)?;
    let mut rows = query.query(params_from_iter(values))?;
    while let Some(row) = rows.next()? {
        found.extend(row.get(0).ok().filter(|id| (1..ROWIDS).contains(id)));
    }
    Ok(())
}
