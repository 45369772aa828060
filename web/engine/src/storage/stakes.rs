//! What matches for stakes keep: the journal, personal keys, and the play accounts.

use std::sync::Arc;

use anyhow::Result;
use fogbound_core::friendly::Gear;
use fogbound_core::play_account::PlayAccount;
use fogbound_core::units::Wei;
use serde::{Deserialize, Serialize};

use super::belongings::Belongings;
use super::folder::Storage;
use crate::stakes::protocol::SentBack;

const TABLES: &str =
    "CREATE TABLE accounts (address BLOB PRIMARY KEY, file TEXT NOT NULL, notes TEXT NOT NULL)";

/// The files of all matches for stakes.
pub struct StakesStore {
    pub gear: Gear,
    belongings: Arc<Belongings>,
}

/// Where a play account's key came from. The first is the easiest to get back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The wallet's signature gives it again.
    Signature,
    /// Nothing is sure to give it again, so the visitor has saved it.
    Chance,
    /// The visitor has restored it from a file.
    File,
}

/// What is kept beside a play account.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AccountNotes {
    pub source: Source,
    /// Whether this browser has had a use for the account since it last saw it empty.
    pub is_due: bool,
    /// The Unix time until which a top-up that was asked for may still come.
    pub expects_until: u64,
    /// The chain's time at which the account was last seen to have no open seat.
    pub searched_to: u64,
    /// The gas that stays in the account, so that it can take its bounties back without the wallet.
    pub kept_back: Wei,
    pub sent_back: Option<SentBack>,
    pub puzzles: OwnPuzzles,
}

/// How far the puzzle board has been searched for an account's puzzles. It only saves time.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnPuzzles {
    /// The highest number that was read.
    pub up_to: u64,
    /// The numbers of the account's puzzles.
    pub found: Vec<u64>,
}

impl StakesStore {
    pub async fn open(storage: &Storage) -> Result<Self> {
        let (gear, belongings) = Belongings::open(storage, "stakes", TABLES).await?;
        Ok(Self { gear, belongings })
    }

    /// All play accounts, oldest first.
    pub fn accounts(&self) -> Result<Vec<(PlayAccount, AccountNotes)>> {
        let connection = self.belongings.0.connection();
        let mut query = connection.prepare("SELECT file, notes FROM accounts ORDER BY rowid")?;
        let read = |row: &rusqlite::Row<'_>| {
            let (file, notes): (String, String) = row.try_into()?;
            Ok((PlayAccount::from_file(&file)?, serde_json::from_str(&notes)?))
        };
        query.query_and_then([], read)?.collect()
    }

    /// Stores a play account, or its new notes.
    pub fn keep(&self, account: &PlayAccount, notes: &AccountNotes) -> Result<()> {
        const KEEP: &str =
            "INSERT INTO accounts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET notes = ?3";
        let row =
            (account.address().into_array(), account.to_file(), serde_json::to_string(notes)?);
        self.belongings.0.connection().execute(KEEP, row)?;
        Ok(())
    }
}
