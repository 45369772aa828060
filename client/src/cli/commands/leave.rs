//! `fog resign` and `fog cancel`: gives up a match, or leaves one that has not started.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use fogbound_core::session::{Command, Control, Session, Snapshot};
use fogbound_core::units::ether;
use fogbound_core::{Entry, ResignError};
use pollster::FutureExt;

use crate::cli::arena_game::ArenaGames;
use crate::cli::friendly;
use crate::cli::gas::{self, GasOptions};
use crate::cli::home::Home;
use crate::cli::node::Node;
use crate::cli::tracking::{Which, status};
use crate::terminal::{FOG, confirm, detach_output, note, say};
use crate::words::report::{self, short_id};

/// How long a friendly match's relays get to say whether it has ended.
const CATCHING_UP: Duration = Duration::from_secs(5);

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

pub fn resign(home: &Home, games: &ArenaGames, options: &ResignOptions) -> Result<()> {
    if let Some(entry) = options.which.friendly(home, false)? {
        return resign_friendly(home, games, entry, options.yes);
    }
    let (account, tracker) = options.which.find(home)?;
    let invitation = &tracker.entry.invitation;
    let game = games.find(home, &invitation.game)?;
    let mut driver = game.driver(&account, invitation)?;
    account.node.persist(async || driver.refresh_record().await)?;

    let id = short_id(invitation.terms.id());
    let loss = match driver.cost_of_resigning() {
        Ok(loss) => loss,
        Err(ResignError::NotPlaying) => {
            bail!(
                "match {id} is not being played ({}); `{FOG} cancel` takes back a deposit",
                status(&tracker)
            )
        }
        Err(ResignError::TooLate) => {
            bail!("it is too late to resign match {id}: {}", status(&tracker))
        }
        Err(error @ ResignError::Challenged) => {
            bail!("match {id} cannot be resigned: {error}. `{FOG} resume {id}` sees to that")
        }
    };
    gas::show(&driver, options.gas.limit());
    let parts = if driver.risks_bond() { ", which is your stake and your bond" } else { "" };
    confirm(&format!("Resign match {id}, and lose {}{parts}?", ether(loss)), options.yes)?;
    options.gas.apply(&mut driver);
    let session = Session::staked(driver, game.presenter(), Control::Nobody);
    let snapshot = carry_out(Command::Resign, session, &account.node, |snapshot| snapshot.is_out)?;
    home.note_results(snapshot.result());
    Ok(())
}

fn resign_friendly(home: &Home, games: &ArenaGames, entry: Entry, yes: bool) -> Result<()> {
    let id = short_id(entry.invitation.terms.id());
    let (game, mut seat) = friendly::open(home, games, entry)?;
    seat.catch_up(CATCHING_UP).block_on()?;
    let status = report::friendly_status(seat.status());
    ensure!(!seat.entry().closed, "match {id} is not being played ({status})");
    // A match that has ended meanwhile is only closed.
    if seat.record().ending.is_none() && !seat.is_out() {
        confirm(&format!("Resign the friendly match {id}?"), yes)?;
    }
    let mut session = Session::friendly(seat, game.presenter(), Control::Nobody);
    session.commands().send(Command::Resign);
    loop {
        let snapshot = session.next().block_on()?;
        if snapshot.is_finished {
            home.note_results(snapshot.result());
            snapshot
                .relay_complaints
                .iter()
                .for_each(|complaint| note(format!("Relay {complaint}")));
            return say(format!("Match {id}: {}", report::own_status(&snapshot)));
        }
    }
}

pub fn cancel(home: &Home, games: &ArenaGames, options: &CancelOptions) -> Result<()> {
    if let Some(entry) = options.which.friendly(home, true)? {
        let id = short_id(entry.invitation.terms.id());
        bail!("a friendly match has no deposit to take back: give it up with `{FOG} resign {id}`");
    }
    let (account, tracker) = options.which.find(home)?;
    let invitation = &tracker.entry.invitation;
    let id = short_id(invitation.terms.id());
    ensure!(
        tracker.is_under_way(),
        "there is nothing to cancel in match {id}: {}",
        status(&tracker)
    );
    let has_started = |status: String| {
        anyhow!(
            "the match has started, so it cannot be cancelled ({status}).\n\
             Go on with `{FOG} resume {id}`, or give it up with `{FOG} resign {id}`"
        )
    };
    if tracker.follower.record().has_started() {
        return Err(has_started(status(&tracker)));
    }
    let game = games.find(home, &invitation.game)?;
    let mut driver = game.driver(&account, invitation)?;
    account.node.persist(async || driver.refresh_record().await)?;
    gas::show(&driver, options.gas.limit());
    options.gas.apply(&mut driver);
    let session = Session::staked(driver, game.presenter(), Control::Nobody);
    let snapshot = carry_out(Command::Cancel, session, &account.node, |now| now.has_started)?;
    if snapshot.has_started { Err(has_started(report::own_status(&snapshot))) } else { Ok(()) }
}

/// Gives the session a command, and reports what it sends until it is finished or `is_done`.
fn carry_out(
    command: Command,
    mut session: Session,
    node: &Node,
    is_done: fn(&Snapshot) -> bool,
) -> Result<Snapshot> {
    detach_output();
    session.commands().send(command);
    let mut shown = 0;
    let mut told = None;
    loop {
        let snapshot = session.next().block_on()?;
        for sent in &snapshot.sent[shown..] {
            note(format!("You {}", report::receipt(sent, &node.profile)));
        }
        shown = snapshot.sent.len();
        let trouble = snapshot.trouble.as_ref().map(|trouble| trouble.reason.clone());
        if let Some(reason) = trouble.as_ref().filter(|_| trouble != told) {
            note(format!("Trying again: {reason}"));
        }
        // Once the transaction is mined, a journal that goes on failing changes nothing.
        let is_sure = trouble.is_none() || !snapshot.sent.is_empty();
        if snapshot.is_finished || (is_sure && is_done(&snapshot)) {
            say(format!("Match {}: {}", short_id(snapshot.id), report::own_status(&snapshot)))?;
            return Ok(snapshot);
        }
        told = trouble;
    }
}
