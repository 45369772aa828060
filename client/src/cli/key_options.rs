//! How a command finds its keys.

use std::path::{Path, PathBuf};

use alloy::primitives::B256;
use anyhow::{Context, Result};
use clap::Args;
use fogbound_core::game::Blueprint;
use fogbound_core::{KeySet, Vault};

use super::home::Home;
use super::powers::PowersOptions;
use crate::files::read_keys;
use crate::terminal::FOG;

/// The flags that name keys.
#[derive(Args)]
pub struct KeysOptions {
    /// A ceremony's keys: their folder, or the digest of verified ones. Two players need none
    #[arg(long, value_name = "FOLDER")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    powers: PowersOptions,
}

impl KeysOptions {
    /// Whether keys were named.
    pub fn is_named(&self) -> bool {
        self.keys.is_some()
    }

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

    /// The keys that [`Self::find`] would verify. They tell which games a folder is for, and no more.
    pub(super) fn find_unverified(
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
                None => read_keys(path, &home.blueprints())?,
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
    let names: Vec<&str> = games.iter().map(|game| game.name).collect();
    let flag =
        if names.is_empty() { String::new() } else { format!(" --games {}", names.join(",")) };
    vault.newest(games)?.with_context(|| {
        format!("you have no keys for this: run `{FOG} keys new{flag}`, or pass a folder to --keys")
    })
}

/// Who contributed to a game's keys. Anyone can write any name, so "you" comes from the journal and stands
/// outside the quotes.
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
