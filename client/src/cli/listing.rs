use alloy::primitives::{B256, Bytes, U256};
use anyhow::{Context, Result};
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::account::Account;
use super::attend::{self, SeatOptions};
use super::home::Home;
use super::options::{DemoOptions, PlayOptions};
use super::session::Session;
use super::staking::{self, HostOptions};
use super::venue::Venue;
use super::{demo, local, report};
use crate::arena::{Played, Record};
use crate::chain::Sheet;
use crate::game::{Blueprint, Playable};
use crate::{Driver, Invitation, KeySet, Step};

type Commentary = fn(&[Played], Option<B256>, &[String]) -> Result<Vec<String>>;

/// A game, as the command sees it.
#[derive(Clone, Copy)]
pub struct Listing {
    pub(crate) blueprint: Blueprint,
    pub(crate) about: &'static str,
    pub(crate) most_gas: u64,
    /// Set if it is one of several modes of a game.
    pub(crate) variant: Option<Variant>,
    /// Whether `fog setup` makes its keys without being told to.
    pub(crate) is_usual: bool,
    pub(crate) play: Handler,
    pub(crate) demo: Handler,
    /// A command that has the game's name.
    pub(crate) own: Option<Handler>,
    /// None for a game that is not played in the Arena.
    pub(crate) matches: Option<Matches>,
}

/// Games that go by one name on the command line, and that `--mode` tells apart. They must have
/// the same flags, and the first to be listed is the default.
#[derive(Clone, Copy)]
pub struct Variant {
    /// The name that they share.
    pub game: &'static str,
    /// This one's value of `--mode`.
    pub mode: &'static str,
    /// One line about it.
    pub about: &'static str,
}

/// One command of one game.
#[derive(Clone, Copy)]
pub struct Handler {
    pub flags: fn(Command) -> Command,
    pub run: fn(&Home, &ArgMatches) -> Result<()>,
}

#[derive(Clone, Copy)]
pub struct Matches {
    pub(super) host: Handler,
    /// The flags that it adds to `fog join`.
    pub(super) materials: fn(Command) -> Command,
    pub(super) join: fn(&Account, &KeySet, Invitation, &ArgMatches) -> Result<()>,
    pub(super) resume: fn(&Account, Invitation, &SeatOptions, Option<U256>) -> Result<()>,
    pub(super) seat: fn(&Account, Invitation) -> Result<Box<dyn Unattended>>,
    pub(super) commentary: Commentary,
    pub(super) check_rooms: fn(&[Played], &str) -> Result<String>,
}

/// What the flags say of a new match.
pub struct Proposal {
    pub seats: u8,
    pub config: Bytes,
    pub attachment: Bytes,
}

impl Proposal {
    fn flags<G: Playable, Common: Args>(command: Command) -> Command {
        G::Materials::augment_args(G::Options::augment_args(Common::augment_args(command)))
    }

    fn read<G: Playable>(flags: &ArgMatches) -> Result<Self> {
        let attachment = G::attachment(&FromArgMatches::from_arg_matches(flags)?)?;
        let (seats, config) = G::terms(&FromArgMatches::from_arg_matches(flags)?, &attachment)?;
        Ok(Self { seats, config, attachment })
    }
}

impl Listing {
    /// Lists the game `G`.
    pub fn of<G: Playable>() -> Self {
        let play = Handler {
            flags: Proposal::flags::<G, PlayOptions>,
            run: |home, flags| {
                let options = PlayOptions::from_arg_matches(flags)?;
                let table = local::open::<G>(home, &options.common, Proposal::read::<G>(flags)?)?;
                attend::show(&mut Session::start(table, false), options.lines)
            },
        };
        let demo = Handler {
            flags: Proposal::flags::<G, DemoOptions>,
            run: |home, flags| {
                demo::run::<G>(
                    home,
                    &DemoOptions::from_arg_matches(flags)?,
                    Proposal::read::<G>(flags)?,
                )
            },
        };
        let host = Handler {
            flags: Proposal::flags::<G, HostOptions>,
            run: |home, flags| {
                staking::host::<G>(
                    home,
                    &HostOptions::from_arg_matches(flags)?,
                    Proposal::read::<G>(flags)?,
                )
            },
        };
        let matches = Some(Matches {
            host,
            materials: G::Materials::augment_args,
            join: staking::take_seat::<G>,
            resume: attend::resume::<G>,
            seat: |account, invitation| Ok(Box::new(account.resume::<G>(invitation)?)),
            commentary: G::commentary,
            check_rooms: G::check_rooms,
        });
        Self {
            blueprint: Blueprint::of::<G>(),
            about: G::ABOUT,
            most_gas: G::MOST_GAS,
            variant: None,
            is_usual: true,
            play,
            demo,
            own: None,
            matches,
        }
    }

    /// Lists it as one mode of a game.
    pub fn as_variant(self, variant: Variant) -> Self {
        Self { variant: Some(variant), ..self }
    }

    /// Makes its keys only for those who name it, because they are large.
    pub fn on_request(self) -> Self {
        Self { is_usual: false, ..self }
    }

    /// Its name after `fog play`.
    pub(super) fn command_name(&self) -> &'static str {
        self.variant.map_or(self.blueprint.name, |variant| variant.game)
    }

    /// That name, with the flag that picks this mode.
    pub(super) fn arguments(&self) -> String {
        let flag = self.variant.map(|variant| format!(" --mode {}", variant.mode));
        self.command_name().to_owned() + &flag.unwrap_or_default()
    }
}

/// A [`Driver`] of any game, with nobody to make its choices.
pub trait Unattended {
    fn step(&mut self) -> Result<Step>;
    fn refresh(&mut self) -> Result<()>;
    fn record(&self) -> &Record;
    fn venue(&self) -> Option<Venue>;
    fn deadline(&self) -> Option<u64>;
    fn risks_bond(&self) -> bool;
    fn budget(&self) -> Option<Sheet>;
    fn set_gas_limit(&mut self, limit: U256);
    fn time(&self) -> u64;
    fn resign(&mut self);
    fn cancel(&mut self);
    fn match_key(&mut self) -> Result<Option<B256>>;
    fn show_rooms(&self, rooms: &[String]) -> Result<String>;
}

impl<G: Playable> Unattended for Driver<G> {
    fn step(&mut self) -> Result<Step> {
        self.step(|_| None)
    }

    fn record(&self) -> &Record {
        self.record()
    }

    fn refresh(&mut self) -> Result<()> {
        self.refresh()
    }

    fn venue(&self) -> Option<Venue> {
        let record = self.record();
        Venue::of(
            self,
            &report::names(record.terms.seats, record.seat_of(self.address()), "Opponent"),
        )
    }

    fn deadline(&self) -> Option<u64> {
        self.deadline()
    }

    fn risks_bond(&self) -> bool {
        self.risks_bond()
    }

    fn budget(&self) -> Option<Sheet> {
        self.budget()
    }

    fn set_gas_limit(&mut self, limit: U256) {
        self.set_gas_limit(limit);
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

    fn show_rooms(&self, rooms: &[String]) -> Result<String> {
        G::show_rooms(self.player().context("the match has not started")?, rooms)
    }
}
