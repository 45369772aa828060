//! The journal's file, read without SQLite and its locks.
//!
//! Before SQLite changes a page, it saves the old one in a rollback journal beside the database. Laying
//! those pages over the database gives its last commit, wherever a writer has stopped. This is done in
//! memory, so it works on a full disk and leaves no secrets behind.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use alloy::primitives::{hex, keccak256};
use fogbound_core::Disk;
use tempfile::NamedTempFile;

/// The length of a database's header, which counts its commits.
const HEADER_LENGTH: u64 = 100;
/// What starts each run of saved pages, once they are all on disk.
const RUN_MAGIC: [u8; 8] = [0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7];

/// The database at some path.
pub(super) struct JournalFile {
    path: PathBuf,
    /// Closing any handle of a file drops all of a process's POSIX locks on it, those of SQLite too. So
    /// this one is opened on first need, and is never closed.
    handle: Mutex<Option<&'static File>>,
}

impl JournalFile {
    /// The database at `path`, which must exist. SQLite follows links before it names its side files.
    pub fn new(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.canonicalize()?, handle: Mutex::default() })
    }

    /// The database's first bytes, up to `limit`.
    fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut handle = self.handle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut file: &File = match *handle {
            Some(file) => file,
            None => handle.insert(Box::leak(Box::new(File::open(&self.path)?))),
        };
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn rollback_journal(&self) -> io::Result<Vec<u8>> {
        match fs::read(self.beside("-journal")) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read,
        }
    }

    fn beside(&self, ending: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(ending);
        name.into()
    }
}

impl Disk for JournalFile {
    fn stamp(&self) -> io::Result<Vec<u8>> {
        // The header is read on both sides, so that a commit cannot slip between the two files unseen.
        let before = self.read(HEADER_LENGTH)?;
        let saved = keccak256(self.rollback_journal()?).to_vec();
        Ok([before, saved, self.read(HEADER_LENGTH)?].concat())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(fs::metadata(&self.path)?.len())
    }

    fn committed(&self) -> io::Result<Vec<u8>> {
        let mut database = self.read(u64::MAX)?;
        let saved = self.rollback_journal()?;
        let mut start = 0;
        while let Some(end) = restore_run(&mut database, &saved, start) {
            start = end;
        }
        Ok(database)
    }

    fn set_aside(&self) -> io::Result<()> {
        let bytes = self.committed()?;
        let folder = self.path.parent().ok_or(ErrorKind::NotFound)?;
        let mut copy = NamedTempFile::new_in(folder)?;
        copy.write_all(&bytes)?;
        copy.as_file().sync_all()?;
        copy.persist(self.beside(&format!(".before-{}", hex::encode(&keccak256(&bytes)[..4]))))?;
        Ok(())
    }
}

/// Restores the run of saved pages at `start`, and tells where the next would be. It gives nothing at the
/// first thing that is not whole, since SQLite changes no page before its saved copy is.
fn restore_run(database: &mut Vec<u8>, saved: &[u8], start: usize) -> Option<usize> {
    let number = |at: usize| Some(u32::from_be_bytes(*saved.get(at..)?.first_chunk()?));
    if !saved.get(start..)?.starts_with(&RUN_MAGIC) {
        return None;
    }
    let count = number(start + 8)?;
    let nonce = number(start + 12)?;
    let pages_before = number(16)? as usize;
    let sector_size = number(20).filter(|size| size.is_power_of_two())? as usize;
    let page_size = number(24).filter(|size| size.is_power_of_two())? as usize;
    database.truncate(pages_before.checked_mul(page_size)?);

    let mut at = start + sector_size;
    for _ in 0..count {
        let index = (number(at)? as usize).checked_sub(1)?;
        let page = saved.get(at + 4..at + 4 + page_size)?;
        let samples = page.iter().rev().skip(199).step_by(200);
        let sum = samples.fold(nonce, |sum, &byte| sum.wrapping_add(byte.into()));
        if number(at + 4 + page_size)? != sum {
            return None;
        }
        if index < pages_before {
            // A commit that shrinks the database cuts it before it ends.
            database.resize(database.len().max((index + 1) * page_size), 0);
            database[index * page_size..][..page_size].copy_from_slice(page);
        }
        at += page_size + 8;
    }
    Some(at.next_multiple_of(sector_size))
}
