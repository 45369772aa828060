//! `fog resign` and `fog cancel`: gives up a match, or leaves one that has not started.

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use fogbound_core::ResignError;
use fogbound_core::session::{Command, Control, Session, Snapshot};
use fogbound_core::units::ether;
use pollster::FutureExt;

use crate::cli::arena_game::ArenaGames;
use crate::cli::gas::{self, GasOptions};
use crate::cli::home::Home;
use crate::cli::node::Node;
use crate::cli::tracking::{Which, status};
use crate::terminal::{FOG, confirm, detach_output, note, say};
use crate::words::report::{self, short_id};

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
    carry_out(Command::Resign, session, &account.node, |snapshot| snapshot.is_out).map(drop)
}

pub fn cancel(home: &Home, games: &ArenaGames, options: &CancelOptions) -> Result<()> {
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
