//! A cache in a folder.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use fogbound_core::cache::Cache;
use verifier_gen::files;

/// A [`Cache`] with a file for each name, in this folder.
pub struct FolderCache(pub PathBuf);

impl Cache for FolderCache {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.join(name)).ok()
    }

    fn put(&self, name: &str, bytes: &[u8]) {
        _ = files::replace(self.0.join(name), bytes);
    }

    fn stamp(&self, name: &str) -> Option<Vec<u8>> {
        let mut stamp = Vec::new();
        for file in [env::current_exe().ok()?, self.0.join(name)] {
            let about = fs::metadata(file).ok()?;
            let modified = about.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            stamp.extend(about.len().to_be_bytes());
            stamp.extend(modified.as_nanos().to_be_bytes());
        }
        Some(stamp)
    }
}
