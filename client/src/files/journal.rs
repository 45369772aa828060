//! The journal's file, and exports of it. An export is a database followed by its Keccak hash.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use alloy::primitives::{Address, keccak256};
use anyhow::{Context, Result, ensure};
use fogbound_core::{Disk, EarlierFile, Imported, Journal, KeyFiles, SendLock, Source, Turn};
use rusqlite::{Connection, OpenFlags};

use super::journal_file::JournalFile;

/// The name of the journal in a data folder.
pub const JOURNAL_FILE: &str = "journal-2.sqlite";
/// The name under which release 0.1.0 opens its journal. It must find no row of a later format there.
const EARLIER_FILE: &str = "journal.sqlite";
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// The length of every SQLite file is a multiple of this, and that of an export is not.
const SMALLEST_PAGE: u64 = 512;

/// Opens the journal at `path`, or creates it, readable by its owner alone. A `journal.sqlite` beside it
/// is taken for the earlier release's.
pub fn open_journal(path: &Path) -> Result<Journal> {
    open_journal_sharing(path, path)
}

/// Does what [`open_journal`] does, but has the earlier release's journal and the wallets' locks beside
/// `shared`. That release kept all commands' matches in one file, and commands that use one wallet take turns.
pub fn open_journal_sharing(path: &Path, shared: &Path) -> Result<Journal> {
    let open = || {
        create_private(path)?;
        let journal = Journal::on_disk(Connection::open(path)?, JournalFile::new(path)?)?;
        let journal = journal.with_send_lock(LockFiles(shared.to_owned()));
        let earlier = shared.with_file_name(EARLIER_FILE);
        anyhow::Ok(if earlier == path { journal } else { journal.with_earlier(Earlier(earlier)) })
    };
    open().with_context(|| format!("cannot open the journal {}", path.display()))
}

/// Writes all of a journal's matches, and these keys, to a new file that its owner alone can read.
pub fn export_journal(journal: &Journal, path: &Path, keys: &[KeyFiles]) -> Result<()> {
    let write = || {
        let path = std::path::absolute(path)?;
        let mut temporary =
            tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
        let database = journal.export(keys)?;
        temporary.write_all(&database)?;
        temporary.write_all(keccak256(&database).as_slice())?;
        temporary.as_file().sync_all()?;
        temporary.persist_noclobber(&path).map_err(|error| error.error)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {path:?}"))
}

/// Adds the matches of an export, or of another journal's file, and mends what is damaged.
pub fn import_journal(journal: &Journal, path: &Path) -> Result<Imported> {
    let read = || {
        let has_checksum = check_whole(path)?;
        let file = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let source = if has_checksum { Source::Export(&file) } else { Source::Journal(&file) };
        anyhow::Ok(journal.import(source)?)
    };
    read().with_context(|| format!("cannot import {path:?}"))
}

/// Checks a database's hash, and tells whether it has one.
fn check_whole(path: &Path) -> Result<bool> {
    const NOT_WHOLE: &str = "it is damaged, or is not an export";
    let mut start = Vec::new();
    File::open(path)?.take(SQLITE_MAGIC.len() as u64).read_to_end(&mut start)?;
    ensure!(start == SQLITE_MAGIC, NOT_WHOLE);
    if fs::metadata(path)?.len().is_multiple_of(SMALLEST_PAGE) {
        return Ok(false);
    }
    let file = fs::read(path)?;
    ensure!(
        file.split_last_chunk::<32>().is_some_and(|(body, checksum)| keccak256(body) == checksum),
        NOT_WHOLE
    );
    Ok(true)
}

/// Creates the file and its folder for their owner alone. SQLite gives its side files the permissions of
/// the main one. Outside Unix, the user's data folder is private already.
fn create_private(path: &Path) -> Result<()> {
    let mut folder = DirBuilder::new();
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    folder.recursive(true).create(path.parent().context("its path has no folder")?)?;
    // Opening and closing a file that SQLite has open in this process would drop SQLite's locks.
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    // A journal restored from a backup may have lost its permissions. One on a read-only disk must
    // open all the same.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path)?.permissions().mode();
        if mode & 0o077 != 0 {
            _ = fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o600));
        }
    }
    Ok(())
}

/// The earlier release's journal at this path.
struct Earlier(PathBuf);

impl EarlierFile for Earlier {
    fn exists(&self) -> bool {
        self.0.exists()
    }

    fn open(&self) -> io::Result<(Connection, Box<dyn Disk>)> {
        create_private(&self.0).map_err(io::Error::other)?;
        let connection = Connection::open(&self.0).map_err(io::Error::other)?;
        Ok((connection, Box::new(JournalFile::new(&self.0)?)))
    }
}

/// A lock file for each account, beside the journal at this path.
struct LockFiles(PathBuf);

impl SendLock for LockFiles {
    fn try_take(&self, account: Address) -> Option<Turn> {
        // A lock that cannot be made must hold up no transaction.
        let lock = File::create(self.0.with_extension(format!("{account:x}.lock")));
        let is_taken = lock
            .as_ref()
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)));
        if is_taken { None } else { Some(Box::new(lock)) }
    }
}
