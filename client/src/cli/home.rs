//! The player's folders, and what is kept in them.

use std::cell::OnceCell;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use clap::{Arg, ArgMatches, value_parser};
use fogbound_core::game::Blueprint;
use fogbound_core::relay::Connect;
use fogbound_core::session::GameResult;
use fogbound_core::{Entry, Journal, Keyring, Vault, clock};
use fogbound_net::Nostr;

use super::catalog::{GameInfo, is_built_in};
use super::folders::Folders;
use crate::files::{
    AccessFolder, CommandsFile, JOURNAL_FILE, KeyFolders, PersonalKeyFolder, ResultsFile, Settings,
    open_journal_sharing,
};
use crate::terminal::{FOG, note};

const COMMANDS_FILE: &str = "commands.json";
const SETTINGS_FILE: &str = "settings.json";
const RESULTS_FILE: &str = "results.jsonl";

/// The player's folders, and the games of the program.
#[derive(Clone)]
pub struct Home {
    pub(super) folders: Folders,
    /// The command that is being run, such as `resume`.
    pub(super) verb: String,
    /// The SOCKS5 proxy for relays.
    pub(super) proxy: Option<SocketAddr>,
    pub(super) games: Vec<GameInfo>,
    journal: OnceCell<Arc<Journal>>,
}

impl Home {
    /// The flags that every command takes.
    pub(super) fn flags() -> [Arg; 2] {
        let folder = Arg::new("data-dir")
            .value_name("FOLDER")
            .value_parser(value_parser!(PathBuf))
            .env("FOG_DATA_DIR")
            .help("Keep the journal and keys here, instead of in the platform's folders");
        let proxy = Arg::new("proxy")
            .value_name("ADDRESS:PORT")
            .value_parser(parse_proxy)
            .env("FOG_PROXY")
            .help("Reach relays through this SOCKS5 proxy, such as Tor's 127.0.0.1:9050");
        [folder.long("data-dir"), proxy.long("proxy")].map(|flag| flag.global(true))
    }

    pub(super) fn new(flags: &ArgMatches, games: Vec<GameInfo>) -> Self {
        let chosen = flags.get_one("data-dir").cloned();
        let proxy = flags.get_one("proxy").copied();
        let own = games.iter().find(|game| !is_built_in(game.blueprint.name));
        let folders = Folders { chosen, own_game: own.map(GameInfo::command_name) };
        // The menu names no command, and goes on with matches.
        let verb = flags.subcommand_name().unwrap_or("resume").to_owned();
        Self { folders, verb, proxy, games, journal: OnceCell::new() }
    }

    pub(super) fn blueprints(&self) -> Vec<Blueprint> {
        self.games.iter().map(|game| game.blueprint).collect()
    }

    /// The game with this name, which may be somebody else's text.
    pub(super) fn game(&self, name: &str) -> Result<&GameInfo> {
        let found = Blueprint::find(&self.blueprints(), name);
        found.map_err(|error| match self.command_of(name) {
            Some(command) => anyhow!("{error}. The command `{command}` has it"),
            None => error.into(),
        })?;
        Ok(self.games.iter().find(|game| game.blueprint.name == name).expect("it was just found"))
    }

    /// Whether this command has the game of a match.
    pub(super) fn plays(&self, entry: &Entry) -> bool {
        self.has_game(&entry.invitation.game)
    }

    fn has_game(&self, name: &str) -> bool {
        self.games.iter().any(|game| game.blueprint.name == name)
    }

    /// The name of a command that has this game, if one is known.
    pub(super) fn command_of(&self, game: &str) -> Option<String> {
        if self.has_game(game) {
            Some(FOG.to_string())
        } else if is_built_in(game) {
            Some("fog".to_owned())
        } else {
            self.commands().ok()?.command_of(game)
        }
    }

    fn commands(&self) -> Result<CommandsFile> {
        Ok(CommandsFile(self.shared()?.join(COMMANDS_FILE)))
    }

    /// The games with these names, each in all its modes, or with no names the usual ones.
    pub(super) fn choose_games(&self, names: &[String]) -> Result<Vec<Blueprint>> {
        for name in names.iter().filter(|&name| self.modes(name).next().is_none()) {
            self.game(name)?;
        }
        let is_chosen = |game: &&GameInfo| match names {
            [] => game.is_usual,
            _ => names
                .iter()
                .any(|name| [game.blueprint.name, game.command_name()].contains(&&**name)),
        };
        Ok(self.games.iter().filter(is_chosen).map(|game| game.blueprint).collect())
    }

    /// The games that go by this name after `fog play`.
    fn modes(&self, name: &str) -> impl Iterator<Item = &GameInfo> {
        self.games.iter().filter(move |game| game.command_name() == name)
    }

    /// The folder for what must not be lost. Each crate's command has its own, unless one is chosen.
    pub fn data(&self) -> Result<PathBuf> {
        self.folders.data()
    }

    /// The folder for what all commands share: the settings, the list of relays, and ceremonies' files.
    pub fn shared(&self) -> Result<PathBuf> {
        self.folders.shared()
    }

    /// The folder for what can be made again.
    pub fn cache(&self) -> Result<PathBuf> {
        self.folders.cache()
    }

    /// The journal, which is opened or created on first need.
    pub fn journal(&self) -> Result<Arc<Journal>> {
        if let Some(journal) = self.journal.get() {
            return Ok(journal.clone());
        }
        let (own, shared) = (self.data()?.join(JOURNAL_FILE), self.shared()?.join(JOURNAL_FILE));
        let journal = open_journal_sharing(&own, &shared)?;
        // Without this note, another command's advice only lacks this one's name.
        let names = self.games.iter().map(|game| game.blueprint.name);
        let own_games: Vec<&str> = names.filter(|name| !is_built_in(name)).collect();
        _ = self.commands()?.note(&FOG.to_string(), &own_games);
        Ok(self.journal.get_or_init(|| Arc::new(journal)).clone())
    }

    /// The player's personal keys.
    pub fn keyring(&self) -> Result<Keyring> {
        let folder = PersonalKeyFolder(self.data()?.join("personal-keys"));
        Ok(Keyring::new(Arc::new(folder), self.journal()?))
    }

    /// The player's verified keys from ceremonies.
    pub fn vault(&self) -> Result<Vault> {
        Ok(Vault::new(self.key_folders()?, self.journal()?))
    }

    /// The folders in which the vault keeps its copies.
    pub(super) fn key_folders(&self) -> Result<KeyFolders> {
        Ok(KeyFolders { root: self.shared()?.join("keys"), games: self.blueprints() })
    }

    /// What each match was last played with.
    pub(super) fn access(&self) -> Result<AccessFolder> {
        Ok(AccessFolder(self.data()?.join("access")))
    }

    /// What `fog setup` has remembered.
    pub(super) fn settings(&self) -> Result<Settings> {
        Settings::read(&self.shared()?.join(SETTINGS_FILE))
    }

    pub(super) fn save_settings(&self, settings: &Settings) -> Result<()> {
        settings.write(&self.shared()?.join(SETTINGS_FILE))
    }

    /// The player's wins and losses.
    pub(super) fn results(&self) -> Result<ResultsFile> {
        Ok(ResultsFile(self.data()?.join(RESULTS_FILE)))
    }

    /// Adds results to the player's record, unless it has them. Nothing depends on that, so it cannot fail.
    pub(super) fn note_results(&self, results: impl IntoIterator<Item = GameResult>) {
        if let Err(error) = self.results().and_then(|file| file.add(results.into_iter().collect()))
        {
            note(format!("Warning: a result is not in your record: {error:#}"));
        }
    }

    /// What notes one result later.
    pub(super) fn scorer(&self) -> Box<dyn FnOnce(GameResult)> {
        let home = self.clone();
        Box::new(move |result| home.note_results([result]))
    }

    /// The way to a match's relays, through the proxy if one was named.
    pub fn relays(&self) -> Connect {
        Nostr::connector(self.proxy, clock::system())
    }
}

/// Reads a proxy's address. Names are always resolved by the proxy, so `socks5://` means the same as
/// `socks5h://`.
fn parse_proxy(text: &str) -> Result<SocketAddr> {
    let address = text.trim().trim_start_matches("socks5h://").trim_start_matches("socks5://");
    let found = address.trim_end_matches('/').to_socket_addrs().ok();
    let first = found.and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.context("a proxy is a SOCKS5 server's address and port, such as 127.0.0.1:9050")
}
