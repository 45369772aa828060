//! `fog lobby`: the open offers on contracts whose keys the player has.

use std::path::{Path, PathBuf};

use alloy::primitives::{Address, B256};
use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::lobby::{Offer, open_offers};
use fogbound_core::units::{date, ether, span};
use fogbound_core::{Deployment, Invitation, Keys, Standing};
use serde_json::{Value, json};
use verifier_gen::progress::with_bar;

use crate::cli::home::Home;
use crate::cli::node::{Node, NodeOptions};
use crate::cli::tracking::has_id;
use crate::files::{DeploymentFile, FolderCache};
use crate::terminal::{FOG, note, say};
use crate::words::report::short_id;

#[derive(Args)]
#[group(id = "lobby")]
pub struct Options {
    /// List the offers on the contracts in this file [default: those of all your keys]
    #[arg(long, value_name = "FILE")]
    deployment: Option<PathBuf>,
    /// Print a JSON list, with an invitation for each offer
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    node: NodeOptions,
}

/// One game's contracts.
struct Contracts {
    game: &'static str,
    keys: B256,
    deployment: Deployment,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let node = options.node.connect()?;
    let (invitations, others) = invitations(home, &node, options.deployment.as_deref())?;
    if options.json {
        let json = |invitation: &Invitation| {
            let terms = &invitation.terms;
            json!({
                "match": terms.id(),
                "game": invitation.game,
                "host": terms.host,
                "seats": terms.seats,
                "stake": terms.stake.to_string(),
                "bond": terms.bond.to_string(),
                "clock": terms.clock,
                "channel": terms.has_channel(),
                "expiry": terms.expiry.to::<u64>(),
                "guests": terms.guests,
                "invitation": invitation.to_string(),
            })
        };
        return say(invitations.iter().map(json).collect::<Value>());
    }
    let line = |Invitation { game, terms, .. }: &Invitation| {
        let stake = ether(terms.stake.to());
        let bond = ether(terms.bond.to());
        let clock = span(terms.clock.into());
        let guests: Vec<String> = terms.guests.iter().take(7).map(Address::to_string).collect();
        let reserved = if guests.is_empty() {
            String::new()
        } else {
            format!(", only for {}", guests.join(", "))
        };
        let channel = if terms.has_channel() { ", in a channel" } else { "" };
        let seats =
            if terms.seats == 2 { String::new() } else { format!("{} seats, ", terms.seats) };
        let id = short_id(terms.id());
        let host = terms.host;
        let expiry = date(terms.expiry.to());
        format!(
            "{id}  {game}  {seats}stake {stake}, bond {bond}, clock {clock}{channel}\n  from {host} until {expiry}{reserved}\n"
        )
    };
    let lines: String = invitations.iter().map(line).collect();
    say(if lines.is_empty() {
        format!("There are no offers for your keys on {}.", node.profile.name)
    } else {
        format!("{lines}Take one with `{FOG} join ID`.")
    })?;
    if others > 0 {
        note(format!("Offers on keys or games that you do not have: {others}."));
    }
    Ok(())
}

/// The offer whose id starts like this.
pub fn find(home: &Home, node: &Node, id: &str) -> Result<Invitation> {
    let (mut found, _) = invitations(home, node, None)?;
    found.retain(|invitation| has_id(&invitation.terms, id));
    ensure!(
        found.len() < 2,
        "several offers have an id that starts so: give more of it, from `{FOG} lobby --json`"
    );
    found
        .pop()
        .with_context(|| format!("no open offer on your keys has that id: see `{FOG} lobby`"))
}

/// The offers on known contracts, and how many others there are.
fn invitations(home: &Home, node: &Node, file: Option<&Path>) -> Result<(Vec<Invitation>, usize)> {
    let (arena, known) = match file.map(DeploymentFile::read).transpose()? {
        Some(file) => {
            node.expect_chain("the deployment", file.chain_id)?;
            let contracts = |game: &'static str| {
                Some(Contracts { game, keys: file.keys, deployment: file.of(game).ok()? })
            };
            (file.arena, home.blueprints().iter().filter_map(|game| contracts(game.name)).collect())
        }
        None => (Deployment::canonical_arena(), own_contracts(home, node)?),
    };
    let cache = FolderCache(home.cache()?);
    let offers = with_bar("lobby", |report| {
        node.persist(async || open_offers(&*node.chain, arena, &cache, report).await)
    })?;
    let all = offers.len();
    let invitation = |Offer { terms, block, .. }: Offer| {
        let first_block = block.saturating_sub(node.profile.reorg_depth());
        let contracts = known.iter().find(|contracts| contracts.deployment.rules == terms.rules)?;
        Some(Invitation::new(
            contracts.game,
            contracts.keys,
            contracts.deployment.clone(),
            terms,
            first_block,
        ))
    };
    let invitations: Vec<Invitation> = offers.into_iter().filter_map(invitation).collect();
    let others = all - invitations.len();
    Ok((invitations, others))
}

/// The contracts of all the player's keys. Two sets can differ in names alone and share their
/// contracts, so trusted ones come first.
fn own_contracts(home: &Home, node: &Node) -> Result<Vec<Contracts>> {
    let vault = home.vault()?;
    let mut known = Vec::new();
    for set in vault.digests()?.into_iter().filter_map(|digest| vault.get(digest).ok()) {
        for game in set.games() {
            let deployment = Deployment::canonical(node.chain_id(), &Keys::of(&set, game)?)?;
            let foreign = vault.standing(&set, game)? == Standing::Foreign;
            known.push((foreign, Contracts { game: game.name, keys: set.digest(), deployment }));
        }
    }
    known.sort_by_key(|&(foreign, _)| foreign);
    Ok(known.into_iter().map(|(_, contracts)| contracts).collect())
}
