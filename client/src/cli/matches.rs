//! The commands for matches that the journal knows.

use std::thread;

use alloy::primitives::{Address, U256};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::account::{Account, AccountOptions, Node, NodeOptions, confirm};
use super::attend::SeatOptions;
use super::gas::{self, GasOptions};
use super::home::Home;
use super::listing::Unattended;
use super::staking::parse_address;
use super::units::ether;
use super::{note, report, say};
use crate::arena::{Epoch, IArena, Terms};
use crate::chain::{self, Chain, Transaction};
use crate::text::FOG;
use crate::{Deployment, Entry, Step, Tracker};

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
pub struct Which {
    /// The start of its id [default: your only match under way]
    #[arg(value_name = "MATCH")]
    id: Option<String>,
    #[command(flatten)]
    account: AccountOptions,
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

#[derive(Args)]
pub struct ResignOptions {
    /// Resign without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    which: Which,
}

#[derive(Args)]
pub struct CancelOptions {
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    which: Which,
}

#[derive(Args)]
pub struct ShareOptions {
    /// In the hidden world, show this room in which you have stood. Repeat it for more
    #[arg(long, value_name = "X,Y")]
    room: Vec<String>,
    #[command(flatten)]
    which: Which,
}

#[derive(Args)]
pub struct WithdrawOptions {
    /// Where to send them [default: your wallet]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    to: Option<Address>,
    #[command(flatten)]
    gas: GasOptions,
    #[command(flatten)]
    account: AccountOptions,
}

pub fn short_id(terms: &Terms) -> String {
    format!("{:.12}", format!("{:x}", terms.id()))
}

pub fn is_id(text: &str) -> bool {
    let digits = text.trim_start_matches("0x");
    (1..=64).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub fn has_id(terms: &Terms, start: &str) -> bool {
    is_id(start)
        && format!("{:x}", terms.id()).starts_with(&start.trim_start_matches("0x").to_lowercase())
}

/// The journal's matches on this chain, for one player or for all.
pub fn entries(home: &Home, node: &Node, player: Option<Address>) -> Result<Vec<Entry>> {
    let mut entries = home.journal()?.entries()?;
    entries.retain(|entry| {
        entry.invitation.chain_id == node.chain_id() && player.is_none_or(|p| p == entry.player)
    });
    Ok(entries)
}

/// Those that are not closed, up to date.
pub fn open_matches(home: &Home, node: &Node, player: Option<Address>) -> Result<Vec<Tracker>> {
    let open = entries(home, node, player)?.into_iter().filter(|entry| !entry.closed);
    track_all(home, node, open)
}

fn track_all(
    home: &Home,
    node: &Node,
    entries: impl Iterator<Item = Entry>,
) -> Result<Vec<Tracker>> {
    entries.filter_map(|entry| track(home, node, entry).transpose()).collect()
}

/// None if its Arena is gone, as after a restart of a local chain.
fn track(home: &Home, node: &Node, entry: Entry) -> Result<Option<Tracker>> {
    let mut tracker = Tracker::new(home.journal()?, entry)?;
    if node.chain.network().local
        && node.persist(|| Ok(node.chain.code(tracker.entry.invitation.arena)?))?.is_empty()
    {
        return Ok(None);
    }
    if !tracker.entry.closed {
        node.persist(|| Ok(tracker.sync(&*node.chain)?))?;
    }
    Ok(Some(tracker))
}

/// Whether the player has a deposit in it.
pub fn is_under_way(tracker: &Tracker) -> bool {
    let record = tracker.follower.record();
    record.ending.is_none() && record.seat_of(tracker.entry.player).is_some()
}

pub fn list(home: &Home, options: &ListOptions) -> Result<()> {
    let node = options.node.connect()?;
    let shown =
        entries(home, &node, None)?.into_iter().filter(|entry| options.all || !entry.closed);
    let trackers = track_all(home, &node, shown)?;
    let status = |tracker: &Tracker| {
        report::status(tracker.follower.record(), tracker.entry.player, tracker.follower.time())
    };
    let newest = trackers
        .iter()
        .filter(|tracker| is_under_way(tracker))
        .map(|tracker| tracker.follower.time())
        .max();
    if options.json {
        node.warn_of_lag(newest.unwrap_or(0));
        let journal = home.journal()?;
        let json = |tracker: &Tracker| {
            let (Entry { invitation, player, .. }, record) =
                (&tracker.entry, tracker.follower.record());
            let budget = journal.budget(tracker.entry.key).ok().flatten();
            json!({
                "gas_budget": budget.as_ref().map(|sheet| sheet.plan.limit.to_string()),
                "gas_spent": budget.map(|sheet| sheet.spent().to_string()),
                "match": invitation.terms.id(),
                "game": invitation.game,
                "player": player,
                "stake": invitation.terms.stake.to_string(),
                "status": status(tracker),
                "under_way": is_under_way(tracker),
                "deadline": record.deadline(),
                "in_channel": record.is_in_channel(),
                "paid": record.paid(*player).to_string(),
                "invitation": invitation.to_string(),
            })
        };
        return say(trackers.iter().map(json).collect::<Value>());
    }
    if trackers.is_empty() {
        return say(format!(
            "You have no {}matches on {}.",
            if options.all { "" } else { "open " },
            node.profile.name
        ));
    }
    trackers.iter().try_for_each(|tracker| {
        let invitation = &tracker.entry.invitation;
        let (id, stake) = (short_id(&invitation.terms), ether(invitation.terms.stake.to()));
        say(format!("{id}  {}  {stake}  {}", invitation.game.escape_debug(), status(tracker)))
    })?;
    node.warn_of_lag(newest.unwrap_or(0));
    Ok(())
}

impl Which {
    fn find(&self, home: &Home) -> Result<(Account, Tracker)> {
        let account = self.account.open(home)?;
        let (node, player) = (&account.node, account.wallet.address());
        let mut found = match &self.id {
            Some(id) => {
                let named = entries(home, node, Some(player))?
                    .into_iter()
                    .filter(|entry| has_id(&entry.invitation.terms, id));
                track_all(home, node, named)?
            }
            None => {
                let (under_way, mut rest): (Vec<_>, Vec<_>) =
                    open_matches(home, node, Some(player))?.into_iter().partition(is_under_way);
                if under_way.is_empty() { rest.pop().into_iter().collect() } else { under_way }
            }
        };
        let ids: Vec<String> =
            found.iter().map(|tracker| short_id(&tracker.entry.invitation.terms)).collect();
        ensure!(found.len() < 2, "name one of these matches: {}", ids.join(", "));
        let such = if self.id.is_some() { "such" } else { "open" };
        let tracker = found.pop().with_context(|| {
            format!("this journal has no {such} match for {player} on {}", node.profile.name)
        })?;
        Ok((account, tracker))
    }
}

fn seat(account: &Account, tracker: Tracker) -> Result<Box<dyn Unattended>> {
    let invitation = tracker.entry.invitation;
    (account.home.matches(&invitation.game)?.seat)(account, invitation)
}

pub fn resume(home: &Home, options: &ResumeOptions) -> Result<()> {
    let (account, Tracker { entry, .. }) = options.which.find(home)?;
    (home.matches(&entry.invitation.game)?.resume)(
        &account,
        entry.invitation,
        &options.seat,
        options.gas.limit(),
    )
}

pub fn resign(home: &Home, options: &ResignOptions) -> Result<()> {
    let (account, tracker) = options.which.find(home)?;
    let mut seat = seat(&account, tracker)?;
    // A seat whose journal has lost its secrets can still resign.
    account.node.persist(|| match seat.refresh() {
        Err(error) if error.is::<chain::ChainError>() => Err(error),
        _ => Ok(()),
    })?;
    let (record, player) = (seat.record(), account.wallet.address());
    let (id, status) = (short_id(&record.terms), report::status(record, player, seat.time()));
    let (Some(current), Some(own)) = (&record.current, record.seat_of(player)) else {
        bail!("match {id} is not being played ({status}); `{FOG} cancel` takes back an offer");
    };
    ensure!(
        record.is_in_channel() || seat.time() <= current.round.deadline,
        "it is too late to resign match {id}: {status}"
    );
    let lost = if seat.risks_bond() { record.terms.deposit() } else { record.terms.stake.to() };
    gas::show(seat.budget(), options.gas.limit());
    confirm(&format!("Resign match {id}, and lose {}?", ether(lost)), options.yes)?;
    seat.resign();
    let is_out = |seat: &dyn Unattended| {
        let record = seat.record();
        let Some(current) = &record.current else { return false };
        // The latest state decides on the bond, so it has to be in the dispute too.
        let is_pending =
            |epoch: &Epoch| epoch.resigning.has(own) && epoch.latest.number >= current.round.number;
        !current.round.live.has(own)
            || match record.is_in_channel() {
                true => record.epochs.last().is_some_and(is_pending),
                false => seat.time() > current.round.deadline && current.waiting_for().has(own),
            }
    };
    run_until(&account, &mut *seat, &options.gas, is_out)
}

pub fn cancel(home: &Home, options: &CancelOptions) -> Result<()> {
    let (account, tracker) = options.which.find(home)?;
    let (record, player) = (tracker.follower.record(), account.wallet.address());
    let status = report::status(record, player, tracker.follower.time());
    ensure!(
        is_under_way(&tracker),
        "there is nothing to cancel in match {}: {status}",
        short_id(&record.terms)
    );
    let started = record.has_started();
    let mut seat = seat(&account, tracker)?;
    if !started {
        gas::show(seat.budget(), options.gas.limit());
        seat.cancel();
        run_until(&account, &mut *seat, &options.gas, |seat| seat.record().has_started())?;
    }
    let (record, time) = (seat.record(), seat.time());
    ensure!(
        !record.has_started(),
        "the match has started, so it cannot be cancelled.\n{}",
        report::risk(record, player, time)
    );
    Ok(())
}

fn run_until(
    account: &Account,
    seat: &mut dyn Unattended,
    gas: &GasOptions,
    stop: impl Fn(&dyn Unattended) -> bool,
) -> Result<()> {
    if let Some(limit) = gas.limit() {
        seat.set_gas_limit(limit);
    }
    loop {
        let step = account.node.persist(|| match seat.step() {
            // The match has moved on, and the next step will see how.
            Err(error) if matches!(error.downcast_ref(), Some(chain::ChainError::Reverted(_))) => {
                Ok(Step::Waiting)
            }
            step => step,
        })?;
        if let Step::Sent(sent) = &step {
            note(format!("You {}", report::receipt(sent, &account.node.profile)));
        }
        if step == Step::Finished || stop(seat) {
            let status = report::status(seat.record(), account.wallet.address(), seat.time());
            return say(format!("Match {}: {status}", short_id(&seat.record().terms)));
        }
        thread::park_timeout(account.node.profile.poll());
    }
}

pub fn share(home: &Home, options: &ShareOptions) -> Result<()> {
    let (account, tracker) = options.which.find(home)?;
    let invitation = tracker.entry.invitation.clone();
    let mut seat = seat(&account, tracker)?;
    if !options.room.is_empty() {
        account.node.persist(|| seat.refresh())?;
        let rooms = seat.show_rooms(&options.room)?;
        note("Whoever has this sees these rooms, and when you stood in them. So can a rival.");
        return say(format!("{FOG} watch {invitation} --rooms {rooms}"));
    }
    let Some(key) = account.node.persist(|| seat.match_key())? else {
        note("This match has no key so far, so a spectator needs only its invitation.");
        return say(format!("{FOG} watch {invitation}"));
    };
    note(
        "Whoever has this sees what both players see of each other, and none of your own secrets.",
    );
    say(format!("{FOG} watch {invitation} --key {key:x}"))
}

pub fn withdraw(home: &Home, options: &WithdrawOptions) -> Result<()> {
    let Account { node, wallet, .. } = options.account.open(home)?;
    let (chain, player) = (&*node.chain, wallet.address());
    let mut arenas: Vec<Address> =
        entries(home, &node, Some(player))?.iter().map(|entry| entry.invitation.arena).collect();
    arenas.push(Deployment::canonical_arena()?);
    arenas.sort();
    arenas.dedup();
    let mut collected = false;
    for arena in arenas {
        let credit = || Ok(chain::read(chain, arena, &IArena::creditsCall { player })?);
        let owed = node.persist(|| {
            if chain.code(arena)?.is_empty() { Ok(Default::default()) } else { credit() }
        })?;
        if owed.is_zero() {
            continue;
        }
        let to = options.to.unwrap_or(player);
        let call = Transaction::call(arena, &IArena::withdrawCall { to });
        let cost = node.persist(|| Ok(chain.estimate(player, &call)?))?;
        let call = Transaction {
            budget: Some(options.gas.budget(&node, player, cost, U256::ZERO)?),
            ..call
        };
        node.persist(|| {
            ensure!(
                credit()?.is_zero() || chain.send(&wallet, call.clone())?.success,
                "the withdrawal reverted"
            );
            Ok(())
        })?;
        say(format!("Sent {} to {}.", ether(owed), node.profile.link("address", to)))?;
        collected = true;
    }
    if collected { Ok(()) } else { say("Nothing is waiting: winnings go straight to your wallet.") }
}
