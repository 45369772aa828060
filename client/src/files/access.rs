//! How each match is reached: its nodes and its wallet, so that a new terminal needs no flags.
//!
//! A node's address may hold an API key, so the files are for their owner alone, and stay out of exports.
//! They hold no private key and no password.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use fogbound_core::Entry;
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use super::private::write_private;

const FORMAT_VERSION: u32 = 1;
const LARGEST_FILE: u64 = 64 << 10;

/// What one match was last played with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    /// The addresses of its nodes.
    pub nodes: Vec<String>,
    /// Its wallet. There is none if the key came from the environment.
    pub keystore: Option<PathBuf>,
    /// The file with that wallet's password, if one was named.
    pub password_file: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Versioned {
    format: u32,
    #[serde(flatten)]
    access: Access,
}

/// A folder with a file for each seat. A process in which a person plays holds a lock on the seat's file.
pub struct AccessFolder(pub PathBuf);

impl AccessFolder {
    fn path(&self, entry: &Entry) -> PathBuf {
        self.0.join(format!("{:x}-{:x}.json", entry.invitation.context(), entry.player))
    }

    /// What a match was played with. A file that is damaged, or in a newer format, counts as none.
    pub fn recall(&self, entry: &Entry) -> Option<Access> {
        let file = files::read_at_most(self.path(entry), LARGEST_FILE).ok()?;
        let Versioned { format, access } = serde_json::from_slice(&file).ok()?;
        (format == FORMAT_VERSION).then_some(access)
    }

    /// Keeps what a match is played with, in place of what it was.
    pub fn remember(&self, entry: &Entry, access: &Access) -> Result<()> {
        if self.recall(entry).as_ref() != Some(access) {
            let versioned = Versioned { format: FORMAT_VERSION, access: access.clone() };
            write_private(&self.path(entry), &serde_json::to_vec_pretty(&versioned)?)?;
        }
        Ok(())
    }

    /// Shows other processes that a person is at this match, until the result is dropped.
    pub fn attend(&self, entry: &Entry) -> Option<File> {
        let file = File::open(self.path(entry)).ok()?;
        // A guard holds the lock for an instant whenever it looks.
        for _ in 0..10 {
            if file.try_lock_shared().is_ok() {
                return Some(file);
            }
            thread::sleep(Duration::from_millis(10));
        }
        None
    }

    /// Whether a person is at this match in another process.
    pub fn is_attended(&self, entry: &Entry) -> bool {
        File::open(self.path(entry))
            .is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }
}
