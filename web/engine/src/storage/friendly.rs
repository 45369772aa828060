//! What friendly matches keep: the journal, personal keys, and offers that stand.

use std::sync::Arc;

use alloy::primitives::B256;
use anyhow::Result;
use fogbound_core::friendly::{Gear, KeptOffer};
use fogbound_core::{Journal, KeyError, KeyFile, KeyFileStore, Keyring, clock};
use fogbound_net::Nostr;

use super::database::Database;
use super::folder::{Contents, Storage};

const TABLES: &str = "
    CREATE TABLE offers (id BLOB PRIMARY KEY, expiry INTEGER NOT NULL, offer BLOB NOT NULL);
    CREATE TABLE key_files (name TEXT PRIMARY KEY, contents BLOB NOT NULL);
    CREATE TABLE key_uses (name TEXT PRIMARY KEY)";
/// The most bytes of opponents' keys that are kept although no open match needs them.
const SPARE_KEY_BYTES: u64 = 64 << 20;

/// The files of all friendly matches.
pub struct FriendlyStore {
    pub gear: Gear,
    belongings: Arc<Belongings>,
}

/// The database of keys and offers.
struct Belongings(Database);

impl FriendlyStore {
    pub async fn open(storage: &Storage) -> Result<Self> {
        let folder = storage.folder("friendly", 2).await?;
        let journal = Arc::new(Journal::new(folder.database("journal", Contents::Moves)?)?);
        let belongings = Arc::new(Belongings(Database::new(
            folder.database("belongings", Contents::Keys)?,
            TABLES,
        )?));
        let keyring =
            Keyring::new(belongings.clone(), journal.clone()).with_spare_bytes(SPARE_KEY_BYTES);
        let clock = clock::system();
        let connect = Nostr::connector(None, clock.clone());
        Ok(Self { gear: Gear { journal, keyring, connect, clock }, belongings })
    }

    /// Stores an offer, and forgets those that have expired.
    pub fn keep_offer(&self, kept: &KeptOffer) -> Result<()> {
        let connection = self.belongings.0.connection();
        let now = i64::try_from(self.gear.clock.now().as_secs())?;
        connection.execute("DELETE FROM offers WHERE expiry < ?", [now])?;
        let expiry: i64 = kept.offer.draft.terms.expiry.to();
        connection.execute(
            "REPLACE INTO offers VALUES (?, ?, ?)",
            (kept.offer.id().0, expiry, kept.to_bytes()),
        )?;
        Ok(())
    }

    /// The visitor's own offer with this id, if it still stands.
    pub fn offer(&self, id: B256) -> Result<Option<KeptOffer>> {
        let stored: Option<Vec<u8>> =
            self.belongings.0.column("SELECT offer FROM offers WHERE id = ?", [id.0])?.pop();
        Ok(stored.and_then(|bytes| KeptOffer::from_bytes(&bytes)))
    }

    pub fn forget_offer(&self, id: B256) -> Result<()> {
        self.belongings.0.connection().execute("DELETE FROM offers WHERE id = ?", [id.0])?;
        Ok(())
    }
}

impl Belongings {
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
