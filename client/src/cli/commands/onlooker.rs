//! Tells a spectator what happens in a match.

use anyhow::Result;
use fogbound_core::meeting::{News, Observer};
use fogbound_core::session::Snapshot;
use fogbound_core::units::counted;

use crate::json::{Event, Reporter};
use crate::terminal::{Footer, note, say};
use crate::words::retelling::{Retelling, Retold};
use crate::words::{ending, report, warnings};

/// What a spectator has been told so far.
#[derive(Default)]
pub struct Onlooker {
    /// What a program has been told, if a program watches.
    reporter: Option<Reporter>,
    lines: Retelling,
    /// The board, which stays under the last line while the match runs.
    board: Footer,
    trouble: Option<String>,
}

impl Onlooker {
    pub fn new(json: bool) -> Self {
        Self { reporter: json.then(Reporter::default), ..Self::default() }
    }

    /// Prints rooms that have been checked.
    pub fn show_rooms(&self, text: String) -> Result<()> {
        if self.reporter.is_some() { Event::Rooms { text }.print() } else { say(text) }
    }

    /// Prints what is new in a snapshot.
    pub fn tell(&mut self, snapshot: &Snapshot) -> Result<()> {
        if let Some(reporter) = &mut self.reporter {
            return reporter.report(snapshot);
        }
        let lines = account_of(snapshot);
        let Retold { kept, taken_back } = self.lines.update(snapshot.names(), &lines);
        let trouble = warnings::trouble(snapshot);
        let new_trouble = trouble.as_ref().filter(|_| trouble != self.trouble);
        if kept < lines.len() || taken_back > 0 || new_trouble.is_some() {
            self.board.erase()?;
        }
        if let Some(reason) = new_trouble {
            note(format!("Trying again: {reason}"));
        }
        self.trouble = trouble;
        if taken_back > 0 {
            say(format!("(The chain took back the last {}.)", counted(taken_back, "line")))?;
        }
        lines[kept..].iter().try_for_each(say)?;
        if !snapshot.is_all_told() {
            let picture = snapshot.board.as_ref().map(|board| format!("\n{}", board.picture));
            self.board.show(picture.unwrap_or_default())?;
        }
        Ok(())
    }
}

/// The whole match so far, in lines.
fn account_of(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = vec![report::heading(snapshot)];
    // The keys of a friendly match are nobody's accounts.
    lines.extend(
        snapshot
            .seats
            .iter()
            .filter(|_| !snapshot.is_friendly)
            .filter_map(|seat| Some(format!("{} is {}.", seat.name, seat.player?))),
    );
    lines.extend_from_slice(&snapshot.story);
    lines.extend(
        snapshot.missing_round.map(|round| format!("(No relay has round {round} of the channel.)")),
    );
    if snapshot.is_all_told() {
        lines.extend(snapshot.board.iter().map(|board| format!("\n{}\n", board.picture)));
        lines.extend(ending::revelations(snapshot));
        match snapshot.winners {
            Some(_) => lines.extend(ending::outcome(snapshot)),
            None => lines.push("The offer expired before its seats were filled.".to_owned()),
        }
    }
    lines
}

/// Tells a spectator how the search for an offer's match goes.
pub struct Search;

impl Observer for Search {
    fn tell(&self, news: News<'_>) {
        match news {
            News::Trouble(reason) => note(format!("Trying again: {reason}")),
            _ => note("Waiting for the offer to be taken."),
        }
    }
}
