use alloy::primitives::B256;
use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::account::Account;
use super::attend::{self, SeatOptions};
use super::home::Home;
use super::options::{DemoOptions, PlayOptions};
use super::session::Session;
use super::staking::{self, HostOptions, JoinOptions};
use super::{demo, local};
use crate::arena::{Played, Record};
use crate::game::{Blueprint, Playable};
use crate::{Driver, Invitation, KeySet, Step};

type Commentary = fn(&[Played], Option<B256>, &[String]) -> Result<Vec<String>>;

/// A game, as the command sees it.
#[derive(Clone, Copy)]
pub struct Listing {
    pub(super) blueprint: Blueprint,
    pub(super) about: &'static str,
    pub(super) most_gas: u64,
    pub(super) options: fn(Command) -> Command,
    pub(super) play: fn(&Home, &ArgMatches) -> Result<()>,
    pub(super) demo: fn(&Home, &ArgMatches) -> Result<()>,
    pub(super) host: fn(&Home, &ArgMatches) -> Result<()>,
    pub(super) join: fn(&Account, &KeySet, Invitation, &JoinOptions) -> Result<()>,
    pub(super) resume: fn(&Account, Invitation, &SeatOptions) -> Result<()>,
    pub(super) seat: fn(&Account, Invitation) -> Result<Box<dyn Unattended>>,
    pub(super) commentary: Commentary,
}

impl Listing {
    /// Lists the game `G`.
    pub fn of<G: Playable>() -> Self {
        Self {
            blueprint: Blueprint::of::<G>(),
            about: G::ABOUT,
            most_gas: G::MOST_GAS,
            options: G::Options::augment_args,
            play: |home, flags| {
                let options = PlayOptions::from_arg_matches(flags)?;
                let table = local::open::<G>(
                    home,
                    &options.common,
                    &FromArgMatches::from_arg_matches(flags)?,
                )?;
                attend::show(&mut Session::start(table, false), options.lines)
            },
            demo: |home, flags| {
                demo::run::<G>(
                    home,
                    &DemoOptions::from_arg_matches(flags)?,
                    &FromArgMatches::from_arg_matches(flags)?,
                )
            },
            host: |home, flags| {
                staking::host::<G>(
                    home,
                    &HostOptions::from_arg_matches(flags)?,
                    &FromArgMatches::from_arg_matches(flags)?,
                )
            },
            join: staking::take_seat::<G>,
            resume: |account, invitation, options| {
                attend::run(account, account.resume::<G>(invitation)?, options)
            },
            seat: |account, invitation| Ok(Box::new(account.resume::<G>(invitation)?)),
            commentary: G::commentary,
        }
    }
}

/// A [`Driver`] of any game, with nobody to make its choices.
pub trait Unattended {
    fn step(&mut self) -> Result<Step>;
    fn record(&self) -> &Record;
    fn time(&self) -> u64;
    fn resign(&mut self);
    fn cancel(&mut self);
    fn match_key(&mut self) -> Result<Option<B256>>;
}

impl<G: Playable> Unattended for Driver<G> {
    fn step(&mut self) -> Result<Step> {
        self.step(|_| None)
    }

    fn record(&self) -> &Record {
        self.record()
    }

    fn time(&self) -> u64 {
        self.time()
    }

    fn resign(&mut self) {
        self.resign();
    }

    fn cancel(&mut self) {
        self.cancel();
    }

    fn match_key(&mut self) -> Result<Option<B256>> {
        self.refresh()?;
        Ok(self.player().and_then(G::match_key))
    }
}
