//! What friendly matches keep: the journal, personal keys, and offers that stand.

use std::sync::Arc;

use alloy::primitives::B256;
use anyhow::Result;
use fogbound_core::friendly::{Gear, KeptOffer};

use super::belongings::Belongings;
use super::folder::Storage;

const TABLES: &str =
    "CREATE TABLE offers (id BLOB PRIMARY KEY, expiry INTEGER NOT NULL, offer BLOB NOT NULL)";

/// The files of all friendly matches.
pub struct FriendlyStore {
    pub gear: Gear,
    belongings: Arc<Belongings>,
}

impl FriendlyStore {
    pub async fn open(storage: &Storage) -> Result<Self> {
        let (gear, belongings) = Belongings::open(storage, "friendly", TABLES).await?;
        Ok(Self { gear, belongings })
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
