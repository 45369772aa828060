//! Moves a journal to another machine. An export is a journal with one more table, of key files.
//!
//! What the player trusts does not travel, so no file can make them stake on somebody else's keys.

use alloy::primitives::B256;
use rusqlite::{Connection, TransactionBehavior, params};

use super::database::Journal;
use super::error::JournalError;
use super::{budgets, messages, moves, schema, seats};

/// The files of the key set with this digest, by name.
pub type KeyFiles = (B256, Vec<(String, Vec<u8>)>);

impl Journal {
    /// Copies all matches, and these keys, to a new database with this name.
    pub fn export(&self, name: &str, keys: &[KeyFiles]) -> Result<(), JournalError> {
        self.connection().execute("VACUUM INTO ?", [name])?;
        let copy = Connection::open(name)?;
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
        Ok(())
    }

    /// Adds the matches of an export, or of another journal, and replaces nothing. It gives their
    /// number, and the keys that came with them.
    pub fn import(&self, source: &Connection) -> Result<(usize, Vec<KeyFiles>), JournalError> {
        schema::check_format(source)?;
        let entries = seats::entries_of(source)?;
        let keys = key_files(source)?;
        let mut connection = self.connection();
        let merge = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for entry in &entries {
            let attachment = seats::attachment_of(source, entry.key)?;
            let seat = seats::insert_seat(&merge, &entry.invitation, entry.player, &attachment)?;
            for message in messages::read(source, entry.key, &mut 0)? {
                messages::insert(&merge, seat, &message)?;
            }
            budgets::import(source, entry.key, &merge, seat)?;
            moves::import(source, entry.key, &merge, seat)?;
            seats::import_checkpoint(source, entry.key, &merge, seat)?;
        }
        merge.commit()?;
        Ok((entries.len(), keys))
    }
}

fn key_files(source: &Connection) -> rusqlite::Result<Vec<KeyFiles>> {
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
