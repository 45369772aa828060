//! The list of practice matches, and the development keys that they share.

use alloy::primitives::keccak256;
use anyhow::Result;
use fogbound_core::cache::Cache;

use super::database::Database;
use super::folder::{Contents, Storage};
use super::practice::PRACTICE;

const TABLES: &str = "
    CREATE TABLE matches (id TEXT PRIMARY KEY, is_finished INTEGER NOT NULL);
    CREATE TABLE cache (name TEXT PRIMARY KEY, stamp BLOB NOT NULL, bytes BLOB NOT NULL)";
/// How many of the newest finished practice matches are kept for replays.
const FINISHED_KEPT: u32 = 30;
/// How many of the newest unfinished practice matches are kept.
const UNFINISHED_KEPT: u32 = 100;

/// What all practice matches share.
pub struct Shelf {
    database: Database,
    /// A name for this build of the engine.
    build: String,
}

impl Shelf {
    pub async fn open(storage: &Storage, build: &str) -> Result<Self> {
        let connection = storage.folder("shelf", 1).await?.database("shelf", Contents::Keys)?;
        Ok(Self { database: Database::new(connection, TABLES)?, build: build.to_owned() })
    }

    /// Whether a match is finished, if the shelf lists it.
    pub fn is_finished(&self, id: &str) -> Result<Option<bool>> {
        Ok(self.database.column("SELECT is_finished FROM matches WHERE id = ?", [id])?.pop())
    }

    /// Lists a match as the newest.
    pub fn note(&self, id: &str, is_finished: bool) -> Result<()> {
        self.database
            .connection()
            .execute("REPLACE INTO matches VALUES (?, ?)", (id, is_finished))?;
        Ok(())
    }

    /// Removes the matches that are too old to be kept.
    pub async fn tidy(&self, storage: &Storage) -> Result<()> {
        const OLDEST: &str =
            "SELECT id FROM matches WHERE is_finished = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
        for kept in [(true, FINISHED_KEPT), (false, UNFINISHED_KEPT)] {
            for id in self.database.column::<String>(OLDEST, kept)? {
                // A match whose files this worker has opened is removed by a later one.
                if storage.remove(PRACTICE, &id).await.is_ok() {
                    self.database.connection().execute("DELETE FROM matches WHERE id = ?", [id])?;
                }
            }
        }
        Ok(())
    }
}

impl Cache for Shelf {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.database.column("SELECT bytes FROM cache WHERE name = ?", [name]).ok()?.pop()
    }

    fn put(&self, name: &str, bytes: &[u8]) {
        const PUT: &str = "REPLACE INTO cache VALUES (?, randomblob(16), ?)";
        _ = self.database.connection().execute(PUT, (name, bytes));
    }

    fn stamp(&self, name: &str) -> Option<Vec<u8>> {
        let stamp: Vec<u8> =
            self.database.column("SELECT stamp FROM cache WHERE name = ?", [name]).ok()?.pop()?;
        Some([&stamp, &keccak256(&self.build)[..]].concat())
    }
}
