//! Finds a stored match by its id.

use alloy::primitives::B256;
use anyhow::Result;
use fogbound_core::Entry;

use super::friendly::Friendly;
use super::orders::Orders;
use super::practice::Practice;
use crate::protocol::Visitor;
use crate::storage::{Storage, StorageError};

/// A match that this browser holds.
pub enum Stored<'a> {
    Practice(Practice<'a>, String),
    Friendly(Box<Friendly<'a>>, Box<Entry>),
}

impl<'a> Stored<'a> {
    /// Finds a match. A friendly one goes by the hash of its terms, and a practice match by a shorter id.
    pub async fn find(
        storage: &'a Storage,
        visitor: &'a Visitor,
        orders: &'a Orders,
        id: &str,
    ) -> Result<Self> {
        let Ok(hash) = id.parse::<B256>() else {
            let practice = Practice::open(storage, visitor, orders).await?;
            practice.shelf.is_finished(id)?.ok_or(StorageError::UnknownMatch)?;
            return Ok(Self::Practice(practice, id.to_owned()));
        };
        let friendly = Friendly::open(storage, visitor, orders).await?;
        let entry = friendly.entry(|invitation| invitation.terms.id() == hash)?;
        Ok(Self::Friendly(friendly.into(), entry.ok_or(StorageError::UnknownMatch)?.into()))
    }

    pub async fn resume(self) -> Result<()> {
        match self {
            Self::Practice(practice, id) => practice.resume(id).await,
            Self::Friendly(friendly, entry) => friendly.resume(*entry).await,
        }
    }

    /// Steps through the match. People had these `names` in it.
    pub async fn replay(self, names: Vec<String>) -> Result<()> {
        match self {
            Self::Practice(practice, id) => practice.replay(&id).await,
            Self::Friendly(friendly, entry) => friendly.replay(*entry, names).await,
        }
    }
}
