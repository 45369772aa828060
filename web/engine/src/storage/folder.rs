//! Folders of databases, which are stored or else end with the worker.

use anyhow::Result;
use fogbound_core::game::Blueprint;
use fogbound_core::personal_keys_size;
use rusqlite::{Connection, OpenFlags};
use sqlite_wasm_rs::WasmOsCallback;
use sqlite_wasm_vfs::sahpool::{OpfsSAHError, OpfsSAHPoolCfgBuilder, install};

use super::browser::{Guard, ROOT, StorageError, once_free};

/// The bytes that must be free for a match's moves. The longest game takes less.
const ROOM_FOR_MOVES: u32 = 8 << 20;
/// The size at which a database's log is emptied into it.
const LOG_BYTES: usize = 1 << 20;

/// Where a worker keeps its matches.
pub struct Storage(Option<Guard>);

/// A folder in which databases can be opened.
pub struct Folder {
    /// The name by which SQLite knows it, unless it is in memory.
    file_system: Option<String>,
}

impl Storage {
    /// Takes the browser's files, or else keeps all in memory.
    pub async fn open(keeps_matches: bool) -> Result<Self> {
        Ok(Self(if keeps_matches { Some(Guard::take("guard").await?) } else { None }))
    }

    /// Takes the files of matches for stakes, which another worker than that of the activities holds.
    pub async fn for_stakes() -> Result<Self> {
        Ok(Self(Some(Guard::take("stakes-guard").await?)))
    }

    /// Fails unless there is room for a match against people, and for each seat's personal keys if it `has_keys`.
    pub fn check_room_for_match(&self, game: &Blueprint, seats: u8, has_keys: bool) -> Result<()> {
        let keys = if has_keys { personal_keys_size(game)? } else { 0 };
        Ok(self.check_room(ROOM_FOR_MOVES + u32::try_from(keys)? * u32::from(seats))?)
    }

    /// Fails unless the files can grow by so many bytes.
    pub fn check_room(&self, bytes: u32) -> Result<(), StorageError> {
        self.0.iter().try_for_each(|guard| guard.check_room(bytes))
    }

    /// Opens or makes a folder with room for so many databases.
    pub(super) async fn folder(
        &self,
        path: &str,
        databases: usize,
    ) -> Result<Folder, StorageError> {
        if self.0.is_none() {
            return Ok(Folder { file_system: None });
        }
        // Each database has a second file for its log.
        let pool = OpfsSAHPoolCfgBuilder::new().initial_capacity(2 * databases);
        let pool = pool.vfs_name(path).directory(&format!("{ROOT}/{path}")).build();
        once_free(async || {
            install::<WasmOsCallback>(&pool, false).await.map_err(|error| match error {
                OpfsSAHError::Opfs { value, .. } => value.into(),
                other => StorageError::Refused(other.to_string()),
            })
        })
        .await?;
        Ok(Folder { file_system: Some(path.to_owned()) })
    }

    /// Removes a folder within another, which this worker has not opened.
    pub(super) async fn remove(&self, parent: &str, name: &str) -> Result<(), StorageError> {
        match &self.0 {
            Some(guard) => guard.remove(parent, name).await,
            None => Ok(()),
        }
    }
}

/// What most of a database's bytes are.
#[derive(Clone, Copy)]
pub enum Contents {
    Moves,
    Keys,
}

impl Folder {
    /// Opens or makes a database.
    ///
    /// Each call to a file is slow in a browser, so the settings make them few: large pages for large rows,
    /// and a write-ahead log. That needs no shared memory, since no other connection can exist.
    pub fn database(&self, name: &str, contents: Contents) -> Result<Connection> {
        let Some(file_system) = &self.file_system else { return Ok(Connection::open_in_memory()?) };
        let flags = OpenFlags::default();
        let connection = Connection::open_with_flags_and_vfs(name, flags, file_system.as_str())?;
        let page_size = match contents {
            Contents::Moves => 4096,
            Contents::Keys => 65536,
        };
        connection.execute_batch(&format!(
            "PRAGMA locking_mode = EXCLUSIVE;
            PRAGMA page_size = {page_size};
            PRAGMA journal_mode = WAL;
            PRAGMA wal_autocheckpoint = {};
            PRAGMA journal_size_limit = {LOG_BYTES}",
            LOG_BYTES / page_size
        ))?;
        Ok(connection)
    }
}
