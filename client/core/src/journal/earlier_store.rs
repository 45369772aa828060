//! The database of format 1 that may lie beside a journal.
//!
//! The earlier release cannot read a row of the second Arena, so the two formats never share a file.

use std::io;
use std::sync::OnceLock;

use rusqlite::{Connection, ffi};

use super::error::{JournalError, failure};
use super::schema::{Format, Version};
use super::store::{Disk, Store};

/// The file in which the earlier release keeps its journal.
pub trait EarlierFile: Send + Sync {
    /// Whether it is there.
    fn exists(&self) -> bool;

    /// Opens it. If it is not there, it is made, empty.
    fn open(&self) -> io::Result<(Connection, Box<dyn Disk>)>;
}

/// The matches of the first Arena. Without a file they are kept in memory.
#[derive(Default)]
pub(super) struct EarlierStore {
    file: Option<Box<dyn EarlierFile>>,
    store: OnceLock<Store>,
}

impl EarlierStore {
    pub fn new(file: Box<dyn EarlierFile>) -> Self {
        Self { file: Some(file), store: OnceLock::new() }
    }

    /// The database, if there is one that holds anything. Opening it writes nothing.
    pub fn existing(&self) -> Result<Option<&Store>, JournalError> {
        if self.store.get().is_none() && !self.file.as_ref().is_some_and(|file| file.exists()) {
            return Ok(None);
        }
        let store = self.open()?;
        Ok(Some(store).filter(|store| store.read(Format::of) != Ok(Format::Empty)))
    }

    /// The database, which is made if there is none.
    pub fn open(&self) -> Result<&Store, JournalError> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        let store = match &self.file {
            Some(file) => {
                let opened = file.open();
                let (connection, disk) =
                    opened.map_err(|error| failure(ffi::SQLITE_CANTOPEN, error.to_string()))?;
                Store::new(connection, Some(disk), Version::Earlier)?
            }
            None => Store::new(Connection::open_in_memory()?, None, Version::Earlier)?,
        };
        store.check_format()?;
        Ok(self.store.get_or_init(|| store))
    }
}
