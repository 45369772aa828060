//! Sits at a staked match, and says on leaving what is still at risk.

use std::time::Duration;

use alloy::primitives::U256;
use anyhow::Result;
use clap::Args;

use super::account::Account;
use super::session::Session;
use super::table::Table;
use super::terminal::has_screen;
use super::{gas, interrupt, line_mode, note, report, say, screen};
use crate::game::Playable;
use crate::{Driver, Invitation};

#[derive(Args)]
pub struct SeatOptions {
    /// Let a bot play your seat
    #[arg(long)]
    bot: bool,
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    lines: bool,
}

/// Goes on with a match from the journal. `max_gas` becomes its gas budget.
pub fn resume<G: Playable>(
    account: &Account,
    invitation: Invitation,
    options: &SeatOptions,
    max_gas: Option<U256>,
) -> Result<()> {
    let mut driver = account.resume::<G>(invitation)?;
    if let Some(limit) = max_gas {
        driver.set_gas_limit(limit);
    }
    gas::show(driver.budget(), None);
    run(account, driver, options)
}

pub fn run<G: Playable>(account: &Account, driver: Driver<G>, options: &SeatOptions) -> Result<()> {
    interrupt::catch();
    let mut session = Session::start(Table::staked(&account.node, driver), options.bot);
    let outcome = match await_start(&mut session) {
        Ok(true) => show(&mut session, options.lines || options.bot),
        other => other.map(drop),
    };
    if !session.now.finished {
        note(report::risk(&session.now.record, account.wallet.address(), session.now.time));
        account.node.warn_of_lag(session.now.time);
    }
    outcome
}

/// Plays a match that has started.
pub fn show<G: Playable>(session: &mut Session<G>, lines: bool) -> Result<()> {
    if lines || !has_screen() { line_mode::run(session) } else { screen::run(session) }
}

/// Not on the full screen, which would hide the invitation. It says whether there is a match to play.
fn await_start<G: Playable>(session: &mut Session<G>) -> Result<bool> {
    let mut told = None;
    while session.now.view.is_none() && !session.now.finished {
        if interrupt::is_caught() {
            return Ok(false);
        }
        if session.update(Duration::from_millis(100))? && session.now.view.is_none() {
            let now = &session.now;
            let news = match (&now.trouble, now.seat) {
                (Some(trouble), _) => format!("Trying again: {trouble}"),
                (None, Some(_)) if now.record.has_started() => continue,
                (None, Some(_)) => {
                    "Waiting for an opponent. Stay near: your clock starts when they join."
                        .to_owned()
                }
                (None, None) if now.record.ending.is_some() => continue,
                (None, None) => "Waiting for your deposit to be mined.".to_owned(),
            };
            if told.replace(news.clone()).as_ref() != Some(&news) {
                note(news);
            }
        }
    }
    if session.now.view.is_none() {
        say("You have no seat in this match, and any deposit of yours is back in your wallet.")?;
    }
    Ok(session.now.view.is_some())
}
