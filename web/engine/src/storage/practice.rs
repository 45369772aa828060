//! One practice match: its journal, its chain's blocks, and what the visitor asked for.

use std::sync::Arc;

use anyhow::{Context, Result};
use fogbound_core::Journal;
use fogbound_core::chain::{ChainError, Embedded};
use fogbound_core::game::Level;
use serde::{Deserialize, Serialize};

use super::browser::StorageError;
use super::database::Database;
use super::folder::{Contents, Storage};
use crate::games::Setup;

/// The folder that holds a folder for each practice match.
pub(super) const PRACTICE: &str = "practice";
const TABLES: &str =
    "CREATE TABLE blocks (block BLOB NOT NULL); CREATE TABLE facts (json TEXT NOT NULL)";

/// All that a practice match needs besides its journal and its chain.
#[derive(Clone, Serialize, Deserialize)]
pub struct PracticeFacts {
    pub setup: Setup,
    pub level: Level,
    /// The visitor's seat.
    pub seat: u8,
    /// The time at which the match's chain stands still, in Unix seconds.
    pub time: u64,
}

/// The files of one practice match.
pub struct PracticeStore {
    pub journal: Arc<Journal>,
    chain: Arc<Database>,
}

impl PracticeStore {
    /// Opens or makes the files of the match with this id, which is on the shelf.
    pub async fn open(storage: &Storage, id: &str) -> Result<Self> {
        let folder = storage.folder(&format!("{PRACTICE}/{id}"), 2).await?;
        let journal = Journal::new(folder.database("journal", Contents::Moves)?)?;
        let chain = folder.database("chain", Contents::Moves)?;
        // A power cut can then take back the last blocks. The journal has their moves, which are sent again.
        chain.execute_batch("PRAGMA synchronous = NORMAL")?;
        Ok(Self { journal: Arc::new(journal), chain: Arc::new(Database::new(chain, TABLES)?) })
    }

    /// Gives a new chain the stored blocks, and has it store its own.
    pub fn keep(&self, chain: Embedded) -> Result<Embedded> {
        let blocks = self.chain.column("SELECT block FROM blocks ORDER BY rowid", [])?;
        let database = self.chain.clone();
        let keep = move |block: &[u8]| {
            let stored = database.connection().execute("INSERT INTO blocks VALUES (?)", [block]);
            stored
                .map(drop)
                .map_err(|cause| ChainError::Node(format!("cannot store the move: {cause}")))
        };
        Ok(chain.kept(&blocks, Box::new(keep))?)
    }

    /// Stores the facts, once all seats are taken.
    pub fn set_facts(&self, facts: &PracticeFacts) -> Result<()> {
        self.chain
            .connection()
            .execute("INSERT INTO facts VALUES (?)", [serde_json::to_string(facts)?])?;
        Ok(())
    }

    pub fn facts(&self) -> Result<PracticeFacts> {
        let json: Option<String> = self.chain.column("SELECT json FROM facts", [])?.pop();
        serde_json::from_str(&json.ok_or(StorageError::UnknownMatch)?)
            .context("the stored match is damaged")
    }
}
