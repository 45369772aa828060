//! A database of the page's own, with a version.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use rusqlite::Connection;

const FORMAT_VERSION: i32 = 1;

/// A connection that the engine's traits can share.
pub struct Database(Mutex<Connection>);

impl Database {
    /// Gives an empty database these tables. One of a newer format is refused, and left alone.
    pub fn new(connection: Connection, tables: &str) -> Result<Self> {
        let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(version <= FORMAT_VERSION, "a newer release has stored this: reload the page");
        if version == 0 {
            let script = format!("BEGIN; {tables}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT");
            connection.execute_batch(&script)?;
        }
        Ok(Self(Mutex::new(connection)))
    }

    pub fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first column of each row that a query gives.
    pub fn column<T: rusqlite::types::FromSql>(
        &self,
        query: &str,
        parameters: impl rusqlite::Params,
    ) -> rusqlite::Result<Vec<T>> {
        self.connection().prepare(query)?.query_map(parameters, |row| row.get(0))?.collect()
    }
}
