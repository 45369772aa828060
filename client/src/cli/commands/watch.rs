//! `fog watch`: a match from its first move to its last, for somebody with no wallet and no keys.

use alloy::primitives::B256;
use anyhow::{Context, Result, bail};
use clap::Args;
use fogbound_core::meeting::{AnyInvitation, News, Observer, find_match};
use fogbound_core::session::{Snapshot, Spectator};
use fogbound_core::{Invitation, clock};
use pollster::FutureExt;

use crate::cli::arena_game::ArenaGames;
use crate::cli::earlier;
use crate::cli::home::Home;
use crate::cli::node::{Node, NodeOptions};
use crate::cli::relays::Consent;
use crate::cli::tracking::{has_id, is_id, starts_with};
use crate::json::{Event, Reporter};
use crate::terminal::{note, say};
use crate::words::report;
use crate::words::warnings;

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
    /// Print JSON lines, so that a program can watch
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    node: NodeOptions,
}

pub fn run(home: &Home, games: &ArenaGames, options: &Options) -> Result<()> {
    let read_key =
        |key: &String| key.trim().parse::<B256>().ok().context("a match key has 64 hex digits");
    let key = options.key.as_ref().map(read_key).transpose()?;
    let known = read(home, &options.words.concat())?;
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
    if invitation.terms.has_channel() {
        spectator = spectator.with_journal(home.journal()?);
    }
    if let Some(rooms) = &options.rooms {
        let check = game.rooms(&invitation.game)?.check;
        let text = spectator.check(|played| check(played, rooms)).block_on()?;
        return if options.json { Event::Rooms { text }.print() } else { say(text) };
    }

    let mut reporter = Reporter::default();
    let mut narrator = Narrator::default();
    loop {
        let snapshot = spectator.next(game.commentary, key).block_on()?;
        if options.json {
            reporter.report(&snapshot)?;
        } else {
            narrator.tell(&snapshot)?;
        }
        if snapshot.is_finished {
            return Ok(());
        }
    }
}

/// What a person has been told so far.
#[derive(Default)]
struct Narrator {
    lines: Vec<String>,
    trouble: Option<String>,
}

impl Narrator {
    /// Prints what is new in a snapshot.
    fn tell(&mut self, snapshot: &Snapshot) -> Result<()> {
        let trouble = warnings::trouble(snapshot);
        if let Some(reason) = trouble.as_ref().filter(|_| trouble != self.trouble) {
            note(format!("Trying again: {reason}"));
        }
        self.trouble = trouble;

        let lines = account_of(snapshot);
        let same = lines.iter().zip(&self.lines).take_while(|(new, old)| new == old).count();
        if same < self.lines.len() {
            say(format!("(The chain took back the last {} lines.)", self.lines.len() - same))?;
        }
        lines[same..].iter().try_for_each(say)?;
        self.lines = lines;
        Ok(())
    }
}

/// The whole match so far, in lines.
fn account_of(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = vec![report::heading(snapshot)];
    lines.extend(
        snapshot
            .seats
            .iter()
            .filter_map(|seat| Some(format!("{} is {}.", seat.name, seat.player?))),
    );
    lines.extend_from_slice(&snapshot.story);
    lines.extend(
        snapshot.missing_round.map(|round| format!("(No relay has round {round} of the channel.)")),
    );
    if snapshot.is_finished {
        match snapshot.winners {
            Some(_) => lines.extend(report::outcome(snapshot)),
            None => lines.push("The offer expired before its seats were filled.".to_owned()),
        }
    }
    lines
}

/// Tells a spectator how the search for an offer's match goes.
struct Search;

impl Observer for Search {
    fn tell(&self, news: News<'_>) {
        match news {
            News::Trouble(reason) => note(format!("Trying again: {reason}")),
            _ => note("Waiting for the offer to be taken."),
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
