//! Finds the journal's matches, by their ids or by how they stand.

use std::time::Duration;

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::arena::Terms;
use fogbound_core::chain::ChainError;
use fogbound_core::meeting::offer_id;
use fogbound_core::retry::{COMMAND_RETRY_TIME, Retry, Retryable};
use fogbound_core::session::SeatStatus;
use fogbound_core::{Entry, Tracker, reopen_forked};
use pollster::FutureExt;

use super::account::{Account, AccountOptions};
use super::friendly::pick;
use super::home::Home;
use super::node::{Node, persist_for};
use super::routes::{Route, routes};
use super::{earlier, elsewhere};
use crate::terminal::{FOG, note};
use crate::words::report::{self, short_id};

/// Whether a text could be the start of a match's id.
pub fn is_id(text: &str) -> bool {
    let digits = text.trim_start_matches("0x");
    (1..=64).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether an id starts like this.
pub fn starts_with(id: B256, start: &str) -> bool {
    is_id(start) && format!("{id:x}").starts_with(&start.trim_start_matches("0x").to_lowercase())
}

/// Whether the id of the match on these terms starts like this, or that of the offer from which it came.
pub fn has_id(terms: &Terms, start: &str) -> bool {
    starts_with(terms.id(), start) || starts_with(offer_id(terms), start)
}

/// Those of the journal's `entries` that are on this chain and pass `filter`. They are up to date.
pub fn track<'a>(
    home: &Home,
    node: &Node,
    entries: impl IntoIterator<Item = &'a Entry>,
    filter: impl Fn(&Entry) -> bool,
) -> Result<Vec<Tracker>> {
    let journal = home.journal()?;
    let chain = &*node.chain;
    let on_chain = entries.into_iter().filter(|entry| entry.invitation.chain_id == node.chain_id());
    let mut entries: Vec<Entry> = on_chain.cloned().collect();
    node.persist(async || reopen_forked(chain, &journal, &mut entries).await)?;
    let mut trackers = Vec::new();
    for entry in entries.into_iter().filter(filter) {
        let id = short_id(entry.invitation.terms.id());
        let mut tracker = Tracker::new(journal.clone(), entry)?;
        match node.persist(async || tracker.catch_up(chain).await) {
            Ok(true) => trackers.push(tracker),
            Ok(false) => {}
            Err(error @ ChainError::OtherFork) => note(format!("Match {id} is left out: {error}.")),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(trackers)
}

/// The account's matches that are not closed. They are up to date.
pub fn open_matches(account: &Account) -> Result<Vec<Tracker>> {
    let Account { home, node, journal, wallet, .. } = account;
    let entries = journal.entries_on(node.chain_id(), Some(wallet.address()))?;
    track(home, node, &entries, |entry| !entry.closed)
}

/// Where a tracked match stands for its player, in a phrase.
pub fn status(tracker: &Tracker) -> String {
    report::status(SeatStatus::of(
        tracker.follower.record(),
        tracker.entry.player,
        tracker.follower.time(),
    ))
}

/// Connects to each route. It goes on trying for `patience` while none answers, and leaves out with a note
/// those that do not.
pub(super) fn connect_routes(routes: Vec<Route>, patience: Duration) -> Result<Vec<(Route, Node)>> {
    let addresses = routes.iter().map(|route| route.nodes.urls()).collect::<Result<Vec<_>>>()?;
    let connect = async || -> Result<Vec<Result<Node, ChainError>>, ChainError> {
        let mut nodes = Vec::new();
        for (route, urls) in routes.iter().zip(&addresses) {
            nodes.push(Node::connect(urls, &route.chain_ids()).await);
        }
        match &nodes[0] {
            Err(error) if nodes.iter().all(Result::is_err) => Err(error.clone()),
            _ => Ok(nodes),
        }
    };
    let nodes = persist_for(patience, Duration::from_secs(1), connect).block_on()?;
    let mut connected = Vec::new();
    for (route, node) in routes.into_iter().zip(nodes) {
        match node {
            Ok(node) => connected.push((route, node.with_patience(patience))),
            Err(error) => {
                let ids = route.entries.iter().map(|entry| short_id(entry.invitation.terms.id()));
                let passing = if error.retry() == Retry::Soon { " for now" } else { "" };
                note(format!(
                    "Left out{passing}: {} ({error}).",
                    ids.collect::<Vec<_>>().join(", ")
                ));
            }
        }
    }
    Ok(connected)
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
    /// The seat of a friendly match that is meant, if one is. Without an id, an open match for stakes
    /// `may_come_first`, and otherwise makes the choice ambiguous.
    pub fn friendly(&self, home: &Home, may_come_first: bool) -> Result<Option<Entry>> {
        let journal = home.journal()?;
        let mut friendly = journal.friendly_entries()?;
        friendly.retain(|entry| home.plays(entry));
        if let Some(id) = &self.id {
            friendly.retain(|entry| has_id(&entry.invitation.terms, id));
            let staked =
                journal.entries()?.into_iter().filter(|it| has_id(&it.invitation.terms, id));
            return if friendly.is_empty() {
                Ok(None)
            } else {
                pick(home, staked.chain(friendly).collect())
            };
        }
        friendly.retain(|entry| !entry.closed);
        let mut staked = journal.entries()?;
        staked.retain(|entry| !entry.closed && home.plays(entry));
        let Some(newest) = friendly.last() else { return Ok(None) };
        if may_come_first && !staked.is_empty() {
            let id = short_id(newest.invitation.terms.id());
            note(format!("Your match for stakes comes first. For the friendly one, name it: {id}"));
            return Ok(None);
        }
        elsewhere::warn_of_open(home, &home.verb)?;
        pick(home, [staked, friendly].concat())
    }

    /// Finds the match, and unlocks its wallet. A node that fails is tried for a few minutes.
    pub fn find(&self, home: &Home) -> Result<(Account, Tracker)> {
        self.find_within(home, COMMAND_RETRY_TIME)
    }

    /// Does what [`Self::find`] does, and tries a node that fails for `patience`.
    pub fn find_within(&self, home: &Home, patience: Duration) -> Result<(Account, Tracker)> {
        let is_meant = |entry: &Entry| match &self.id {
            Some(id) => has_id(&entry.invitation.terms, id),
            None => !entry.closed,
        };
        let is_wanted = |entry: &Entry| is_meant(entry) && home.plays(entry);
        let journal = home.journal()?;
        let entries = journal.entries()?;
        if !entries.iter().any(is_wanted) {
            earlier::refuse(&journal, |found| match &self.id {
                Some(id) => starts_with(found.id, id),
                None => !found.closed,
            })?;
            elsewhere::refuse(home, is_meant)?;
            // Somebody who plays only friendly matches should not be asked for a node.
            let has_node = self.account.node.or_remembered(home)?.is_named();
            let such = if self.id.is_some() { "such" } else { "open" };
            ensure!(has_node || !entries.is_empty(), "this journal has no {such} match");
        } else if self.id.is_none() {
            earlier::warn_of_open(&journal);
            elsewhere::warn_of_open(home, &home.verb)?;
        }
        let routes = routes(home, &self.account.node, &entries, is_wanted)?;
        // With no match at stake, a node that fails is most likely a slip in its address.
        let is_at_stake = routes.iter().flat_map(|route| &route.entries).any(|entry| !entry.closed);
        let nodes = connect_routes(routes, if is_at_stake { patience } else { Duration::ZERO })?;
        let options = &self.account.wallet;
        let named = options.is_named().then(|| options.unlock()).transpose()?;
        let player = named.as_ref().map(|wallet| wallet.address());

        let mut found = Vec::new();
        for (route, node) in &nodes {
            let is_own = |entry: &&Entry| player.is_none_or(|player| player == entry.player);
            let served = entries.iter().filter(is_own).filter(|entry| route.serves(entry));
            let trackers = track(home, node, served, is_wanted)?;
            found.extend(trackers.into_iter().map(|tracker| (node, tracker)));
        }
        // An offer can have led to several matches, of which all but one were called off.
        let is_one_offer = found.windows(2).all(|pair| {
            offer_id(&pair[0].1.entry.invitation.terms)
                == offer_id(&pair[1].1.entry.invitation.terms)
        });
        if self.id.is_none() || is_one_offer {
            let newest = found.last().map(|(_, tracker)| tracker.entry.key);
            let has_deposit = found.iter().any(|(_, tracker)| tracker.is_under_way());
            found.retain(|(_, tracker)| {
                if has_deposit { tracker.is_under_way() } else { Some(tracker.entry.key) == newest }
            });
        }
        // Of several accounts' matches, those of the usual wallet are meant.
        let mut wallet = named;
        if found.iter().any(|(_, tracker)| tracker.entry.player != found[0].1.entry.player)
            && let Ok(usual) = options.unlock()
        {
            found.retain(|(_, tracker)| tracker.entry.player == usual.address());
            wallet = Some(usual);
        }

        let ids = found.iter().map(|(_, tracker)| short_id(tracker.entry.invitation.terms.id()));
        ensure!(
            found.len() < 2,
            "name one of these matches: {}",
            ids.collect::<Vec<_>>().join(", ")
        );
        let (node, tracker) = found.pop().with_context(|| {
            let such = if self.id.is_some() { "such" } else { "open" };
            let owner = wallet.as_ref().map(|wallet| format!(" for {}", wallet.address()));
            let chain = &nodes[0].1.profile.name;
            format!(
                "this journal has no {such} match{} on {chain}. If you have lost it, run `{FOG} rebuild`",
                owner.unwrap_or_default()
            )
        })?;
        let account = match wallet {
            Some(wallet) => Account::new(home, node.clone(), options.clone(), wallet)?,
            None => Account::of_match(home, node.clone(), options, &tracker.entry)?,
        };
        Ok((account, tracker))
    }
}
