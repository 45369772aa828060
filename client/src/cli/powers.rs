//! Finds and fetches the powers of tau, against which keys are verified.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use fogbound_core::KeySet;
use fogbound_core::game::Blueprint;
use indicatif::{ProgressBar, ProgressStyle};
use verifier_gen::ceremony::{Powers, Published};
use verifier_gen::progress::with_bar;

use super::home::Home;
use crate::files::read_keys;
use crate::terminal::{FOG, note};

#[derive(Args, Clone)]
pub struct PowersOptions {
    /// The powers-of-tau file [default: the one that was fetched]
    #[arg(long, value_name = "FILE", env = "FOG_PTAU")]
    pub ptau: Option<PathBuf>,
}

#[derive(Args)]
pub struct Source {
    /// Take the powers of tau from this file, instead of downloading them
    #[arg(long, value_name = "FILE", env = "FOG_PTAU")]
    ptau: Option<PathBuf>,
    /// Download the powers of tau from here. Their digest is checked all the same
    #[arg(long, value_name = "URL", env = "FOG_PTAU_URL", hide_env_values = true)]
    ptau_url: Option<String>,
}

impl PowersOptions {
    /// The smallest published file that serves all these games.
    fn needed(games: &[Blueprint]) -> Result<Published> {
        let circuits = games.iter().flat_map(|game| game.circuits);
        let needs = circuits.map(|circuit| Ok(Published::for_circuit(&(circuit.r1cs)()?)));
        needs.collect::<Result<Vec<_>>>()?.into_iter().max().context("these games need no keys")
    }

    fn folder(home: &Home) -> Result<PathBuf> {
        Ok(home.shared()?.join("powers"))
    }

    /// A fetched file that is large enough. The names sort by size.
    fn fetched(home: &Home, needed: Published) -> Result<Option<PathBuf>> {
        let files = fs::read_dir(Self::folder(home)?).into_iter().flatten().flatten();
        Ok(files
            .filter(|file| file.file_name() >= *needed.file_name())
            .map(|file| file.path())
            .min())
    }

    /// Opens the powers of tau that were named or fetched, for the keys of these games.
    pub fn open(&self, home: &Home, games: &[Blueprint]) -> Result<Powers> {
        let needed = Self::needed(games)?;
        let advice = format!("these keys need powers of tau of {needed}");
        let path = self.ptau.clone().or(Self::fetched(home, needed)?);
        let path = path.with_context(|| {
            format!(
                "{advice}.\nRun `{FOG} keys fetch --games {}`, or pass the file to --ptau",
                games.iter().map(|game| game.name).collect::<Vec<_>>().join(",")
            )
        })?;
        let powers = open_trusted(home, &path, "keys");
        powers.with_context(|| format!("{advice}, and {path:?} will not do"))
    }

    /// Reads a folder, and verifies it unless that was done before.
    pub fn admit(&self, home: &Home, folder: &Path) -> Result<KeySet> {
        self.admit_set(home, read_keys(folder, &home.blueprints())?)
    }

    /// Verifies a set unless that was done before, and keeps a copy.
    pub fn admit_set(&self, home: &Home, set: KeySet) -> Result<KeySet> {
        let vault = home.vault()?;
        with_bar("keys", |report| vault.admit(&set, || self.open(home, set.games()), report))?;
        Ok(set)
    }
}

/// Opens powers of tau that are published, or that the player has pinned. `subject` heads the progress bar.
fn open_trusted(home: &Home, path: &Path, subject: &str) -> Result<Powers> {
    let pinned = home.vault()?.pinned_powers()?;
    Ok(with_bar(subject, |report| Powers::open(path, &pinned, report))?)
}

/// Gets powers of tau for these games, unless they are here. The file gets its name
/// only once its digest is right.
pub fn fetch(home: &Home, options: &Source, games: &[Blueprint]) -> Result<()> {
    let needed = PowersOptions::needed(games)?;
    if PowersOptions::fetched(home, needed)?.is_some() {
        return Ok(());
    }
    let folder = PowersOptions::folder(home)?;
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    let mut fetch = || {
        let source: Box<dyn Read> = match &options.ptau {
            Some(path) => {
                // Any other file is refused before it is copied. The copy is checked again below.
                if path.is_file() {
                    open_trusted(home, path, "setup")
                        .with_context(|| format!("cannot use {path:?}"))?;
                }
                Box::new(File::open(path).with_context(|| format!("cannot read {path:?}"))?)
            }
            None => {
                note(format!("Downloading {}", needed.file_name()));
                fogbound_net::install_tls_provider();
                let response =
                    reqwest::blocking::get(options.ptau_url.clone().unwrap_or(needed.url()));
                let response = response.and_then(|response| response.error_for_status());
                Box::new(response.map_err(reqwest::Error::without_url)?.take(2 * needed.bytes()))
            }
        };
        let style =
            ProgressStyle::with_template("{wide_bar} {decimal_bytes}/{decimal_total_bytes}")?;
        io::copy(
            &mut ProgressBar::new(needed.bytes()).with_style(style).wrap_read(source),
            &mut file,
        )?;
        let powers = open_trusted(home, file.path(), "setup")?;
        anyhow::ensure!(
            powers.power() >= needed.power(),
            "the file has only power {}",
            powers.power()
        );
        Ok(file.as_file().sync_all()?)
    };
    fetch().with_context(|| {
        format!("cannot get powers of tau of {needed}; any copy will do for --ptau FILE or --ptau-url URL")
    })?;
    file.persist(folder.join(needed.file_name()))?;
    Ok(())
}
