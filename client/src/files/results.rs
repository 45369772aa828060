//! The player's wins and losses: a line of JSON for each match, added at the end of one file.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fogbound_core::session::GameResult;
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use super::private::create_private_folder;

const FORMAT_VERSION: u32 = 1;
/// The most bytes that are read, which is room for over 400,000 matches.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned {
    format: u32,
    #[serde(flatten)]
    result: GameResult,
}

/// The file of results. Any number of processes may add to it.
pub struct ResultsFile(pub PathBuf);

/// What a file of results holds.
#[derive(Default)]
pub struct Results {
    /// The results, oldest first.
    pub known: Vec<GameResult>,
    /// How many lines are damaged or in a newer format. They stay in the file.
    pub unreadable: usize,
}

impl ResultsFile {
    /// Adds the results that it lacks. They are written in one piece, and start a line even after one that was
    /// cut short.
    pub fn add(&self, mut results: Vec<GameResult>) -> Result<()> {
        if results.is_empty() {
            return Ok(());
        }
        let known: BTreeSet<_> = self.read()?.known.iter().map(|it| (it.id, it.seat)).collect();
        results.retain(|result| !known.contains(&(result.id, result.seat)));
        let mut lines = String::new();
        for result in results {
            lines += &format!(
                "\n{}",
                serde_json::to_string(&Versioned { format: FORMAT_VERSION, result })?
            );
        }
        let write = || {
            self.0.parent().map(create_private_folder).transpose()?;
            let mut file = OpenOptions::new().create(true).append(true).open(&self.0)?;
            file.write_all(lines.as_bytes())
        };
        write().with_context(|| format!("cannot write {:?}", self.0))
    }

    /// All results. A file that is missing has none.
    pub fn read(&self) -> Result<Results> {
        let file = match files::read_at_most(&self.0, LARGEST_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Results::default()),
            file => file.with_context(|| format!("cannot read {:?}", self.0))?,
        };
        let mut results = Results::default();
        for line in file.split(|&byte| byte == b'\n') {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
            match serde_json::from_slice(line) {
                Ok(Versioned { format: FORMAT_VERSION, result }) => results.known.push(result),
                _ => results.unreadable += usize::from(!line.is_empty()),
            }
        }
        Ok(results)
    }
}
