//! `fog watch`: a match from its first move to its last, for somebody with no wallet and no keys.

use std::thread;

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use clap::Args;

use super::account::{Node, NodeOptions};
use super::home::Home;
use super::matches::{entries, has_id, is_id};
use super::{report, say};
use crate::arena::Follower;
use crate::chain::Chain;
use crate::{Deployment, Invitation};

#[derive(Args)]
#[group(id = "watch")]
pub struct Options {
    /// An invitation, or the id of one of your own matches
    #[arg(value_name = "INVITATION", required = true)]
    words: Vec<String>,
    /// The match key, which a player gets from `fog share`
    #[arg(long, value_name = "KEY", env = "FOG_MATCH_KEY", hide_env_values = true)]
    key: Option<String>,
    #[command(flatten)]
    node: NodeOptions,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let key = options
        .key
        .as_ref()
        .map(|key| key.trim().parse::<B256>().ok().context("a match key has 64 hex digits"));
    let (key, node) = (key.transpose()?, options.node.connect()?);
    let invitation = find(home, &node, &options.words.concat())?;
    node.expect_chain("the match", invitation.chain_id)?;
    let genuine =
        node.chain.network().is_development() || invitation.arena == Deployment::canonical_arena()?;
    ensure!(genuine, "the match is not in this version's Arena, so its events could say anything");
    let game = home.matches(&invitation.game)?;
    let names: Vec<String> =
        (0..invitation.terms.seats).map(|seat| format!("Seat {seat}")).collect();

    let (mut follower, mut told) = (Follower::of(&invitation), Vec::new());
    loop {
        node.persist(|| Ok(follower.sync(&*node.chain)?))?;
        let record = follower.record();
        ensure!(
            !record.players.is_empty() || record.ending.is_some(),
            "this match has not been offered"
        );
        let mut story = vec![format!(
            "{} on {}: {}",
            invitation.game,
            node.profile.name,
            report::terms(record)
        )];
        story.extend(
            names.iter().zip(&record.players).map(|(name, player)| format!("{name} is {player}.")),
        );
        story.extend((game.commentary)(&record.played, key, &names)?);
        let over = record.ending.is_some_and(|ending| follower.is_confirmed(ending.block));
        if over {
            story.extend(report::outcome(record, &names));
        }
        let same = story.iter().zip(&told).take_while(|(new, old)| new == old).count();
        if same < told.len() {
            say(format!("(The chain took back the last {} lines.)", told.len() - same))?;
        }
        story[same..].iter().try_for_each(say)?;
        if over {
            return Ok(());
        }
        if !record.has_started() && follower.time() > record.terms.expiry.to() {
            return say("The offer expired before its seats were filled.");
        }
        told = story;
        thread::sleep(node.profile.poll());
    }
}

fn find(home: &Home, node: &Node, text: &str) -> Result<Invitation> {
    if !is_id(text) {
        return text.parse();
    }
    let own =
        entries(home, node, None)?.into_iter().rfind(|entry| has_id(&entry.invitation.terms, text));
    Ok(own.context("you have no match with that id: pass its invitation")?.invitation)
}
