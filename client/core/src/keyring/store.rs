//! Where a keyring keeps its files.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::keys::KeyError;

/// A file in a [`KeyFileStore`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyFile {
    /// Its name.
    pub name: String,
    /// Its size in bytes.
    pub size: u64,
}

/// Named files that running matches need, so a front end must not lose one. Several processes may
/// share them. The keyring checks what it reads.
pub trait KeyFileStore: Send + Sync {
    /// Reads a file, if it is there. That counts as a use of it.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, KeyError>;

    /// Writes a file whole or not at all, and returns once it would survive a crash.
    fn write(&self, name: &str, contents: &[u8]) -> Result<(), KeyError>;

    /// Removes a file, if it is there.
    fn remove(&self, name: &str) -> Result<(), KeyError>;

    /// Lists the files, beginning with the one that was last written or used.
    fn list(&self) -> Result<Vec<KeyFile>, KeyError>;
}

/// A [`KeyFileStore`] in memory, for matches that end with the process.
#[derive(Default)]
pub struct MemoryKeyFiles(Mutex<Vec<(String, Vec<u8>)>>);

impl MemoryKeyFiles {
    /// The files, ending with the one that was last used.
    fn files(&self) -> MutexGuard<'_, Vec<(String, Vec<u8>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl KeyFileStore for MemoryKeyFiles {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, KeyError> {
        let mut files = self.files();
        files.sort_by_key(|(known, _)| known == name);
        Ok(files.last().filter(|(known, _)| known == name).map(|(_, contents)| contents.clone()))
    }

    fn write(&self, name: &str, contents: &[u8]) -> Result<(), KeyError> {
        let mut files = self.files();
        files.retain(|(known, _)| known != name);
        files.push((name.to_owned(), contents.to_vec()));
        Ok(())
    }

    fn remove(&self, name: &str) -> Result<(), KeyError> {
        self.files().retain(|(known, _)| known != name);
        Ok(())
    }

    fn list(&self) -> Result<Vec<KeyFile>, KeyError> {
        let describe = |(name, contents): &(String, Vec<u8>)| KeyFile {
            name: name.clone(),
            size: contents.len() as u64,
        };
        Ok(self.files().iter().rev().map(describe).collect())
    }
}
