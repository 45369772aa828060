//! `fog journal`: moves matches to another machine.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use fogbound_core::KeySet;

use crate::cli::home::Home;
use crate::files::{export_journal, import_journal};
use crate::terminal::{FOG, say};

#[derive(Subcommand)]
pub enum JournalCommand {
    /// Write your matches, their secrets and their keys to one new file
    Export { file: PathBuf },
    /// Add the matches in one of your own exports. Nothing is replaced
    Import { file: PathBuf },
}

impl JournalCommand {
    pub fn run(self, home: &Home) -> Result<()> {
        let journal = home.journal()?;
        let vault = home.vault()?;
        match self {
            Self::Export { file } => {
                let entries = journal.entries()?;
                let open =
                    entries.iter().filter(|entry| !entry.closed).map(|entry| entry.invitation.keys);
                let digests: BTreeSet<_> = open.filter(|digest| !digest.is_zero()).collect();
                let keys =
                    digests.into_iter().map(|digest| Ok((digest, vault.get(digest)?.files())));
                export_journal(&journal, &file, &keys.collect::<Result<Vec<_>>>()?)?;
                say(format!(
                    "Wrote {file:?}. Matches: {}.\n\
                     It holds their secrets, so keep it from your opponents. It does not hold your wallet.\n\
                     Stop {FOG} here before you go on elsewhere: a move made after this is not in the file.",
                    entries.len()
                ))
            }
            Self::Import { file } => {
                let (matches, keys) = import_journal(&journal, &file)?;
                for (digest, files) in keys {
                    vault.store(&KeySet::from_files(digest, &files, &home.blueprints())?)?;
                }
                say(format!(
                    "Matches imported: {matches}. Go on with `{FOG} resume`, and the same wallet."
                ))
            }
        }
    }
}
