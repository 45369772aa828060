//! Which keys a player has made, checked or chosen to trust.

use rusqlite::params;

use super::database::Journal;
use super::error::JournalError;

/// What a noted hash stands for. The numbers are part of the format.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    Contribution = 1,
    PinnedKeys = 2,
    PinnedPowers = 3,
    Admitted = 5,
    /// Keys that passed this release's checks. Kind 4 stood for a check that let a forgeable key pass,
    /// so its rows are ignored.
    Verified = 6,
}

impl Journal {
    pub(crate) fn note(&self, kind: Fact, hash: &[u8]) -> Result<(), JournalError> {
        let statement = "INSERT OR IGNORE INTO facts VALUES (?, ?)";
        let written = self.connection().execute(statement, params![kind as u8, hash]);
        written.map(drop).map_err(JournalError::Write)
    }

    /// The noted hashes of one kind, oldest first.
    pub(crate) fn facts(&self, kind: Fact) -> Result<Vec<Vec<u8>>, JournalError> {
        let connection = self.connection();
        let read = || {
            let mut query =
                connection.prepare("SELECT hash FROM facts WHERE kind = ? ORDER BY rowid")?;
            query.query_map([kind as u8], |row| row.get(0))?.collect::<Result<_, _>>()
        };
        read().map_err(JournalError::Read)
    }

    pub(crate) fn knows(&self, kind: Fact, hash: &[u8]) -> Result<bool, JournalError> {
        Ok(self.facts(kind)?.iter().any(|known| known == hash))
    }
}
