//! `fog keys`: makes, adds to and checks the keys that proofs rest on.

use std::path::PathBuf;

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use fogbound_core::game::Blueprint;
use fogbound_core::{Error, KeyListing, KeySet, Standing, Vault};
use verifier_gen::ceremony::{Hash, Powers};
use verifier_gen::progress::{Report, with_bar};

use crate::cli::home::Home;
use crate::cli::key_options::makers;
use crate::cli::powers::{PowersOptions, Source, fetch};
use crate::files::{holds_keys, read_keys, write_keys};
use crate::terminal::{FOG, say};
use crate::words::explain;

pub const DEFAULT_FOLDER: &str = "fogbound-keys";

#[derive(Subcommand)]
pub enum KeysCommand {
    /// Download the powers of tau that keys rest on, and check their digest
    Fetch {
        /// The games whose keys they are for [default: battleship,hangman]
        #[arg(long, value_name = "GAME", value_delimiter = ',')]
        games: Vec<String>,
        #[command(flatten)]
        source: Source,
    },
    /// Start a folder of keys, with your contribution in it
    New {
        #[command(flatten)]
        contributor: Contributor,
        /// The games to make keys for [default: battleship,hangman]
        #[arg(long, value_name = "GAME", value_delimiter = ',')]
        games: Vec<String>,
    },
    /// Check a folder of keys, and add your secret to each
    Contribute(Contributor),
    /// Check a folder of keys against this program's circuits, and keep a copy
    Verify {
        #[arg(default_value = DEFAULT_FOLDER)]
        folder: PathBuf,
        #[command(flatten)]
        powers: PowersOptions,
    },
    /// Stake on keys to which you did not contribute, or accept other powers of tau
    Trust {
        /// The keys' digest, of 64 hex digits, or the powers' digest, of 128
        digest: String,
    },
    /// List your personal keys, and the keys that you have verified
    List,
}

#[derive(Args)]
pub struct Contributor {
    #[arg(default_value = DEFAULT_FOLDER)]
    pub folder: PathBuf,
    /// What the keys' history calls you
    #[arg(long, default_value = "anonymous")]
    pub name: String,
    #[command(flatten)]
    pub powers: PowersOptions,
}

impl KeysCommand {
    pub fn run(self, home: &Home) -> Result<()> {
        let vault = home.vault()?;
        let (set, folder) = match self {
            Self::New { contributor, games } => {
                (contributor.start(home, &home.choose_games(&games)?)?, contributor.folder)
            }
            Self::Contribute(contributor) => {
                let set = read_keys(&contributor.folder, &home.blueprints())?;
                (contributor.add_to(home, &set)?, contributor.folder)
            }
            Self::Verify { folder, powers } => {
                return say(format!(
                    "The keys are valid.\n{}",
                    describe(&vault, &powers.admit(home, &folder)?)?
                ));
            }
            Self::Fetch { games, source } => {
                fetch(home, &source, &home.choose_games(&games)?)?;
                return say("The powers of tau are here, and their digest is right.");
            }
            Self::Trust { digest } => return trust(&vault, digest.trim()),
            Self::List => return list(home),
        };
        say(describe(&vault, &set)?)?;
        say(format!(
            "Pass {folder:?} on. Each player runs `{FOG} keys contribute` on it, and all use the last version."
        ))
    }
}

impl Contributor {
    /// Starts keys in the folder, which never holds any without a contribution.
    pub fn start(&self, home: &Home, games: &[Blueprint]) -> Result<KeySet> {
        let folder = &self.folder;
        ensure!(
            !holds_keys(folder),
            "{folder:?} already holds keys: contribute to them, or name another folder"
        );
        self.write(home, games, |vault, powers, report| {
            vault.start(games, &self.name, powers, report)
        })
    }

    /// Verifies `set`, adds a secret to it, and writes the result to the folder.
    pub fn add_to(&self, home: &Home, set: &KeySet) -> Result<KeySet> {
        self.write(home, set.games(), |vault, powers, report| {
            vault.contribute(set, &self.name, powers, report)
        })
    }

    fn write(
        &self,
        home: &Home,
        games: &[Blueprint],
        make: impl FnOnce(&Vault, &Powers, Report<'_>) -> Result<KeySet, Error>,
    ) -> Result<KeySet> {
        let vault = home.vault()?;
        ensure!(
            !home.key_folders()?.contains(&self.folder),
            "{:?} is {FOG}'s own copy: copy it elsewhere first",
            self.folder
        );
        let powers = self.powers.open(home, games)?;
        let set = with_bar("keys", |report| make(&vault, &powers, report))?;
        write_keys(&set, &self.folder)?;
        Ok(set)
    }
}

fn trust(vault: &Vault, digest: &str) -> Result<()> {
    if let Ok(keys) = digest.parse::<B256>() {
        vault.pin_keys(keys)?;
        return say(
            "You can stake on these keys once they verify. If all their contributors collude, they can take your stake.",
        );
    }
    let powers: Hash = digest
        .parse()
        .ok()
        .context("a digest has 64 hex digits for keys, or 128 for powers of tau")?;
    vault.pin_powers(powers)?;
    say("These powers of tau are accepted. If all their makers collude, they can take your stake.")
}

fn list(home: &Home) -> Result<()> {
    let vault = home.vault()?;
    let digests = vault.digests()?;
    let keyring = home.keyring()?;
    let personal = [
        ("Personal keys that you made, under which your opponents prove", keyring.list_made()?),
        ("Opponents' keys that passed your check, under which you prove", keyring.list_checked()?),
    ];
    if digests.is_empty() && personal.iter().all(|(_, keys)| keys.is_empty()) {
        return say("You have no keys yet. Personal keys are made when a match first needs them.");
    }
    for (heading, keys) in personal.iter().filter(|(_, keys)| !keys.is_empty()) {
        say(format!("{heading}:"))?;
        for KeyListing { game, commitment, size } in keys {
            say(format!("  {game}: {commitment:x}, {} kB", size.div_ceil(1000)))?;
        }
    }
    for digest in digests {
        let describe_copy = || describe(&vault, &vault.get(digest)?);
        say(match describe_copy() {
            Ok(text) => format!("{text}\n  Copy: {:?}", home.key_folders()?.path(digest)),
            Err(error) => explain(&error),
        })?;
    }
    Ok(())
}

/// A set's digest and, for each game, who made its keys and whether the player can stake on them.
pub fn describe(vault: &Vault, set: &KeySet) -> Result<String> {
    let mut lines = vec![format!("Keys {:x}", set.digest())];
    for game in set.games() {
        let standing = if vault.has_verified(set, game)? {
            match vault.standing(set, game)? {
                Standing::Contributed => "you can stake on them",
                Standing::Pinned => "you can stake on them, since you pinned their digest",
                Standing::Foreign => "you cannot stake on them until you contribute",
            }
        } else {
            "they must pass this release's checks before your next stake"
        };
        lines.push(format!("  {}: made by {}; {standing}", game.name, makers(vault, set, game)?));
    }
    Ok(lines.join("\n"))
}
