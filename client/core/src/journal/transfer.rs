//! Moves a journal to another machine. An export is a journal with one more table, of key files.
//!
//! What the player trusts does not travel, so no file can make them stake on somebody else's keys.

use alloy::primitives::B256;
use rusqlite::{Connection, MAIN_DB, params};

use super::database::Journal;
use super::error::JournalError;
use super::merge::{Fork, Merge};
use super::schema::Format;
use super::store::Patience;
use super::tables::{FactRecord, Record};
use super::{seats, upkeep};

/// The files of the key set with this digest, by name.
pub type KeyFiles = (B256, Vec<(String, Vec<u8>)>);

/// A database to import.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// An export, whose checksum the front end has found to be right.
    Export(&'a Connection),
    /// Another journal's own file, which has no checksum as a whole.
    Journal(&'a Connection),
}

/// What came of an import.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    /// How many matches were added or merged.
    pub matches: usize,
    /// The matches that were left as they are, because the file tells another history.
    pub forks: Vec<Fork>,
    /// How many matches are damaged beyond reading in the file.
    pub unreadable: usize,
    /// How many secrets and signatures from before checks differed from the file's, and were replaced.
    /// The journal was set aside first.
    pub overruled: usize,
    /// The keys that came with the matches.
    pub keys: Vec<KeyFiles>,
}

impl Journal {
    /// The bytes of a new database with all matches, and these keys.
    pub fn export(&self, keys: &[KeyFiles]) -> Result<Vec<u8>, JournalError> {
        let mut copy = self.read(|db| upkeep::clean_copy(db, &[FactRecord::TABLE]))?;
        copy.execute_batch(
            "CREATE TABLE key_files (digest BLOB NOT NULL, name TEXT NOT NULL, contents BLOB NOT NULL) STRICT",
        )?;
        for (digest, files) in keys {
            for (name, contents) in files {
                copy.execute(
                    "INSERT INTO key_files VALUES (?, ?, ?)",
                    params![digest.0, name, contents],
                )?;
            }
        }
        Ok(copy.serialize(MAIN_DB)?.to_vec())
    }

    /// Adds the matches of an export or of another journal, and mends what is damaged here, in one commit.
    pub fn import(&self, source: Source<'_>) -> Result<Imported, JournalError> {
        let (Source::Export(file) | Source::Journal(file)) = source;
        let is_vouched_for = matches!(source, Source::Export(_));
        let reading = file.unchecked_transaction()?;
        Format::of(&reading)?.check()?;
        let keys = match (reading.table_exists(None, "key_files")?, is_vouched_for) {
            (true, true) => key_files(&reading)?,
            (true, false) => return Err(JournalError::CutExport),
            (false, _) => Vec::new(),
        };
        // The file may be this very journal, so it is let go before anything is written.
        let source = &upkeep::clean_copy(&reading, &[FactRecord::TABLE])?;
        drop(reading);

        let listing = seats::listing(source)?;
        let merged = self.store.write(Patience::Long, |target| {
            let mut merge = Merge { source, target, is_vouched_for, overruled: 0 };
            let mut forks = Vec::new();
            for entry in &listing.entries {
                forks.extend(merge.add_seat(entry)?);
            }
            if merge.overruled > 0 {
                self.store.set_aside()?;
            }
            Ok((forks, merge.overruled))
        });
        let (forks, overruled) = merged.map_err(JournalError::Write)?;
        let matches = listing.entries.len() - forks.len();
        Ok(Imported { matches, forks, unreadable: listing.lost, overruled, keys })
    }
}

fn key_files(source: &Connection) -> rusqlite::Result<Vec<KeyFiles>> {
    let mut sets: Vec<KeyFiles> = Vec::new();
    let mut query =
        source.prepare("SELECT digest, name, contents FROM key_files ORDER BY digest")?;
    for row in query.query_map([], |row| <([u8; 32], String, Vec<u8>)>::try_from(row))? {
        let (digest, name, contents) = row?;
        match sets.last_mut().filter(|set| set.0 == digest) {
            Some((_, files)) => files.push((name, contents)),
            None => sets.push((digest.into(), vec![(name, contents)])),
        }
    }
    Ok(sets)
}
