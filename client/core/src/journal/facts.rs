//! Which keys a player has made, checked or chosen to trust.

use super::database::Journal;
use super::error::JournalError;
use super::rows::{self, Wanted};
use super::store::Patience;
use super::tables::FactRecord;

/// What a noted hash or record stands for. The numbers are part of the format.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    Contribution = 1,
    PinnedKeys = 2,
    PinnedPowers = 3,
    Admitted = 5,
    /// Keys that passed this release's checks. Kind 4 stood for a check that let a forgeable key pass,
    /// so its rows are ignored.
    Verified = 6,
    /// Personal keys that this player made.
    MadeKeys = 7,
    /// Whole verifying keys, under which an opponent proves.
    VerifyingKeys = 8,
}

impl Journal {
    pub(crate) fn note(&self, kind: Fact, hash: &[u8]) -> Result<(), JournalError> {
        if self.knows(kind, hash)? {
            return Ok(());
        }
        let fact = FactRecord { kind: kind as u8, hash: hash.to_vec().into() };
        let written = self.store.write(Patience::Long, |db| rows::ensure(db, 0, fact.clone()));
        written.map_err(JournalError::Write)
    }

    /// The noted hashes of one kind, oldest first.
    pub(crate) fn facts(&self, kind: Fact) -> Result<Vec<Vec<u8>>, JournalError> {
        let facts = self.read(|db| rows::good::<FactRecord>(db, &Wanted::default()))?;
        Ok(facts
            .into_iter()
            .filter(|fact| fact.kind == kind as u8)
            .map(|fact| fact.hash.into())
            .collect())
    }

    pub(crate) fn knows(&self, kind: Fact, hash: &[u8]) -> Result<bool, JournalError> {
        Ok(self.facts(kind)?.iter().any(|known| known == hash))
    }
}
