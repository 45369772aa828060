//! `fog matches` and `fog resume`: lists the journal's matches, and goes on with one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use alloy::primitives::{Address, U256};
use anyhow::Result;
use clap::Args;
use fogbound_core::arena::IArena;
use fogbound_core::session::{GameResult, SeatStatus, glance};
use fogbound_core::units::{Wei, ether};
use fogbound_core::{Entry, Invitation, Journal, SeatKey, Tracker, clock};
use futures_util::{StreamExt, stream};
use pollster::FutureExt;
use serde_json::{Value, json};

use super::friendly_rows::{self, FriendlyRow};
use crate::cli::account::Account;
use crate::cli::arena_game::ArenaGames;
use crate::cli::attend::SeatOptions;
use crate::cli::gas::{self, GasOptions};
use crate::cli::home::Home;
use crate::cli::node::{Node, NodeOptions};
use crate::cli::routes::routes;
use crate::cli::tracking::{Which, connect_routes, track};
use crate::cli::{earlier, elsewhere, friendly};
use crate::terminal::{detach_output, note, say};
use crate::words::report::{self, short_id};
use crate::words::warnings;

/// How many channels are looked into at once.
const GLANCES_AT_ONCE: usize = 8;

#[derive(Args)]
pub struct ListOptions {
    /// List long-finished matches too
    #[arg(long)]
    all: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    node: NodeOptions,
}

#[derive(Args)]
pub struct ResumeOptions {
    #[command(flatten)]
    seat: SeatOptions,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    which: Which,
}

/// One line of the list.
struct Row {
    tracker: Tracker,
    status: SeatStatus,
    /// The chain's time, from which the status counts.
    time: u64,
    /// The part of the match's payout that the Arena still holds.
    unpaid: U256,
}

pub fn list(home: &Home, games: &ArenaGames, options: &ListOptions) -> Result<()> {
    let journal = home.journal()?;
    let entries = journal.entries()?;
    elsewhere::warn_of_open(home, "matches")?;
    let mut earlier = earlier::matches(&journal);
    earlier.retain(|found| options.all || !found.closed);
    if !options.json {
        earlier.iter().map(earlier::to_line).try_for_each(say)?;
    }
    let friendly = friendly_rows::rows(home, games, options.all)?;
    // No node is needed to name the matches of the first Arena, or the friendly ones.
    let is_nodeless = !earlier.is_empty() || !options.node.or_remembered(home)?.is_named();
    let nodes = if entries.is_empty() && (is_nodeless || !friendly.is_empty()) {
        Vec::new()
    } else {
        let routes = routes(home, &options.node, &entries, |entry| !entry.closed)?;
        connect_routes(routes, Duration::ZERO)?
    };
    let mut rows: Vec<Row> = Vec::new();
    for (route, node) in &nodes {
        let listed: BTreeSet<SeatKey> = rows.iter().map(|row| row.tracker.entry.key).collect();
        let is_unlisted = |entry: &&Entry| !listed.contains(&entry.key);
        let served = entries.iter().filter(|entry| route.serves(entry)).filter(is_unlisted);
        let found = rows_of(home, node, &served.collect::<Vec<_>>(), options.all)?;
        let under_way = found.iter().filter(|row| row.tracker.is_under_way());
        node.warn_of_lag(under_way.map(|row| row.time).max().unwrap_or(0));
        rows.extend(found);
    }
    if options.json {
        let friendly = friendly.iter().map(FriendlyRow::to_json);
        let current = rows.iter().map(|row| to_json(row, &journal));
        say(earlier
            .iter()
            .map(earlier::to_json)
            .chain(current)
            .chain(friendly)
            .collect::<Value>())?;
    } else if rows.is_empty() && earlier.is_empty() && friendly.is_empty() {
        let open = if options.all { "" } else { "open " };
        let chain = nodes.first().map(|(_, node)| format!(" on {}", node.profile.name));
        say(format!("You have no {open}matches{}.", chain.unwrap_or_default()))?;
    } else {
        rows.iter().map(to_line).try_for_each(say)?;
        friendly.iter().map(FriendlyRow::to_line).try_for_each(say)?;
    }
    for damage in journal.damaged()? {
        note(format!("Warning: {damage}."));
    }
    Ok(())
}

/// The open matches among `entries` on one node, or `all` of them. A payout that waits is named in any case.
fn rows_of(home: &Home, node: &Node, entries: &[&Entry], all: bool) -> Result<Vec<Row>> {
    let journal = home.journal()?;
    let chain = &*node.chain;
    let trackers = track(home, node, entries.iter().copied(), |entry| all || !entry.closed)?;

    let on_chain = entries.iter().filter(|entry| entry.invitation.chain_id == node.chain_id());
    let mut credits: BTreeMap<(Address, Address), U256> =
        on_chain.map(|entry| ((entry.invitation.arena, entry.player), U256::ZERO)).collect();
    for (&(arena, player), credit) in &mut credits {
        // An Arena that a local chain has lost holds nothing.
        *credit = chain.read(arena, &IArena::creditsCall { player }).block_on().unwrap_or_default();
        if !credit.is_zero() {
            note(format!("{player}: {}", warnings::unpaid(*credit)));
        }
    }

    let is_idle = node.profile.mines_on_demand && !trackers.is_empty();
    let told = if is_idle { node.persist(async || chain.now().await)? } else { 0 };
    let connect = home.relays();
    let clock = clock::system();
    let row = async |tracker: Tracker| {
        let record = tracker.follower.record();
        let Entry { invitation, player, .. } = &tracker.entry;
        let time = told.max(tracker.follower.time());
        let status = glance(&tracker, time, chain, &journal, &connect, &*clock).await;
        let status = status.unwrap_or_else(|_| SeatStatus::of(record, *player, time));
        let credit = credits.get(&(invitation.arena, *player)).copied().unwrap_or_default();
        Row { status, time, unpaid: record.bounced(*player).min(credit), tracker }
    };
    let rows: Vec<Row> =
        stream::iter(trackers).map(row).buffered(GLANCES_AT_ONCE).collect().block_on();
    home.note_results(rows.iter().filter_map(result));
    Ok(rows)
}

/// The result of a match that is closed. It may have ended while no command of the player's ran.
fn result(Row { tracker, status, .. }: &Row) -> Option<GameResult> {
    let Entry { invitation, player, closed, .. } = &tracker.entry;
    let seat = tracker.follower.record().seat_of(*player).filter(|_| *closed)?;
    GameResult::of_match(invitation, seat, *status)
}

fn to_line(row: &Row) -> String {
    let invitation = &row.tracker.entry.invitation;
    let id = short_id(invitation.terms.id());
    let stake = ether(invitation.terms.stake.to());
    let status = report::status_with_unpaid(row.status, row.unpaid);
    format!("{id}  {}  {stake}  {status}", invitation.game.escape_debug())
}

fn to_json(row: &Row, journal: &Journal) -> Value {
    let Entry { key, invitation, player, .. } = &row.tracker.entry;
    let record = row.tracker.follower.record();
    let budget = journal.budget(*key).ok().flatten();
    let patience_ends = match row.status {
        SeatStatus::YourTurn { seconds_left } | SeatStatus::TheirTurn { seconds_left } => {
            Some(row.time + seconds_left)
        }
        _ => None,
    };
    json!({
        "earlier_release": false,
        "friendly": false,
        "gas_budget": budget.as_ref().map(|sheet| Wei(sheet.plan.limit)),
        "gas_spent": budget.map(|sheet| Wei(sheet.spent())),
        "match": invitation.terms.id(),
        "game": invitation.game,
        "player": player,
        "stake": Wei(invitation.terms.stake.to()),
        "status": report::status_with_unpaid(row.status, row.unpaid),
        "under_way": row.tracker.is_under_way(),
        "owes_move": matches!(row.status, SeatStatus::YourMove { .. } | SeatStatus::YourTurn { .. }),
        "deadline": record.deadline(record.seat_of(*player)).or(patience_ends),
        "in_channel": record.is_in_channel(),
        "paid": Wei(record.paid(*player) - row.unpaid),
        "unpaid": Wei(row.unpaid),
        "invitation": invitation.to_string(),
    })
}

pub fn resume(home: &Home, games: &ArenaGames, options: &ResumeOptions) -> Result<()> {
    if let Some(entry) = options.which.friendly(home, true)? {
        return friendly::resume(home, games, entry, &options.seat);
    }
    let (account, Tracker { entry, .. }) = options.which.find_within(home, Duration::MAX)?;
    go_on(&account, games, &entry.invitation, &options.gas, &options.seat)
}

/// Plays a match that the journal knows.
pub fn go_on(
    account: &Account,
    games: &ArenaGames,
    invitation: &Invitation,
    gas: &GasOptions,
    seat: &SeatOptions,
) -> Result<()> {
    detach_output();
    let game = games.find(&account.home, &invitation.game)?;
    let mut driver = game.driver(account, invitation)?;
    gas.apply(&mut driver);
    gas::show(&driver, None);
    let rematch = game.interface.attend(account, driver, seat, &[])?;
    rematch.map_or(Ok(()), |rematch| (game.play_on)(account, rematch, gas, seat))
}
