//! The folder of a player's personal keys.

use std::cmp::Reverse;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fogbound_core::{KeyError, KeyFile, KeyFileStore};
use verifier_gen::files;

use super::key_folder::LARGEST_KEY;

/// A [`KeyFileStore`] in this folder. A file's time of change is that of its last use.
pub struct PersonalKeyFolder(pub PathBuf);

impl KeyFileStore for PersonalKeyFolder {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, KeyError> {
        let path = self.0.join(name);
        // A folder that cannot be written must still serve its matches.
        let file = File::options().write(true).open(&path);
        _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        unless_missing(files::read_at_most(&path, LARGEST_KEY), "read", &path)
    }

    fn write(&self, name: &str, contents: &[u8]) -> Result<(), KeyError> {
        files::replace(self.0.join(name), contents).map_err(|error| KeyError::Store(error.into()))
    }

    fn remove(&self, name: &str) -> Result<(), KeyError> {
        let path = self.0.join(name);
        unless_missing(fs::remove_file(&path), "remove", &path).map(drop)
    }

    fn list(&self) -> Result<Vec<KeyFile>, KeyError> {
        let entries = unless_missing(fs::read_dir(&self.0), "read", &self.0)?;
        // Another process may remove a file at any time, so one that cannot be described is left out.
        let mut files: Vec<_> =
            entries.into_iter().flatten().flatten().filter_map(describe).collect();
        files.sort_by_key(|(used, _)| Reverse(*used));
        Ok(files.into_iter().map(|(_, file)| file).collect())
    }
}

fn describe(entry: DirEntry) -> Option<(SystemTime, KeyFile)> {
    let about = entry.metadata().ok()?;
    let name = entry.file_name().into_string().ok()?;
    Some((about.modified().ok()?, KeyFile { name, size: about.len() }))
}

/// Turns a missing file into `None`, and names the file in any other error.
fn unless_missing<T>(
    result: io::Result<T>,
    verb: &str,
    path: &Path,
) -> Result<Option<T>, KeyError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => {
            let error = anyhow::Error::new(error).context(format!("cannot {verb} {path:?}"));
            Err(KeyError::Store(error.into()))
        }
    }
}
