//! `fog matches` and `fog resume`: lists the journal's matches, and goes on with one.

use anyhow::Result;
use clap::Args;
use fogbound_core::units::{Wei, ether};
use fogbound_core::{Entry, Journal, Tracker};
use serde_json::{Value, json};

use crate::cli::arena_game::ArenaGames;
use crate::cli::attend::SeatOptions;
use crate::cli::gas::{self, GasOptions};
use crate::cli::home::Home;
use crate::cli::node::NodeOptions;
use crate::cli::tracking::{self, Which, status};
use crate::terminal::say;
use crate::words::report::short_id;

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

pub fn list(home: &Home, options: &ListOptions) -> Result<()> {
    let node = options.node.connect()?;
    let trackers = tracking::track(home, &node, None, |entry| options.all || !entry.closed)?;
    if options.json {
        let journal = home.journal()?;
        say(trackers.iter().map(|tracker| to_json(tracker, &journal)).collect::<Value>())?;
    } else if trackers.is_empty() {
        say(format!(
            "You have no {}matches on {}.",
            if options.all { "" } else { "open " },
            node.profile.name
        ))?;
    } else {
        trackers.iter().map(to_line).try_for_each(say)?;
    }
    let under_way = trackers.iter().filter(|tracker| tracker.is_under_way());
    node.warn_of_lag(under_way.map(|tracker| tracker.follower.time()).max().unwrap_or(0));
    Ok(())
}

fn to_line(tracker: &Tracker) -> String {
    let invitation = &tracker.entry.invitation;
    let id = short_id(invitation.terms.id());
    let stake = ether(invitation.terms.stake.to());
    format!("{id}  {}  {stake}  {}", invitation.game.escape_debug(), status(tracker))
}

fn to_json(tracker: &Tracker, journal: &Journal) -> Value {
    let Entry { key, invitation, player, .. } = &tracker.entry;
    let record = tracker.follower.record();
    let budget = journal.budget(*key).ok().flatten();
    json!({
        "gas_budget": budget.as_ref().map(|sheet| Wei(sheet.plan.limit)),
        "gas_spent": budget.map(|sheet| Wei(sheet.spent())),
        "match": invitation.terms.id(),
        "game": invitation.game,
        "player": player,
        "stake": Wei(invitation.terms.stake.to()),
        "status": status(tracker),
        "under_way": tracker.is_under_way(),
        "deadline": record.deadline(),
        "in_channel": record.is_in_channel(),
        "paid": Wei(record.paid(*player)),
        "invitation": invitation.to_string(),
    })
}

pub fn resume(home: &Home, games: &ArenaGames, options: &ResumeOptions) -> Result<()> {
    let (account, Tracker { entry, .. }) = options.which.find(home)?;
    let game = games.find(home, &entry.invitation.game)?;
    let mut driver = game.driver(&account, &entry.invitation)?;
    options.gas.apply(&mut driver);
    gas::show(&driver, None);
    game.interface.attend(&account.node, driver, &options.seat)
}
