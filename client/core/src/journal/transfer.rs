//! Moves a journal to another machine. An export is a journal with two more tables: one of key files, and
//! one that holds the earlier release's journal, if there is any.
//!
//! What the player trusts does not travel, so no file can make them stake on somebody else's keys.

use alloy::primitives::B256;
use rusqlite::{Connection, MAIN_DB, params};

use super::database::Journal;
use super::error::JournalError;
use super::merge::{Fork, Merge};
use super::schema::{Format, Version};
use super::seats::SeatKey;
use super::store::{Patience, Store, load};
use super::tables::{FactRecord, Record};
use super::{earlier, seats, upkeep};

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
    /// How many of those are matches of the first Arena, which went to the earlier release's journal.
    pub earlier: usize,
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
    /// The bytes of a new database with all matches, and these keys. If the earlier release's journal
    /// cannot be read, as [`Self::earlier_matches`] tells, it is left out.
    pub fn export(&self, keys: &[KeyFiles]) -> Result<Vec<u8>, JournalError> {
        let mut copy = self.read(|db| without_facts(db, Version::Current))?;
        if let Ok(Some(store)) = self.earlier.existing()
            && let Ok(mut earlier) = store.read(|db| without_facts(db, Version::Earlier))
        {
            copy.execute_batch("CREATE TABLE earlier_journal (contents BLOB NOT NULL) STRICT")?;
            let contents = earlier.serialize(MAIN_DB)?;
            copy.execute("INSERT INTO earlier_journal VALUES (?)", [&contents[..]])?;
        }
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

    /// Adds the matches of an export or of another journal, and mends what is damaged here. Those of
    /// the first Arena go to the earlier release's journal. Each of the two takes one commit.
    pub fn import(&self, source: Source<'_>) -> Result<Imported, JournalError> {
        let (Source::Export(file) | Source::Journal(file)) = source;
        let is_vouched_for = matches!(source, Source::Export(_));
        let reading = file.unchecked_transaction()?;
        let version = Format::of(&reading)?.version()?;
        let keys = match (reading.table_exists(None, "key_files")?, is_vouched_for) {
            (true, true) => key_files(&reading)?,
            (true, false) => return Err(JournalError::CutExport),
            (false, _) => Vec::new(),
        };
        // The file may be this very journal, so it is let go before anything is written.
        let copy = without_facts(&reading, version)?;
        let (current, earlier) = match version {
            Version::Current => (Some(copy), enclosed(&reading)?),
            Version::Earlier => (None, Some(copy)),
        };
        drop(reading);

        let mut imported = Imported { keys, ..Imported::default() };
        if let Some(source) = current {
            let listing = seats::listing(&source)?;
            let seats: Vec<_> =
                listing.entries.iter().map(|it| (it.key, it.invitation.terms.id())).collect();
            imported.unreadable += listing.lost;
            imported.merge(&source, &seats, &self.store, is_vouched_for)?;
        }
        if let Some(source) = earlier {
            let listing = earlier::listing(&source)?;
            let seats: Vec<_> =
                listing.iter().filter_map(|(key, it)| Some((*key, it.as_ref()?.id))).collect();
            imported.unreadable += listing.len() - seats.len();
            if !seats.is_empty() {
                let store = self.earlier.open()?;
                imported.earlier = imported.merge(&source, &seats, store, is_vouched_for)?;
            }
        }
        Ok(imported)
    }
}

impl Imported {
    /// Adds these seats of `source` to `store`, notes what came of it, and tells how many were taken.
    fn merge(
        &mut self,
        source: &Connection,
        seats: &[(SeatKey, B256)],
        store: &Store,
        is_vouched_for: bool,
    ) -> Result<usize, JournalError> {
        let merged = store.write(Patience::Long, |target| {
            let mut merge = Merge { source, target, is_vouched_for, overruled: 0 };
            let mut forks = Vec::new();
            for &(key, id) in seats {
                forks.extend(merge.add_seat(key, id)?);
            }
            if merge.overruled > 0 {
                store.set_aside()?;
            }
            Ok((forks, merge.overruled))
        });
        let (forks, overruled) = merged.map_err(JournalError::Write)?;
        let taken = seats.len() - forks.len();
        self.matches += taken;
        self.overruled += overruled;
        self.forks.extend(forks);
        Ok(taken)
    }
}

fn without_facts(db: &Connection, version: Version) -> rusqlite::Result<Connection> {
    upkeep::clean_copy(db, version, &[FactRecord::TABLE])
}

/// The earlier release's journal within an export, if it has one.
fn enclosed(export: &Connection) -> rusqlite::Result<Option<Connection>> {
    if !export.table_exists(None, "earlier_journal")? {
        return Ok(None);
    }
    let bytes: Vec<u8> =
        export.query_one("SELECT contents FROM earlier_journal", [], |row| row.get(0))?;
    without_facts(&load(&bytes)?, Version::Earlier).map(Some)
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
