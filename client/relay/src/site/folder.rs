//! Reads the page's folder into memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use crate::limits::LARGEST_SITE;

/// The file that stands for its folder.
pub const INDEX: &str = "index.html";

/// A folder cannot be served.
#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    /// The folder or something in it cannot be read.
    #[error("cannot read {0:?}")]
    Unreadable(PathBuf, #[source] io::Error),
    /// The folder holds no page.
    #[error("{0:?} has no {INDEX}: name the folder that `scripts/web --build` fills, web/dist")]
    NoIndex(PathBuf),
    /// The folder's settings cannot be understood.
    #[error("{0:?} is not JSON")]
    BadSettings(PathBuf, #[source] serde_json::Error),
    /// The folder holds far more than a page.
    #[error("{0:?} holds over {size} MB, so it is not the page's folder", size = LARGEST_SITE >> 20)]
    TooLarge(PathBuf),
}

/// Reads the regular files under a folder, by their paths within it. It skips links and hidden names.
pub fn read(folder: &Path) -> Result<HashMap<String, Vec<u8>>, SiteError> {
    fs::metadata(folder).map_err(|error| SiteError::Unreadable(folder.to_owned(), error))?;
    if !fs::symlink_metadata(folder.join(INDEX)).is_ok_and(|index| index.is_file()) {
        return Err(SiteError::NoIndex(folder.to_owned()));
    }
    let unlisted = |error: walkdir::Error| {
        SiteError::Unreadable(error.path().unwrap_or(folder).to_owned(), error.into())
    };

    let mut files = HashMap::new();
    let mut size = 0;
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(unlisted)?;
        if !entry.file_type().is_file() {
            continue;
        }
        size += entry.metadata().map_err(unlisted)?.len();
        if size > LARGEST_SITE {
            return Err(SiteError::TooLarge(folder.to_owned()));
        }
        let path = entry.path();
        let bytes = fs::read(path).map_err(|error| SiteError::Unreadable(path.into(), error))?;
        files.insert(name_within(folder, path), bytes);
    }
    Ok(files)
}

fn is_visible(entry: &DirEntry) -> bool {
    !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// A file's path below the folder, with slashes on every platform.
fn name_within(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
