//! `fog journal`: moves matches to another machine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Subcommand;
use fogbound_core::text::with_causes;
use fogbound_core::{Imported, Journal, KeySet};

use crate::cli::home::Home;
use crate::files::{export_journal, import_journal};
use crate::terminal::{FOG, note, say};

#[derive(Subcommand)]
pub enum JournalCommand {
    /// Write your matches, their secrets and their keys to one new file
    Export { file: PathBuf },
    /// Add the matches in one of your own exports, and mend what is damaged
    Import { file: PathBuf },
}

impl JournalCommand {
    pub fn run(self, home: &Home) -> Result<()> {
        match self {
            Self::Export { file } => export(home, &file),
            Self::Import { file } => import(home, &file),
        }
    }
}

fn export(home: &Home, file: &Path) -> Result<()> {
    let journal = home.journal()?;
    let vault = home.vault()?;
    let entries = journal.entries()?;
    let open = entries.iter().filter(|entry| !entry.closed).map(|entry| entry.invitation.keys);
    let mut keys = Vec::new();
    for digest in open.filter_map(|origin| origin.ceremony()).collect::<BTreeSet<_>>() {
        match vault.get(digest) {
            Ok(set) => keys.push((digest, set.files())),
            Err(error) => note(format!(
                "The export lacks the keys {digest:x}: {}. Where you import it, get their folder \
                 and run `{FOG} keys verify` on it.",
                with_causes(&error)
            )),
        }
    }
    export_journal(&journal, file, &keys)?;
    note_damage(&journal)?;
    say(format!(
        "Wrote {file:?}. Matches: {}.\n\
         It holds their secrets, so keep it from your opponents. It does not hold your wallet.\n\
         Stop {FOG} here before you go on elsewhere: a move made after this is not in the file.",
        entries.len()
    ))
}

fn import(home: &Home, file: &Path) -> Result<()> {
    let journal = home.journal()?;
    let vault = home.vault()?;
    let Imported { matches, forks, unreadable, overruled, keys } = import_journal(&journal, file)?;
    if overruled > 0 {
        note(format!(
            "Secrets or signatures that differed from the file's, and were taken for damaged: \
             {overruled}. The journal as it was is beside it, as journal.sqlite.before-*."
        ));
    }
    for (digest, files) in keys {
        vault.store(&KeySet::from_files(digest, &files, &home.blueprints())?)?;
    }
    note_damage(&journal)?;

    let mut failures: Vec<String> = forks.iter().map(ToString::to_string).collect();
    if !forks.is_empty() {
        failures.push(format!(
            "Nothing of such a match was changed. Play it only from the journal that got further, \
             since that is the one that your opponents answered. If it is the file, import it \
             into an empty folder and play there: `{FOG} --data-dir FOLDER journal import {file:?}`"
        ));
    }
    if unreadable > 0 {
        failures.push(format!("Matches that are damaged in the file: {unreadable}"));
    }
    if !failures.is_empty() {
        say(format!("Matches imported: {matches}."))?;
        bail!("not all was imported: {}", failures.join(".\n"));
    }
    say(format!("Matches imported: {matches}. Go on with `{FOG} resume`, and the same wallet."))
}

fn note_damage(journal: &Journal) -> Result<()> {
    for damage in journal.damaged()? {
        note(format!("Note that {damage}."));
    }
    Ok(())
}
