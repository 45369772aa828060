//! Moves a journal to another machine. An export is a journal with one more table, of key files,
//! followed by the Keccak hash of all that.
//!
//! What the player trusts does not travel, so no file can make them stake on somebody else's keys.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use alloy::primitives::{B256, keccak256};
use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags, params};

use super::{Journal, attachment_of, budgets, check_format, entries_of, insert_seat, messages};

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// The length of every SQLite file is a multiple of this, and that of an export is not.
const SMALLEST_PAGE: u64 = 512;

/// The files of the key set with this digest, by name.
pub type KeyFiles = (B256, Vec<(String, Vec<u8>)>);

impl Journal {
    /// Writes all matches, and these keys, to a new file that its owner alone can read.
    pub fn export(&self, path: &Path, keys: &[KeyFiles]) -> Result<()> {
        let write = || {
            let path = std::path::absolute(path)?;
            let temporary =
                tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
            let name = temporary.path().to_str().context("its path is not Unicode")?;
            self.connection().execute("VACUUM INTO ?", [name])?;
            let copy = Connection::open(temporary.path())?;
            copy.execute_batch(
                "DELETE FROM facts;
                 CREATE TABLE key_files (digest BLOB NOT NULL, name TEXT NOT NULL, contents BLOB NOT NULL) STRICT",
            )?;
            for (digest, files) in keys {
                for (name, contents) in files {
                    copy.execute(
                        "INSERT INTO key_files VALUES (?, ?, ?)",
                        params![digest.0, name, contents],
                    )?;
                }
            }
            drop(copy);
            let checksum = keccak256(fs::read(temporary.path())?);
            let mut file = fs::OpenOptions::new().append(true).open(temporary.path())?;
            file.write_all(checksum.as_slice())?;
            file.sync_all()?;
            temporary.persist_noclobber(&path).map_err(|error| error.error)?;
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot write {path:?}"))
    }

    /// Adds the matches of an export, or of another journal, and replaces nothing. It gives their
    /// number, and the keys that came with them.
    pub fn import(&self, path: &Path) -> Result<(usize, Vec<KeyFiles>)> {
        let read = || {
            check_whole(path)?;
            let source = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            check_format(&source)?;
            let (entries, keys) = (entries_of(&source)?, key_files(&source)?);
            let mut connection = self.connection();
            let merge =
                connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            for entry in &entries {
                let seat = insert_seat(
                    &merge,
                    &entry.invitation,
                    entry.player,
                    &attachment_of(&source, entry.key)?,
                )?;
                for message in messages::read(&source, entry.key, &mut 0)? {
                    messages::insert(&merge, seat, &message)?;
                }
                budgets::import(&source, entry.key, &merge, seat)?;
                let seat = seat.0;
                let mut moves = source.prepare(
                    "SELECT position, data, secret FROM moves WHERE seat = ? ORDER BY rowid",
                )?;
                for row in moves
                    .query_map([entry.key.0], |row| <(Vec<u8>, Vec<u8>, Vec<u8>)>::try_from(row))?
                {
                    let (position, data, secret) = row?;
                    merge.execute(
                        "INSERT OR IGNORE INTO moves VALUES (?, ?, ?, ?)",
                        params![seat, position, data, secret],
                    )?;
                }
                let mut progress =
                    source.prepare("SELECT closed, events FROM progress WHERE seat = ?")?;
                for row in
                    progress.query_map([entry.key.0], |row| <(bool, Vec<u8>)>::try_from(row))?
                {
                    let (closed, events) = row?;
                    merge.execute(
                        "INSERT OR IGNORE INTO progress VALUES (?, ?, ?)",
                        params![seat, closed, events],
                    )?;
                }
            }
            merge.commit()?;
            anyhow::Ok((entries.len(), keys))
        };
        read().with_context(|| format!("cannot import {path:?}"))
    }
}

/// SQLite would not notice a changed secret, and the first secret imported for a move stands.
fn check_whole(path: &Path) -> Result<()> {
    const NOT_WHOLE: &str = "it is damaged, or is not an export";
    let mut start = Vec::new();
    fs::File::open(path)?.take(SQLITE_MAGIC.len() as u64).read_to_end(&mut start)?;
    ensure!(start == SQLITE_MAGIC, NOT_WHOLE);
    if fs::metadata(path)?.len().is_multiple_of(SMALLEST_PAGE) {
        return Ok(());
    }
    let file = fs::read(path)?;
    ensure!(
        file.split_last_chunk::<32>().is_some_and(|(body, checksum)| keccak256(body) == checksum),
        NOT_WHOLE
    );
    Ok(())
}

fn key_files(source: &Connection) -> Result<Vec<KeyFiles>> {
    let mut sets: Vec<KeyFiles> = Vec::new();
    if source.table_exists(None, "key_files")? {
        let mut query =
            source.prepare("SELECT digest, name, contents FROM key_files ORDER BY digest")?;
        for row in query.query_map([], |row| <([u8; 32], String, Vec<u8>)>::try_from(row))? {
            let (digest, name, contents) = row?;
            match sets.last_mut().filter(|set| set.0 == digest) {
                Some((_, files)) => files.push((name, contents)),
                None => sets.push((digest.into(), vec![(name, contents)])),
            }
        }
    }
    Ok(sets)
}
