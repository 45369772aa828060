//! Sits at a match with the front end that the flags ask for, and says on leaving what is still at risk.

use std::time::Duration;

use alloy::primitives::U256;
use anyhow::Result;
use clap::Args;
use fogbound_core::AnyDriver;
use fogbound_core::chain::Url;
use fogbound_core::meeting::check_name;
use fogbound_core::session::{Command, Control, Presenter, Rematch, Session, StakedRematch};
use fogbound_core::staking::StakeError;

use super::account::Account;
use super::home::Home;
use crate::game::Playable;
use crate::seat::{RemoteSession, lines, program, screen};
use crate::terminal::{attach_output, has_screen, interrupt, note, say};
use crate::words::{report, warnings};

/// The flags that pick a front end.
#[derive(Args, Clone)]
pub(super) struct FrontEndOptions {
    /// Read and write plain lines, as when input or output is not a terminal
    #[arg(long)]
    lines: bool,
    /// Read and write JSON lines, so that a program can play
    #[arg(long, conflicts_with = "lines")]
    pub json: bool,
    /// Show each proof's time and its gas from the start
    #[arg(long, conflicts_with = "json")]
    costs: bool,
}

/// The flags that say who plays a staked seat, and how.
#[derive(Args, Clone)]
pub(super) struct SeatOptions {
    /// What the other players see as your name [default: the name that `setup` was given]
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,
    /// Once a match for stakes is over, show your secrets to anybody who watches
    #[arg(long)]
    show_secrets: bool,
    /// Let a bot play your seat
    #[arg(long)]
    pub bot: bool,
    #[command(flatten)]
    pub front_end: FrontEndOptions,
}

fn parse_name(text: &str) -> Result<String, StakeError> {
    check_name(text).map(|()| text.to_owned())
}

impl SeatOptions {
    /// What the player goes by, which may be nothing.
    pub fn name(&self, home: &Home) -> Result<String> {
        self.name.clone().map_or_else(|| home.settings().map(|known| known.name), Ok)
    }

    pub fn control(&self) -> Control {
        if self.bot { Control::Bot } else { Control::Person }
    }

    /// Starts a session in which the player can talk to the others. A match on the chain talks at its `venue`.
    pub fn sit(&self, home: &Home, session: Session, venue: &[Url]) -> RemoteSession {
        // A match must go on even if the settings cannot be read.
        let name = self.name(home).unwrap_or_default();
        let mut session = RemoteSession::start(session.with_talk(&name, venue));
        session.on_result = Some(home.scorer());
        if self.show_secrets {
            session.tell(Command::ShowSecrets);
        }
        // The session has a thread of its own from here on, so printing may wait again.
        attach_output();
        session
    }
}

/// One game's front ends, with its types erased.
#[derive(Clone, Copy)]
pub(super) struct Interface {
    pub presenter: Presenter,
    lines: fn(&mut RemoteSession, bool) -> Result<()>,
    screen: fn(&mut RemoteSession) -> Result<()>,
}

impl Interface {
    pub fn of<G: Playable>() -> Self {
        Self { presenter: G::presenter(), lines: lines::run::<G>, screen: screen::run::<G> }
    }

    /// Plays a match to its end, or until the player leaves.
    pub fn play(
        &self,
        session: &mut RemoteSession,
        options: &FrontEndOptions,
        is_bot: bool,
    ) -> Result<()> {
        session.shows_costs = options.costs;
        if options.json {
            program::run(session, is_bot)
        } else if session.now.is_staked && !await_start(session)? {
            Ok(())
        } else if is_bot || options.lines || !has_screen() {
            (self.lines)(session, is_bot)
        } else {
            (self.screen)(session)
        }
    }

    /// Plays a staked seat, and gives the rematch that all want, if they want one. If the player leaves before
    /// the end, it says what that risks.
    pub fn attend(
        &self,
        account: &Account,
        driver: AnyDriver,
        options: &SeatOptions,
        venue: &[Url],
    ) -> Result<Option<StakedRematch>> {
        interrupt::catch();
        account.remember(driver.entry());
        let _presence = account.home.access().ok().and_then(|folder| folder.attend(driver.entry()));
        let session = Session::staked(driver, self.presenter, options.control());
        let mut session = options.sit(&account.home, session, venue);
        let outcome = self.play(&mut session, &options.front_end, options.bot);
        if !session.now.is_finished {
            note(report::risk(&session.now));
            account.node.warn_of_lag(session.now.time);
        }
        let sequel = session.close();
        outcome?;
        Ok(if let Some(Rematch::Staked(rematch)) = sequel? { Some(*rematch) } else { None })
    }
}

/// Waits for the other seats, and says whether there is a match to play. It does not use the full screen,
/// which would hide the invitation.
fn await_start(session: &mut RemoteSession) -> Result<bool> {
    let mut told = None;
    while session.now.view.is_none() && !session.now.is_finished {
        if interrupt::is_caught() {
            return Ok(false);
        }
        if !session.update(Duration::from_millis(100))? || session.now.view.is_some() {
            continue;
        }
        let now = &session.now;
        let news = match (warnings::trouble(now), now.seat) {
            (Some(trouble), _) => format!("Trying again: {trouble}"),
            (None, Some(_)) if !now.has_started => {
                "Waiting for the other deposits. Stay near: your clock starts with the last."
                    .to_owned()
            }
            (None, None) if now.winners.is_none() => {
                "Waiting for your deposit to be mined.".to_owned()
            }
            (None, _) => continue,
        };
        if told.as_ref() != Some(&news) {
            note(&news);
            told = Some(news);
        }
    }
    if session.now.view.is_none() {
        say(match session.now.unpaid.0 {
            U256::ZERO => {
                "You have no seat in this match, and any deposit of yours is back in your wallet."
                    .to_owned()
            }
            wei => format!("You have no seat in this match. {}", warnings::unpaid(wei)),
        })?;
    }
    Ok(session.now.view.is_some())
}
