//! The file in the data folder that keeps a player's progress.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fogbound_games::Day;
use fogbound_games::lasers::{Progress, Summary};
use verifier_gen::files;

use crate::files::{create_private_folder, write_private};

/// The most bytes of the file, which is room for 100,000 puzzles.
const LARGEST_FILE: u64 = 32 << 20;

/// The file of a player's progress.
pub struct ProgressFile {
    folder: PathBuf,
}

impl ProgressFile {
    /// The file in this data folder. It need not exist.
    pub fn in_folder(data: &Path) -> Self {
        Self { folder: data.to_owned() }
    }

    /// Where the file is.
    pub fn path(&self) -> PathBuf {
        self.folder.join("lasers.json")
    }

    /// Reads the file. A missing one holds no progress.
    pub fn read(&self) -> Result<Progress> {
        let path = self.path();
        let read = || match files::read_at_most(&path, LARGEST_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Progress::default()),
            file => anyhow::Ok(Progress::from_json(&file?)?),
        };
        read().with_context(|| format!("cannot use {path:?} (move it away to start afresh)"))
    }

    /// Makes a change to what the file holds at this moment, and gives the result. A file that cannot be
    /// read is left as it is.
    pub fn update(&self, change: impl FnOnce(&mut Progress)) -> Result<Progress> {
        let unwritable = || format!("cannot write {:?}", self.path());
        create_private_folder(&self.folder).with_context(unwritable)?;
        // Writing replaces the file, so the lock needs one of its own.
        let lock = File::create(self.path().with_extension("lock")).with_context(unwritable)?;
        lock.lock().with_context(unwritable)?;
        let mut progress = self.read()?;
        change(&mut progress);
        write_private(&self.path(), progress.to_json().as_bytes()).with_context(unwritable)?;
        Ok(progress)
    }
}

/// Counts what the player of this data folder has solved. It displays as one line, and serialises.
pub fn summary(data: &Path) -> Result<Summary> {
    Ok(ProgressFile::in_folder(data).read()?.summary(Day::today()))
}
