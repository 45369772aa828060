//! Finds the journal's matches, by their ids or by how they stand.

use alloy::primitives::Address;
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::arena::Terms;
use fogbound_core::session::SeatStatus;
use fogbound_core::{Entry, Tracker};

use super::account::{Account, AccountOptions};
use super::home::Home;
use super::node::Node;
use crate::words::report::{self, short_id};

/// Whether a text could be the start of a match's id.
pub fn is_id(text: &str) -> bool {
    let digits = text.trim_start_matches("0x");
    (1..=64).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether the id of the match on these terms starts like this.
pub fn has_id(terms: &Terms, start: &str) -> bool {
    is_id(start)
        && format!("{:x}", terms.id()).starts_with(&start.trim_start_matches("0x").to_lowercase())
}

/// The journal's matches on this chain that pass `filter`, for one player or for all. They are up to date.
pub fn track(
    home: &Home,
    node: &Node,
    player: Option<Address>,
    filter: impl Fn(&Entry) -> bool,
) -> Result<Vec<Tracker>> {
    let journal = home.journal()?;
    let mut trackers = Vec::new();
    for entry in journal.entries_on(node.chain_id(), player)?.into_iter().filter(filter) {
        let mut tracker = Tracker::new(journal.clone(), entry)?;
        if node.persist(async || tracker.catch_up(&*node.chain).await)? {
            trackers.push(tracker);
        }
    }
    Ok(trackers)
}

/// The account's matches that are not closed. They are up to date.
pub fn open_matches(account: &Account) -> Result<Vec<Tracker>> {
    track(&account.home, &account.node, Some(account.wallet.address()), |entry| !entry.closed)
}

/// Where a tracked match stands for its player, in a phrase.
pub fn status(tracker: &Tracker) -> String {
    report::status(SeatStatus::of(
        tracker.follower.record(),
        tracker.entry.player,
        tracker.follower.time(),
    ))
}

/// The flags that pick one of a player's matches.
#[derive(Args)]
pub(super) struct Which {
    /// The start of its id [default: your only match under way]
    #[arg(value_name = "MATCH")]
    id: Option<String>,
    #[command(flatten)]
    account: AccountOptions,
}

impl Which {
    pub fn find(&self, home: &Home) -> Result<(Account, Tracker)> {
        let account = self.account.open(home)?;
        let node = &account.node;
        let player = account.wallet.address();
        let mut found = match &self.id {
            Some(id) => {
                track(home, node, Some(player), |entry| has_id(&entry.invitation.terms, id))?
            }
            None => {
                let (under_way, mut rest): (Vec<_>, Vec<_>) =
                    open_matches(&account)?.into_iter().partition(Tracker::is_under_way);
                if under_way.is_empty() { rest.pop().into_iter().collect() } else { under_way }
            }
        };
        let ids: Vec<String> =
            found.iter().map(|tracker| short_id(tracker.entry.invitation.terms.id())).collect();
        ensure!(found.len() < 2, "name one of these matches: {}", ids.join(", "));
        let such = if self.id.is_some() { "such" } else { "open" };
        let tracker = found.pop().with_context(|| {
            format!("this journal has no {such} match for {player} on {}", node.profile.name)
        })?;
        Ok((account, tracker))
    }
}
