//! Names the matches that this command cannot play, and the command that can.
//!
//! Such a match is of a game that this command lacks, or lies in another command's data folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use fogbound_core::Entry;
use fogbound_core::text::quoted;

use super::catalog::is_built_in;
use super::folders::usual_data;
use super::home::Home;
use crate::files::{JOURNAL_FILE, open_journal};
use crate::terminal::note;
use crate::words::report::short_id;

/// A match that is not this command's, and the data folder that holds it.
pub(super) struct OtherMatch {
    pub entry: Entry,
    folder: PathBuf,
}

/// All such matches. A journal of another command that cannot be read is reported, and left out.
pub(super) fn matches(home: &Home) -> Result<Vec<OtherMatch>> {
    let mut lacking = home.journal()?.all_entries()?;
    lacking.retain(|entry| !home.plays(entry));
    let mut journals = vec![(home.data()?, lacking)];
    for folder in home.folders.others()? {
        let path = folder.join(JOURNAL_FILE);
        if path.is_file() {
            match open_journal(&path).and_then(|journal| Ok(journal.all_entries()?)) {
                Ok(entries) => journals.push((folder, entries)),
                Err(error) => note(format!("Another command's matches are not shown: {error:#}.")),
            }
        }
    }
    let found = journals.into_iter().flat_map(|(folder, entries)| {
        entries.into_iter().map(move |entry| OtherMatch { entry, folder: folder.clone() })
    });
    Ok(found.collect())
}

/// Warns of each such match that may still hold a stake, and says who can run `verb` for it.
pub(super) fn warn_of_open(home: &Home, verb: &str) -> Result<()> {
    let mut ids_by_advice: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for found in matches(home)? {
        if !found.entry.closed && !found.entry.invitation.is_friendly() {
            ids_by_advice.entry(found.advice(home, verb)).or_default().push(found.id());
        }
    }
    for (advice, ids) in ids_by_advice {
        let noun = if ids.len() == 1 { "match" } else { "matches" };
        note(format!("Warning: a clock may be running in {noun} {} {advice}.", ids.join(", ")));
    }
    Ok(())
}

/// Warns of one match in this command's own journal, whose game it lacks.
pub(super) fn warn_of(home: &Home, entry: &Entry, verb: &str) {
    if let Ok(folder) = home.data() {
        let found = OtherMatch { entry: entry.clone(), folder };
        note(format!(
            "Warning: a clock may be running in match {} {}.",
            found.id(),
            found.advice(home, verb)
        ));
    }
}

/// Fails with advice if one of the matches is `wanted`.
pub(super) fn refuse(home: &Home, wanted: impl Fn(&Entry) -> bool) -> Result<()> {
    let Some(found) = matches(home)?.into_iter().rfind(|found| wanted(&found.entry)) else {
        return Ok(());
    };
    let id = found.id();
    bail!("{id} is a match {}", found.advice(home, &format!("{} {id}", home.verb)))
}

impl OtherMatch {
    fn id(&self) -> String {
        short_id(self.entry.invitation.terms.id())
    }

    /// Names the game, says why the match is not this command's, and gives the command line that does `verb`.
    fn advice(&self, home: &Home, verb: &str) -> String {
        let Self { entry, folder } = self;
        let game = &*entry.invitation.game;
        let cause =
            if home.plays(entry) { "in another data folder" } else { "which this command lacks" };
        let usual = usual_data(Some(game).filter(|game| !is_built_in(game)));
        let is_usual = home.folders.chosen.is_none() && usual.is_ok_and(|usual| usual == *folder);
        let folder = std::path::absolute(folder).unwrap_or(folder.clone());
        let flag = if is_usual { String::new() } else { format!(" --data-dir {folder:?}") };
        let action = match home.command_of(game) {
            Some(command) => format!("run `{command} {verb}{flag}`"),
            None => format!("run the command that has this game, with `{verb}{flag}`"),
        };
        format!("of {}, {cause}: {action}", quoted(game))
    }
}
