//! A folder for matches against people: its journal, and a database that holds the personal keys.

use std::sync::Arc;

use anyhow::Result;
use fogbound_core::friendly::Gear;
use fogbound_core::{Journal, KeyError, KeyFile, KeyFileStore, Keyring, clock};
use fogbound_net::Nostr;

use super::database::Database;
use super::folder::{Contents, Storage};

const TABLES: &str = "
    CREATE TABLE key_files (name TEXT PRIMARY KEY, contents BLOB NOT NULL);
    CREATE TABLE key_uses (name TEXT PRIMARY KEY)";
/// The most bytes of opponents' keys that are kept although no open match needs them.
const SPARE_KEY_BYTES: u64 = 64 << 20;

/// The database of a folder's keys, and of whatever else it keeps outside its journal.
pub struct Belongings(pub Database);

impl Belongings {
    /// Opens or makes a folder, whose database has these `tables` beside those of the keys.
    pub async fn open(storage: &Storage, folder: &str, tables: &str) -> Result<(Gear, Arc<Self>)> {
        let folder = storage.folder(folder, 2).await?;
        let journal = Arc::new(Journal::new(folder.database("journal", Contents::Moves)?)?);
        let connection = folder.database("belongings", Contents::Keys)?;
        let belongings = Arc::new(Self(Database::new(connection, &format!("{tables}; {TABLES}"))?));
        let keyring =
            Keyring::new(belongings.clone(), journal.clone()).with_spare_bytes(SPARE_KEY_BYTES);
        let clock = clock::system();
        let connect = Nostr::connector(None, clock.clone());
        Ok((Gear { journal, keyring, connect, clock }, belongings))
    }

    /// Notes a use of a key file. The rows of `key_uses` are in the order of the last uses.
    fn note_use(&self, name: &str) -> rusqlite::Result<usize> {
        self.0
            .connection()
            .execute("REPLACE INTO key_uses SELECT name FROM key_files WHERE name = ?", [name])
    }
}

impl KeyFileStore for Belongings {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, KeyError> {
        // The order of uses only decides which spare keys go first, so a full disk may lose it.
        _ = self.note_use(name);
        let files = self.0.column("SELECT contents FROM key_files WHERE name = ?", [name]);
        Ok(files.map_err(failure)?.pop())
    }

    fn write(&self, name: &str, contents: &[u8]) -> Result<(), KeyError> {
        self.0
            .connection()
            .execute("REPLACE INTO key_files VALUES (?, ?)", (name, contents))
            .map_err(failure)?;
        self.note_use(name).map(drop).map_err(failure)
    }

    fn remove(&self, name: &str) -> Result<(), KeyError> {
        let connection = self.0.connection();
        connection.execute("DELETE FROM key_files WHERE name = ?", [name]).map_err(failure)?;
        connection.execute("DELETE FROM key_uses WHERE name = ?", [name]).map(drop).map_err(failure)
    }

    fn list(&self) -> Result<Vec<KeyFile>, KeyError> {
        const NEWEST_FIRST: &str = "SELECT name, length(contents) FROM key_files
            LEFT JOIN key_uses USING (name) ORDER BY key_uses.rowid DESC";
        let connection = self.0.connection();
        let mut query = connection.prepare(NEWEST_FIRST).map_err(failure)?;
        let files = query.query_map([], |row| {
            Ok(KeyFile { name: row.get(0)?, size: row.get::<_, u32>(1)?.into() })
        });
        files.and_then(Iterator::collect).map_err(failure)
    }
}

fn failure(cause: rusqlite::Error) -> KeyError {
    KeyError::Store(cause.into())
}
