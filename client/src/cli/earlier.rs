//! Names the matches of the first Arena, which only the earlier release can finish.

use anyhow::{Result, bail};
use fogbound_core::units::{Wei, ether};
use fogbound_core::{EarlierMatch, Journal};
use serde_json::{Value, json};

use super::catalog::is_built_in;
use crate::terminal::note;
use crate::words::EARLIER_RELEASE;
use crate::words::report::short_id;

/// The program that plays such a match, if its game is another crate's.
const EARLIER_COMMAND: &str = "its game's own command as it was built on fog 0.1.0";

/// The matches in the earlier release's journal. If that cannot be read, it warns and gives none.
pub(super) fn matches(journal: &Journal) -> Vec<EarlierMatch> {
    journal.earlier_matches().unwrap_or_else(|error| {
        let error = anyhow::Error::from(error);
        note(format!("Warning: journal.sqlite, of {EARLIER_RELEASE}, is left out: {error:#}."));
        Vec::new()
    })
}

/// Warns of each match that may still hold a stake.
pub(super) fn warn_of_open(journal: &Journal) {
    for open in matches(journal).iter().filter(|found| !found.closed) {
        note(format!("Warning: {}. Its stake may be at risk.", refusal(open)));
    }
}

/// Fails with advice if one of the matches is `wanted`.
pub(super) fn refuse(journal: &Journal, wanted: impl Fn(&EarlierMatch) -> bool) -> Result<()> {
    match matches(journal).into_iter().rfind(wanted) {
        Some(found) => bail!(refusal(&found)),
        None => Ok(()),
    }
}

fn refusal(found: &EarlierMatch) -> String {
    format!("match {} is {}", short_id(found.id), status(found))
}

fn status(found: &EarlierMatch) -> String {
    let place = format!("in the first Arena, on chain {}", found.chain_id);
    match (found.closed, is_built_in(&found.game)) {
        (true, true) => format!("{place}, and is over: {EARLIER_RELEASE} shows it"),
        (true, false) => format!("{place}, and is over: {EARLIER_COMMAND} shows it"),
        (false, true) => {
            format!("{place}: finish it with {EARLIER_RELEASE}, in this same data folder")
        }
        (false, false) => format!("{place}: finish it with {EARLIER_COMMAND}"),
    }
}

/// The match's line in `fog matches`.
pub(super) fn to_line(found: &EarlierMatch) -> String {
    let id = short_id(found.id);
    format!("{id}  {}  {}  {}", found.game.escape_debug(), ether(found.stake), status(found))
}

/// The match's item in `fog matches --json`. What only the first Arena could tell is null.
pub(super) fn to_json(found: &EarlierMatch) -> Value {
    json!({
        "earlier_release": true,
        "gas_budget": null,
        "gas_spent": null,
        "match": found.id,
        "game": found.game,
        "player": found.player,
        "stake": Wei(found.stake),
        "status": status(found),
        "under_way": !found.closed,
        "owes_move": null,
        "deadline": null,
        "in_channel": null,
        "paid": null,
        "unpaid": null,
        "invitation": found.invitation,
    })
}
