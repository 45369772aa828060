//! The player's folders, and what is kept in them.

use std::cell::OnceCell;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Arg, ArgMatches, value_parser};
use directories::ProjectDirs;

use super::listing::{Listing, Matches};
use crate::game::Blueprint;
use crate::{Journal, Vault};

#[derive(Clone)]
pub struct Home {
    /// Takes the place of both of the platform's folders.
    chosen: Option<PathBuf>,
    /// The SOCKS5 proxy for relays.
    pub proxy: Option<SocketAddr>,
    games: Vec<Listing>,
    journal: OnceCell<Arc<Journal>>,
}

impl Home {
    pub fn flags() -> [Arg; 2] {
        let folder = Arg::new("data-dir")
            .value_name("FOLDER")
            .value_parser(value_parser!(PathBuf))
            .env("FOG_DATA_DIR")
            .help("Keep the journal and keys here, instead of in the platform's folders");
        let proxy = Arg::new("proxy")
            .value_name("ADDRESS:PORT")
            .value_parser(super::relay::parse_proxy)
            .env("FOG_PROXY")
            .help("Reach relays through this SOCKS5 proxy, such as Tor's 127.0.0.1:9050");
        [folder.long("data-dir"), proxy.long("proxy")].map(|flag| flag.global(true))
    }

    pub fn new(flags: &ArgMatches, games: Vec<Listing>) -> Self {
        let (chosen, proxy) = (flags.get_one("data-dir").cloned(), flags.get_one("proxy").copied());
        Self { chosen, proxy, games, journal: OnceCell::new() }
    }

    pub fn blueprints(&self) -> Vec<Blueprint> {
        self.games.iter().map(|game| game.blueprint).collect()
    }

    pub fn game(&self, name: &str) -> Result<&Listing> {
        let name = Blueprint::find(&self.blueprints(), name)?.name;
        Ok(self.games.iter().find(|game| game.blueprint.name == name).expect("it was just found"))
    }

    /// How matches of a game are played.
    pub fn matches(&self, name: &str) -> Result<Matches> {
        self.game(name)?.matches.with_context(|| format!("{name} is not played in matches"))
    }

    /// The games with these names, each in all its modes, or with no names the usual ones.
    pub fn choose_games(&self, names: &[String]) -> Result<Vec<Blueprint>> {
        for name in names.iter().filter(|&name| self.modes(name).next().is_none()) {
            self.game(name)?;
        }
        let is_chosen = |game: &&Listing| match names {
            [] => game.is_usual,
            _ => names
                .iter()
                .any(|name| [game.blueprint.name, game.command_name()].contains(&&**name)),
        };
        Ok(self.games.iter().filter(is_chosen).map(|game| game.blueprint).collect())
    }

    /// The games that go by this name after `fog play`.
    pub fn modes(&self, name: &str) -> impl Iterator<Item = &Listing> {
        self.games.iter().filter(move |game| game.command_name() == name)
    }

    /// For what must not be lost.
    pub fn data(&self) -> Result<PathBuf> {
        self.folder(|platform| platform.data_local_dir().to_owned())
    }

    /// For what can be made again.
    pub fn cache(&self) -> Result<PathBuf> {
        self.folder(|platform| platform.cache_dir().to_owned())
    }

    fn folder(&self, pick: fn(ProjectDirs) -> PathBuf) -> Result<PathBuf> {
        let platform = || ProjectDirs::from("", "", "fogbound").map(pick);
        self.chosen.clone().or_else(platform).context("there is no home folder: pass --data-dir")
    }

    pub fn journal(&self) -> Result<Arc<Journal>> {
        if let Some(journal) = self.journal.get() {
            return Ok(journal.clone());
        }
        let journal = Journal::open(&self.data()?.join("journal.sqlite"))?;
        Ok(self.journal.get_or_init(|| Arc::new(journal)).clone())
    }

    pub fn vault(&self) -> Result<Vault> {
        Ok(Vault::new(self.data()?.join("keys"), self.journal()?, self.blueprints()))
    }
}
