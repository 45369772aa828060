//! `fog lobby`: the offers that stand on some relays.

use std::path::PathBuf;

use alloy::primitives::Address;
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::chain::Url;
use fogbound_core::meeting::{AnyInvitation, Listed, open_offers};
use fogbound_core::text::{printable, quoted};
use fogbound_core::units::{ether, span};
use fogbound_core::{Deployment, Invitation, KeyOrigin, clock};
use pollster::FutureExt;
use serde_json::{Value, json};

use crate::cli::arena_game::ArenaGames;
use crate::cli::home::Home;
use crate::cli::node::{Node, NodeOptions};
use crate::cli::relays::{chosen_relays, parse_typed};
use crate::cli::tracking::starts_with;
use crate::files::DeploymentFile;
use crate::terminal::{FOG, note, say};
use crate::words::report::short_id;

/// The most guests of one offer that are shown.
const SHOWN_GUESTS: usize = 7;

#[derive(Args)]
#[group(id = "lobby")]
pub struct Options {
    /// Ask this Nostr relay. Repeat it for more [default: those in the data folder's relays.txt]
    #[arg(long, value_name = "URL", value_parser = parse_typed)]
    relay: Vec<Url>,
    /// List the offers on the Arena in this file [default: this release's]
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    /// Print a JSON list, with an invitation for each offer
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    node: NodeOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options) -> Result<()> {
    let file = options.deployment.as_deref().map(DeploymentFile::read).transpose()?;
    let node = options.node.or_remembered(home)?.connect()?;
    let arena = match file {
        Some(file) => {
            node.expect_chain("the deployment", file.chain_id)?;
            file.current()?.arena
        }
        None => Deployment::canonical_arena(),
    };
    let offers = look(home, &node, &options.relay, arena)?;
    let all = offers.len();
    let described = |listed: Listed| {
        let Invitation { game, terms, .. } = &listed.offer.draft;
        let description = (games.find(home, game).ok()?.describe)(&terms.config);
        Some((printable(description.trim_end_matches(',')), listed))
    };
    let offers: Vec<(String, Listed)> = offers.into_iter().filter_map(described).collect();
    if options.json {
        return say(offers.iter().map(|(game, listed)| as_json(game, listed)).collect::<Value>());
    }
    let lines: String = offers.iter().map(|(game, listed)| as_lines(game, listed)).collect();
    say(if lines.is_empty() {
        format!("There are no offers on {}. Make one with `{FOG} host GAME`.", node.profile.name)
    } else {
        format!("{lines}Take one with `{FOG} join ID`.")
    })?;
    if all > offers.len() {
        note(format!("Offers of games that you do not have: {}.", all - offers.len()));
    }
    Ok(())
}

/// The offer whose id starts like this.
pub fn find(home: &Home, node: &Node, relays: &[Url], id: &str) -> Result<AnyInvitation> {
    let mut found = look(home, node, relays, Deployment::canonical_arena())?;
    found.retain(|listed| starts_with(listed.offer.id(), id));
    ensure!(
        found.len() < 2,
        "several offers have an id that starts so: give more of it, from `{FOG} lobby --json`"
    );
    let found = found.pop().map(|listed| AnyInvitation::Offer(listed.offer));
    found.with_context(|| format!("no open offer has that id: see `{FOG} lobby`"))
}

/// The offers on the relays that were named, or else on the player's own.
fn look(home: &Home, node: &Node, named: &[Url], arena: Address) -> Result<Vec<Listed>> {
    let relays = chosen_relays(home, node, named)?;
    ensure!(!relays.is_empty(), "a local anvil has no public lobby: name a relay with --relay");
    let lobby = open_offers(&home.relays(), &relays, node.chain_id(), arena, &clock::system())
        .block_on()?;
    for complaint in &lobby.complaints {
        note(format!("Relay {complaint}"));
    }
    Ok(lobby.offers)
}

fn as_json(description: &str, Listed { offer, present }: &Listed) -> Value {
    let Invitation { game, terms, keys, .. } = &offer.draft;
    json!({
        "match": offer.id(),
        "game": game,
        "description": description,
        "host": offer.host(),
        "name": printable(&offer.name),
        "seats": terms.seats(),
        "taken": present,
        "stake": terms.stake.to_string(),
        "bond": terms.bond.to_string(),
        "clock": terms.clock,
        "reserve": terms.reserve,
        "channel": terms.has_channel(),
        "expiry": terms.expiry.to::<u64>(),
        "guests": offer.guests,
        "keys": keys.ceremony(),
        "invitation": AnyInvitation::Offer(offer.clone()).to_string(),
    })
}

fn as_lines(description: &str, Listed { offer, present }: &Listed) -> String {
    let Invitation { terms, keys, .. } = &offer.draft;
    let name = if offer.name.is_empty() { String::new() } else { quoted(&offer.name) + " " };
    let [stake, bond] = [terms.stake, terms.bond].map(|amount| ether(amount.to()));
    let [clock, reserve] = [terms.clock, terms.reserve].map(|time| span(time.into()));
    let place = if terms.has_channel() { "in a channel" } else { "on the chain" };
    let mut lines = vec![
        format!("{}  {description}", short_id(offer.id())),
        format!("  from {name}{}, with {present} of {} seats taken", offer.host(), terms.seats()),
        format!("  stake {stake}, bond {bond}, clock {clock}, reserve {reserve}, {place}"),
    ];
    if let KeyOrigin::Ceremony(digest) = keys {
        lines.push(format!("  on the ceremony's keys {}", short_id(*digest)));
    }
    if !offer.guests.is_empty() {
        let guests = offer.guests.iter().take(SHOWN_GUESTS).map(Address::to_string);
        let more = if offer.guests.len() > SHOWN_GUESTS { " and others" } else { "" };
        lines.push(format!("  only for {}{more}", guests.collect::<Vec<_>>().join(", ")));
    }
    lines.join("\n") + "\n"
}
