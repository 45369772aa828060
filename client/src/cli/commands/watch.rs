//! `fog watch`: a match from its first move to its last, for somebody with no wallet and no keys.

use std::path::PathBuf;

use alloy::primitives::B256;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use fogbound_core::meeting::{AnyInvitation, find_match};
use fogbound_core::session::{Commentator, Spectator};
use fogbound_core::{Invitation, clock};
use pollster::FutureExt;

use super::onlooker::{Onlooker, Search};
use super::watch_friendly::FriendlyWatch;
use crate::cli::arena_game::ArenaGames;
use crate::cli::earlier;
use crate::cli::home::Home;
use crate::cli::link::Pasted;
use crate::cli::node::{Node, NodeOptions};
use crate::cli::relays::Consent;
use crate::cli::tracking::{has_id, is_id, starts_with};

#[derive(Args)]
#[group(id = "watch")]
pub struct Options {
    /// An invitation, the page's link to one, a saved match's file, or the id of one of your own matches
    #[arg(value_name = "INVITATION", required = true)]
    words: Vec<String>,
    /// Once a friendly match is over, save it in this new file, which anybody can check and replay
    #[arg(long, value_name = "FILE", conflicts_with = "rooms")]
    save: Option<PathBuf>,
    /// The match key, which a player gets from `share`
    #[arg(long, value_name = "KEY", env = "FOG_MATCH_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Instead, check and draw the rooms that a player got from `share --room`
    #[arg(long, value_name = "TEXT")]
    rooms: Option<String>,
    /// Print JSON lines, so that a program can watch
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    node: NodeOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options) -> Result<()> {
    let Pasted { text, key, page_relay } = Pasted::read(&options.words.concat())?;
    let read_key =
        |key: &String| key.trim().parse::<B256>().ok().context("a match key has 64 hex digits");
    let key = options.key.as_ref().or(key.as_ref()).map(read_key).transpose()?;
    let mut onlooker = Onlooker::new(options.json);
    let (rooms, save) = (options.rooms.as_deref(), options.save.as_deref());
    if let Some(friendly) =
        FriendlyWatch::find(home, games, &text, &options.consent.and(page_relay))?
    {
        return friendly.show(home, &mut onlooker, key, rooms, save);
    }
    let known = read(home, &text)?;
    ensure!(save.is_none(), "only a friendly match can be saved: one for stakes is on its chain");
    let node = options.node.or_remembered(home)?.connect()?;
    let invitation = find(&node, &known)?;
    let game = games.find(home, &invitation.game)?;

    let connect = home.relays();
    let mut spectator = node.persist(async || {
        Spectator::new(
            node.chain.clone(),
            clock::system(),
            invitation.clone(),
            &connect,
            &options.consent.relay,
        )
        .await
    })?;
    if invitation.terms.has_channel() || is_id(&text) {
        spectator = spectator.with_journal(home.journal()?);
    }
    if let Some(rooms) = rooms {
        let check = game.rooms(&invitation.game)?.check;
        let text = spectator.check(|played| check(played, rooms)).block_on()?;
        return onlooker.show_rooms(text);
    }

    let mut commentator =
        Commentator::new(game.commentary, key).with_talk(&invitation, &connect, clock::system());
    loop {
        let snapshot = spectator.next(&mut commentator).block_on()?;
        onlooker.tell(&snapshot)?;
        if snapshot.is_all_told() {
            return Ok(());
        }
    }
}

/// The invitation that a text is, or those of the journal's matches whose ids it starts. It gives at least one.
fn read(home: &Home, text: &str) -> Result<Vec<AnyInvitation>> {
    if !is_id(text) {
        return Ok(vec![text.parse()?]);
    }
    let journal = home.journal()?;
    let all = journal.entries()?.into_iter().map(|entry| entry.invitation);
    let own: Vec<_> = all.filter(|invitation| has_id(&invitation.terms, text)).collect();
    if own.is_empty() {
        earlier::refuse(&journal, |found| starts_with(found.id, text))?;
        bail!("you have no match with that id: pass its invitation");
    }
    Ok(own.into_iter().map(AnyInvitation::Match).collect())
}

/// The match that the newest of these invitations on the node's chain names or leads to.
fn find(node: &Node, known: &[AnyInvitation]) -> Result<Invitation> {
    let on_chain = known.iter().rfind(|known| known.draft().chain_id == node.chain_id());
    let invitation = on_chain.unwrap_or(&known[0]);
    node.expect_chain("the match", invitation.draft().chain_id)?;
    let Some(offer) = invitation.offer() else { return Ok(invitation.draft().clone()) };
    Ok(find_match(&*node.chain, &*clock::system(), offer, &Search).block_on()?)
}
