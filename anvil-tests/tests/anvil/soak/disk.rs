//! A seat's journal on disk, and what happens to it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::Arc;

use alloy::primitives::B256;
use fogbound::chain::Wallet;
use fogbound::channel::{Kind, SessionKey};
use fogbound::files::{export_journal, import_journal, open_journal};
use fogbound::{Invitation, Journal};
use rand::Rng;
use rusqlite::{Connection, OptionalExtension};
use tempfile::TempDir;

pub struct Disk {
    folder: TempDir,
}

/// What keeps a journal from being written, until it is dropped.
pub enum Obstacle {
    /// A link to nowhere in the place of SQLite's rollback journal. As on a full disk, only reads work.
    Link(PathBuf),
    /// Another process's open transaction.
    Transaction(Connection),
}

impl Drop for Obstacle {
    fn drop(&mut self) {
        match self {
            Self::Link(path) => _ = fs::remove_file(path),
            Self::Transaction(connection) => _ = connection.execute_batch("ROLLBACK"),
        }
    }
}

impl Disk {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Opens the journal, as a new process does.
    pub fn open(&self) -> Arc<Journal> {
        Arc::new(open_journal(&self.path("journal")).unwrap())
    }

    fn database(&self) -> Connection {
        Connection::open(self.path("journal")).unwrap()
    }

    pub fn fill(&self) -> Obstacle {
        let link = self.path("journal-journal");
        symlink(self.path("nowhere/at/all"), &link).unwrap();
        assert!(self.open().check_writable().is_err());
        Obstacle::Link(link)
    }

    pub fn hold_for_reading(&self) -> Obstacle {
        let reader = self.database();
        reader.execute_batch("BEGIN").unwrap();
        reader.query_row("SELECT count(*) FROM seats", [], |_| Ok(())).unwrap();
        Obstacle::Transaction(reader)
    }

    /// Leaves the file half written, and locked.
    pub fn stop_in_commit(&self) -> Obstacle {
        let writer = self.database();
        writer.execute_batch("BEGIN EXCLUSIVE; DELETE FROM messages; DELETE FROM moves").unwrap();
        writer.cache_flush().unwrap();
        Obstacle::Transaction(writer)
    }

    /// Flips a bit in the invitation of the journal's first match.
    pub fn flip_in_old_match(&self, dice: &mut impl Rng) -> bool {
        self.flip("seats", "invitation", "TEXT", "ORDER BY id", dice)
    }

    /// Flips a bit in the newest signature of a state, which a dispute would need.
    pub fn flip_in_signature(&self, dice: &mut impl Rng) -> bool {
        let newest = format!("WHERE kind = {} ORDER BY id DESC", Kind::State as u8);
        self.flip("messages", "signature", "BLOB", &newest, dice)
    }

    /// Flips a bit in the first of some rows, and tells whether there was one.
    fn flip(&self, table: &str, column: &str, kind: &str, rows: &str, dice: &mut impl Rng) -> bool {
        let database = self.database();
        let query = format!("SELECT id, CAST({column} AS BLOB) FROM {table} {rows}");
        let row = database.query_row(&query, [], |row| <(i64, Vec<u8>)>::try_from(row));
        let Some((id, mut bytes)) = row.optional().unwrap() else { return false };
        let place = dice.gen_range(0..bytes.len());
        bytes[place] ^= 1 << dice.gen_range(0..8);
        let update = format!("UPDATE {table} SET {column} = CAST(? AS {kind}) WHERE id = ?");
        database.execute(&update, (bytes, id)).unwrap() == 1
    }

    /// Imports a history in which the seat has signed another state, and checks that it is refused. It tells
    /// whether the seat has signed any state yet.
    pub fn import_other_history(&self, invitation: &Invitation, wallet: &Wallet, seat: u8) -> bool {
        let journal = self.open();
        let key = journal.enter(invitation, wallet.address(), &[]).unwrap().key;
        let messages = journal.messages(key, &mut 0).unwrap();
        let own = messages.iter().rfind(|own| own.seat == seat && own.kind() == Some(Kind::State));
        let Some(own) = own else { return false };

        let signer = SessionKey::new(wallet, invitation);
        let sign = |round| signer.sign(own.epoch, round, Kind::State, seat, B256::ZERO.into());
        let other = Journal::in_memory().unwrap();
        let other_key = other.enter(invitation, wallet.address(), &[]).unwrap().key;
        assert!(other.keep(other_key, &[sign(own.round), sign(own.round + 1)], None).unwrap());
        let export = self.path("export");
        export_journal(&other, &export, &[]).unwrap();

        let imported = import_journal(&journal, &export).unwrap();
        assert_eq!((imported.matches, imported.forks.len()), (0, 1));
        assert_eq!(journal.messages(key, &mut 0).unwrap(), messages);
        fs::remove_file(export).unwrap();
        true
    }
}
