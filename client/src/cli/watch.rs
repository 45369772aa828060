//! `fog watch`: a match from its first move to its last, for somebody with no wallet and no keys.

use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use clap::Args;

use super::account::{Node, NodeOptions};
use super::home::Home;
use super::matches::{entries, has_id, is_id};
use super::relay::Consent;
use super::{report, say};
use crate::arena::Follower;
use crate::chain::Chain;
use crate::channel::{Channel, Message};
use crate::relay::Nostr;
use crate::{Deployment, Invitation};

/// How long the relays get to bring a round that is known to be over, and how often they are asked.
const FETCHING_TIME: Duration = Duration::from_secs(10);
const ASKING_TIME: Duration = Duration::from_secs(3);

#[derive(Args)]
#[group(id = "watch")]
pub struct Options {
    /// An invitation, or the id of one of your own matches
    #[arg(value_name = "INVITATION", required = true)]
    words: Vec<String>,
    /// The match key, which a player gets from `share`
    #[arg(long, value_name = "KEY", env = "FOG_MATCH_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Instead, check and draw the rooms that a player got from `share --room`
    #[arg(long, value_name = "TEXT")]
    rooms: Option<String>,
    #[command(flatten)]
    consent: Consent,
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
    let relays = options.consent.relays_of(&invitation.terms, &node)?;
    let spectate =
        || Ok(Channel::spectate(&*node.chain, &invitation, Nostr::connect(&relays, home.proxy)?)?);
    let mut channel = invitation.terms.has_channel().then(|| node.persist(spectate)).transpose()?;
    let (mut synced, mut grew, mut asked) = (None::<Instant>, (0, Instant::now()), Instant::now());
    let started = Instant::now();
    loop {
        // Relays wake this loop far more often than a node wants to be asked.
        if synced.is_none_or(|synced| synced.elapsed() >= node.profile.poll()) {
            node.persist(|| Ok(follower.sync(&*node.chain)?))?;
            synced = Some(Instant::now());
        }
        if let Some(channel) = &mut channel {
            if channel.follow(&follower) {
                channel.recall(own_messages(home, &node, &invitation)?);
                grew.1 = Instant::now();
            }
            channel.listen();
            if asked.max(grew.1).elapsed() > ASKING_TIME.max(grew.1.elapsed() / 2) {
                channel.ask_again();
                asked = Instant::now();
            }
        }
        let record = channel.as_ref().map_or(follower.record(), Channel::record);
        if record.is_whole() && !record.is_in_channel() || record.played.len() != grew.0 {
            grew = (record.played.len(), Instant::now());
        }
        ensure!(
            !record.players.is_empty() || record.ending.is_some(),
            "this match has not been offered"
        );
        if let Some(rooms) = &options.rooms {
            let is_fetching = record.is_in_channel() || !record.is_whole();
            match (game.check_rooms)(&record.played, rooms) {
                Err(_) if is_fetching && started.elapsed() < FETCHING_TIME => {
                    thread::park_timeout(node.profile.poll());
                    continue;
                }
                checked => return say(checked?),
            }
        }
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
        let is_lost = !record.is_whole() && grew.1.elapsed() > FETCHING_TIME;
        let over = record.ending.is_some_and(|ending| follower.is_confirmed(ending.block))
            && (record.is_whole() || is_lost);
        if is_lost {
            story.push(format!("(No relay has round {} of the channel.)", record.played.len()));
        }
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
        thread::park_timeout(node.profile.poll());
    }
}

/// A player's journal has the whole channel, long after the relays have let it go.
fn own_messages(home: &Home, node: &Node, invitation: &Invitation) -> Result<Vec<Message>> {
    let mut own = entries(home, node, None)?.into_iter();
    match own.find(|entry| entry.invitation.context() == invitation.context()) {
        Some(entry) => home.journal()?.messages(entry.key, &mut 0),
        None => Ok(Vec::new()),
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
