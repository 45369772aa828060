//! `fog keys`, and how other commands find their keys.

use std::path::{Path, PathBuf};

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use verifier_gen::ceremony::{Hash, Powers};
use verifier_gen::progress::{Report, with_bar};

use super::home::Home;
use super::powers::{PowersOptions, Source, fetch};
use super::say;
use crate::game::Blueprint;
use crate::text::FOG;
use crate::{KeySet, Standing, Vault};

pub const DEFAULT_FOLDER: &str = "fogbound-keys";

#[derive(Subcommand)]
pub enum Step {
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
    /// List the keys that you have verified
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

#[derive(Args)]
pub struct KeysOptions {
    /// A folder of keys, or the digest of verified ones [default: the newest that fit]
    #[arg(long, value_name = "FOLDER")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    powers: PowersOptions,
}

impl Step {
    pub fn run(self, home: &Home) -> Result<()> {
        let vault = home.vault()?;
        let (set, folder) = match self {
            Self::New { contributor, games } => {
                (contributor.start(home, &home.choose_games(&games)?)?, contributor.folder)
            }
            Self::Contribute(contributor) => {
                let set = KeySet::read(&contributor.folder, &home.blueprints())?;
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
            Self::List => return list(&vault),
        };
        say(describe(&vault, &set)?)?;
        say(format!(
            "Pass {folder:?} on. Each player runs `{FOG} keys contribute` on it, and all use the last version."
        ))
    }
}

impl Contributor {
    /// The folder never holds keys without a contribution.
    pub fn start(&self, home: &Home, games: &[Blueprint]) -> Result<KeySet> {
        let folder = &self.folder;
        ensure!(
            !KeySet::is_at(folder),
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
        make: impl FnOnce(&Vault, &Powers, Report<'_>) -> Result<KeySet>,
    ) -> Result<KeySet> {
        let vault = home.vault()?;
        ensure!(
            !vault.holds(&self.folder),
            "{:?} is {FOG}'s own copy: copy it elsewhere first",
            self.folder
        );
        let powers = self.powers.open(home, games)?;
        let set = with_bar("keys", |report| make(&vault, &powers, report))?;
        set.write(&self.folder)?;
        Ok(set)
    }
}

impl KeysOptions {
    /// Verified keys: those that were named, or those with the `wanted` digest, or else the newest
    /// for `games` that this player may stake on.
    pub fn find(&self, home: &Home, games: &[Blueprint], wanted: Option<B256>) -> Result<KeySet> {
        let vault = home.vault()?;
        let set = self.find_unverified(home, games, wanted)?;
        // The vault's own copy needs no storing, and its other games can wait until they are played.
        let mut is_ready = self.keys.is_none() && vault.digests()?.contains(&set.digest());
        for game in if games.is_empty() { set.games() } else { games } {
            is_ready = is_ready && vault.has_verified(&set, game)?;
        }
        if is_ready { Ok(set) } else { self.powers.admit_set(home, set) }
    }

    /// The keys that [`Self::find`] would verify. They serve to get money back, and for nothing else.
    pub fn find_unverified(
        &self,
        home: &Home,
        games: &[Blueprint],
        wanted: Option<B256>,
    ) -> Result<KeySet> {
        let vault = home.vault()?;
        let digest = |path: &Path| path.to_str()?.parse::<B256>().ok().filter(|_| !path.exists());
        let set = match (&self.keys, wanted) {
            (Some(path), _) => match digest(path) {
                Some(digest) => vault.get(digest)?,
                None => KeySet::read(path, &home.blueprints())?,
            },
            (None, Some(digest)) => vault.get(digest)?,
            (None, None) => newest(&vault, games)?,
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted != set.digest()) {
            anyhow::bail!(
                "these are the keys {:x}, not {wanted:x}: ask for the newest folder",
                set.digest()
            );
        }
        Ok(set)
    }
}

fn newest(vault: &Vault, games: &[Blueprint]) -> Result<KeySet> {
    let mut foreign = None;
    for digest in vault.digests()? {
        let Ok(set) = vault.get(digest) else { continue };
        if games.iter().all(|game| Blueprint::find(set.games(), game.name).is_ok()) {
            if vault.standing(&set, &set.games()[0])? != Standing::Foreign {
                return Ok(set);
            }
            foreign.get_or_insert(set);
        }
    }
    let names: Vec<&str> = games.iter().map(|game| game.name).collect();
    let flag =
        if names.is_empty() { String::new() } else { format!(" --games {}", names.join(",")) };
    foreign.with_context(|| {
        format!("you have no keys for this: run `{FOG} setup{flag}`, or pass a folder to --keys")
    })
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

fn list(vault: &Vault) -> Result<()> {
    let digests = vault.digests()?;
    if digests.is_empty() {
        return say(format!("You have no keys yet: run `{FOG} setup`."));
    }
    digests.into_iter().try_for_each(|digest| {
        let text = vault.get(digest).and_then(|set| describe(vault, &set));
        say(text.map_or_else(
            |error| format!("{error:#}"),
            |text| format!("{text}\n  Copy: {:?}", vault.path(digest)),
        ))
    })
}

pub fn describe(vault: &Vault, set: &KeySet) -> Result<String> {
    let mut lines = vec![format!("Keys {:x}", set.digest())];
    for game in set.games() {
        let standing = match vault.standing(set, game)? {
            _ if !vault.has_verified(set, game)? => {
                "they must pass this release's checks before your next stake"
            }
            Standing::Contributed => "you can stake on them",
            Standing::Pinned => "you can stake on them, since you pinned their digest",
            Standing::Foreign => "you cannot stake on them until you contribute",
        };
        lines.push(format!("  {}: made by {}; {standing}", game.name, makers(vault, set, game)?));
    }
    Ok(lines.join("\n"))
}

/// Anyone can write any name, so "you" comes from the journal and stands outside the quotes.
pub fn makers(vault: &Vault, set: &KeySet, game: &Blueprint) -> Result<String> {
    const SHOWN: usize = 12;
    let mut histories = Vec::new();
    for key in vault.contributions(set, game)? {
        let name = |(contribution, own): &(_, bool)| {
            if *own { format!("you as {contribution}") } else { format!("{contribution}") }
        };
        let mut names: Vec<String> = key.iter().take(SHOWN).map(name).collect();
        names.extend((key.len() > SHOWN).then(|| format!("{} more", key.len() - SHOWN)));
        histories.push(names.join(", "));
    }
    histories.dedup();
    Ok(histories.join(" and, in another circuit, by "))
}
