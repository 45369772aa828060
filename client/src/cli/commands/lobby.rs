//! `fog lobby`: the offers that stand on some relays.

use std::path::PathBuf;

use alloy::primitives::Address;
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::chain::Url;
use fogbound_core::meeting::{AnyInvitation, Listed, open_offers};
use fogbound_core::text::{printable, quoted};
use fogbound_core::units::{ether, span};
use fogbound_core::{Deployment, Invitation, KeyOrigin, clock, friendly};
use futures_util::future::try_join_all;
use pollster::FutureExt;
use serde_json::{Value, json};

use crate::cli::arena_game::ArenaGames;
use crate::cli::home::Home;
use crate::cli::node::{Node, NodeOptions};
use crate::cli::relays::{chosen_relays, parse_typed, relays_without_node};
use crate::cli::tracking::starts_with;
use crate::cli::unflagged::unflagged;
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
    let nodes = options.node.or_remembered(home)?;
    let node = (nodes.is_named() || file.is_some()).then(|| nodes.connect()).transpose()?;
    let mut arena = Deployment::canonical_arena();
    if let Some((file, node)) = file.zip(node.as_ref()) {
        node.expect_chain("the deployment", file.chain_id)?;
        arena = file.current()?.arena;
    }
    let offers = look(home, node.as_ref(), &options.relay, arena)?;
    let all = offers.len();
    let offers = described(home, games, offers);
    if options.json {
        return say(offers.iter().map(|(game, listed)| as_json(game, listed)).collect::<Value>());
    }
    let lines: String = offers.iter().map(|(game, listed)| as_lines(game, listed)).collect();
    say(match (lines.is_empty(), &node) {
        (false, _) => format!("{lines}Take one with `{FOG} join ID`."),
        (true, Some(Node { profile, .. })) => {
            format!("There are no offers on {}. Make one with `{FOG} host GAME`.", profile.name)
        }
        (true, None) => {
            format!("There are no friendly offers. Make one with `{FOG} host GAME --friendly`.")
        }
    })?;
    if node.is_none() {
        note(format!("Offers for stakes are listed once you have a node: see `{FOG} setup`."));
    }
    if all > offers.len() {
        note(format!("Offers of games that you do not have: {}.", all - offers.len()));
    }
    Ok(())
}

/// The offers of the games that the player has, each after its game and terms in words.
fn described(home: &Home, games: &ArenaGames, offers: Vec<Listed>) -> Vec<(String, Listed)> {
    let describe = |listed: Listed| {
        let Invitation { game, terms, .. } = &listed.offer.draft;
        let description = (games.find(home, game).ok()?.describe)(&terms.config);
        Some((printable(description.trim_end_matches(',')), listed))
    };
    offers.into_iter().filter_map(describe).collect()
}

/// The offers on the player's own relays, each after its game and terms in words.
pub fn usual_offers(home: &Home, games: &ArenaGames) -> Result<Vec<(String, Listed)>> {
    let nodes = unflagged::<NodeOptions>()?.or_remembered(home)?;
    let node = nodes.is_named().then(|| nodes.connect()).transpose()?;
    Ok(described(home, games, look(home, node.as_ref(), &[], Deployment::canonical_arena())?))
}

/// The offer whose id starts like this.
pub fn find(home: &Home, node: Option<&Node>, relays: &[Url], id: &str) -> Result<AnyInvitation> {
    let mut found = look(home, node, relays, Deployment::canonical_arena())?;
    found.retain(|listed| starts_with(listed.offer.id(), id));
    ensure!(
        found.len() < 2,
        "several offers have an id that starts so: give more of it, from `{FOG} lobby --json`"
    );
    let found = found.pop().map(|listed| AnyInvitation::Offer(listed.offer));
    found.with_context(|| format!("no open offer has that id: see `{FOG} lobby`"))
}

/// The offers on the relays that were named, or else on the player's own. Those on the node's chain come
/// first, and then the friendly ones.
fn look(home: &Home, node: Option<&Node>, named: &[Url], arena: Address) -> Result<Vec<Listed>> {
    let relays = match node {
        Some(node) => chosen_relays(home, node, named)?,
        None => relays_without_node(home, named)?,
    };
    ensure!(!relays.is_empty(), "a local anvil has no public lobby: name a relay with --relay");
    let friendly = (friendly::NETWORK.chain_id, Address::ZERO);
    let places: Vec<_> =
        node.map(|node| (node.chain_id(), arena)).into_iter().chain([friendly]).collect();
    let (connect, clock) = (home.relays(), clock::system());
    let looks = places
        .iter()
        .map(|&(chain_id, arena)| open_offers(&connect, &relays, chain_id, arena, &clock));
    let lobbies = try_join_all(looks).block_on()?;
    for complaint in &lobbies[0].complaints {
        note(format!("Relay {complaint}"));
    }
    Ok(lobbies.into_iter().flat_map(|lobby| lobby.offers).collect())
}

fn as_json(description: &str, Listed { offer, present }: &Listed) -> Value {
    let Invitation { game, terms, keys, .. } = &offer.draft;
    json!({
        "match": offer.id(),
        "game": game,
        "friendly": offer.draft.is_friendly(),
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
    if offer.draft.is_friendly() {
        let from = if name.is_empty() { name } else { format!(" from {}", name.trim_end()) };
        let (id, seats, proofs) = (short_id(offer.id()), terms.seats(), keys.proof_system());
        return format!(
            "{id}  {description}\n  friendly{from}, with {present} of {seats} seats taken\n  \
             clock {clock}, reserve {reserve}, on {proofs}\n"
        );
    }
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
