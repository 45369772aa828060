//! `fog journal`: moves matches to another machine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use alloy::primitives::B256;
use anyhow::{Result, bail};
use clap::Subcommand;
use fogbound_core::text::with_causes;
use fogbound_core::{Entry, Imported, Journal, KeyFiles, KeyOrigin, KeySet};
use verifier_gen::progress::with_bar;

use crate::cli::earlier;
use crate::cli::home::Home;
use crate::files::{export_journal, import_journal};
use crate::terminal::{FOG, note, say};
use crate::words::EARLIER_RELEASE;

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
    let entries = journal.all_entries()?;
    let open: Vec<&Entry> = entries.iter().filter(|entry| !entry.closed).collect();
    let earlier = earlier::matches(&journal);
    let earlier_sets = earlier.iter().filter(|found| !found.closed).filter_map(|found| found.keys);
    let sets = open.iter().filter_map(|entry| entry.invitation.keys.ceremony()).chain(earlier_sets);
    let keys = [ceremony_keys(home, sets.collect())?, personal_keys(home, &open)?].concat();
    export_journal(&journal, file, &keys)?;
    note_damage(&journal)?;
    say(format!(
        "Wrote {file:?}. Matches: {}.\n\
         It holds their secrets, so keep it from your opponents. It does not hold your wallet.\n\
         Stop {FOG} here before you go on elsewhere: a move made after this is not in the file.",
        entries.len() + earlier.len()
    ))
}

/// The files of these ceremonies' keys. A set that cannot be had is reported, and left out.
fn ceremony_keys(home: &Home, digests: BTreeSet<B256>) -> Result<Vec<KeyFiles>> {
    let vault = home.vault()?;
    let mut keys = Vec::new();
    for digest in digests {
        match vault.get(digest) {
            Ok(set) => keys.push((digest, set.files())),
            Err(error) => note(format!(
                "The export lacks the keys {digest:x}: {}. Where you import it, get their folder \
                 and run `{FOG} keys verify` on it.",
                with_causes(&error)
            )),
        }
    }
    Ok(keys)
}

/// The files of these matches' personal keys, each once. Those that cannot be had are reported, and left out.
fn personal_keys(home: &Home, entries: &[&Entry]) -> Result<Vec<KeyFiles>> {
    let keyring = home.keyring()?;
    let mut keys = BTreeSet::new();
    for entry in entries.iter().filter(|entry| entry.invitation.keys == KeyOrigin::Personal) {
        let files = home.game(&entry.invitation.game).and_then(|game| {
            Ok(with_bar("keys", |report| keyring.export(&game.blueprint, entry, report))?)
        });
        match files {
            Ok(files) => keys.extend(files),
            Err(error) => note(format!(
                "The export lacks the keys of the match {:x}: {error:#}.",
                entry.invitation.terms.id()
            )),
        }
    }
    Ok(keys.into_iter().collect())
}

/// Keeps the keys that came with an export under one digest or commitment.
fn import_keys(home: &Home, files: KeyFiles) -> Result<()> {
    let games = home.blueprints();
    let keyring = home.keyring()?;
    let (digest, files) = with_bar("keys", |report| keyring.import(&games, files, report))?;
    if !files.is_empty() {
        home.vault()?.store(&KeySet::from_files(digest, &files, &games)?)?;
    }
    Ok(())
}

fn import(home: &Home, file: &Path) -> Result<()> {
    let journal = home.journal()?;
    let Imported { matches, earlier, forks, unreadable, overruled, keys } =
        import_journal(&journal, file)?;
    if overruled > 0 {
        note(format!(
            "Secrets or signatures that differed from the file's, and were taken for damaged: \
             {overruled}. The journal as it was is beside it, as *.sqlite.before-*."
        ));
    }
    for files in keys {
        import_keys(home, files)?;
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
    say(format!("Matches imported: {matches}. Go on with `{FOG} resume`, and the same wallet."))?;
    if earlier > 0 {
        say(format!(
            "Of those, in the first Arena: {earlier}. Finish them with {EARLIER_RELEASE}."
        ))?;
    }
    Ok(())
}

fn note_damage(journal: &Journal) -> Result<()> {
    for damage in journal.damaged()? {
        note(format!("Note that {damage}."));
    }
    Ok(())
}
