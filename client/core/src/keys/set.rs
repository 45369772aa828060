//! The folder that friends pass around: `keys.json`, and a `GAME-CIRCUIT.zkey` for each circuit.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use alloy::primitives::{B256, Keccak256, keccak256};
use anyhow::{Context, Result, ensure};
use fogbound_prover::{FormatError, ProvingKey, binfile};
use serde_json::json;
use verifier_gen::ceremony::Transcript;
use verifier_gen::files;

use crate::game::{Blueprint, Circuit};
use crate::text::FOG;

const MANIFEST: &str = "keys.json";
const FORMAT_VERSION: u64 = 1;
/// Room for a thousand games.
const LARGEST_MANIFEST: u64 = 64 << 10;
/// Ten times the key of a circuit of 130,000 constraints.
const LARGEST_KEY: u64 = 1 << 30;

/// Ceremony keys for all circuits of some games. Nothing about them is trusted yet.
pub struct KeySet {
    games: Vec<Blueprint>,
    files: BTreeMap<String, Vec<u8>>,
    digest: B256,
}

impl KeySet {
    /// Reads a folder, whose games must be among `known`.
    pub fn read(folder: &Path, known: &[Blueprint]) -> Result<Self> {
        let manifest = folder.join(MANIFEST);
        ensure!(manifest.is_file(), "{folder:?} is not a folder of keys: it has no {MANIFEST}");
        let manifest = files::read_json_up_to(manifest, LARGEST_MANIFEST)?;
        let version =
            manifest["format"].as_u64().with_context(|| format!("{MANIFEST} has no format"))?;
        ensure!(version == FORMAT_VERSION, "{folder:?} is in format {version}: upgrade {FOG}");
        let names = manifest["games"].as_array().filter(|names| !names.is_empty());
        let game =
            |name: &serde_json::Value| Blueprint::find(known, name.as_str().unwrap_or_default());
        let games = names.with_context(|| format!("{MANIFEST} lists no games"))?.iter().map(game);
        Self::with(games.collect::<Result<_>>()?, |game, circuit| {
            let path = folder.join(file_name(game, circuit));
            let file =
                fs::symlink_metadata(&path).with_context(|| format!("cannot read {path:?}"))?;
            ensure!(
                file.is_file() && file.len() <= LARGEST_KEY,
                "{path:?} is not a plain file of under 1 GiB"
            );
            let load = || anyhow::Ok(binfile::load(File::open(&path)?, "zkey")?);
            load().with_context(|| format!("cannot read {path:?}"))
        })
    }

    /// The set that [`Self::files`] gave, with this digest.
    pub fn from_files(
        digest: B256,
        files: &[(String, Vec<u8>)],
        known: &[Blueprint],
    ) -> Result<Self> {
        let find = |game: &Blueprint, circuit: &Circuit| {
            files.iter().find(|file| file.0 == file_name(game, circuit))
        };
        let games =
            known.iter().filter(|game| game.circuits.iter().any(|c| find(game, c).is_some()));
        let set = Self::with(games.copied().collect(), |game, circuit| {
            Ok(find(game, circuit).context("a key is missing")?.1.clone())
        })?;
        ensure!(set.digest == digest, "the keys {digest:x} are damaged, or for other games");
        Ok(set)
    }

    /// A set whose files are what `file` gives.
    pub(super) fn with(
        mut games: Vec<Blueprint>,
        mut file: impl FnMut(&Blueprint, &Circuit) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        games.sort_by_key(|game| game.name);
        games.dedup_by_key(|game| game.name);
        let mut files = BTreeMap::new();
        for game in &games {
            for circuit in game.circuits {
                files.insert(file_name(game, circuit), file(game, circuit)?);
            }
        }
        let mut hasher = Keccak256::new();
        for (name, contents) in &files {
            hasher.update(keccak256(name));
            hasher.update(keccak256(contents));
        }
        Ok(Self { games, files, digest: hasher.finalize() })
    }

    /// Each file, with its name.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let games: Vec<&str> = self.games.iter().map(|game| game.name).collect();
        let manifest = format!("{:#}\n", json!({"format": FORMAT_VERSION, "games": games}));
        self.files.clone().into_iter().chain([(MANIFEST.to_owned(), manifest.into())]).collect()
    }

    /// Writes the folder. If this is interrupted, each file is still a valid key, old or new, and a
    /// new folder has no manifest.
    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, contents) in self.files() {
            // A folder from somebody else must not steer a write elsewhere.
            let path = folder.join(name);
            ensure!(!path.is_symlink(), "{path:?} is a link, not a plain file");
            files::replace(path, &contents)?;
        }
        Ok(())
    }

    /// Whether `folder` holds a set, whole or not.
    pub fn is_at(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    /// Names these very files: the Keccak-256 of each one's hashed name and contents, in order.
    pub fn digest(&self) -> B256 {
        self.digest
    }

    /// The games that it serves.
    pub fn games(&self) -> &[Blueprint] {
        &self.games
    }

    /// The key of one circuit.
    pub fn key(&self, game: &Blueprint, circuit: &Circuit) -> Result<ProvingKey> {
        self.parse(game, circuit, ProvingKey::from_zkey)
    }

    pub(super) fn transcript(&self, game: &Blueprint, circuit: &Circuit) -> Result<Transcript> {
        self.parse(game, circuit, Transcript::of_zkey)
    }

    fn parse<T>(
        &self,
        game: &Blueprint,
        circuit: &Circuit,
        read: fn(&[u8]) -> Result<T, FormatError>,
    ) -> Result<T> {
        let name = file_name(game, circuit);
        let file = self
            .files
            .get(&name)
            .with_context(|| format!("these keys are not for {}", game.name))?;
        read(file).with_context(|| format!("cannot read {name}"))
    }
}

pub(super) fn file_name(game: &Blueprint, circuit: &Circuit) -> String {
    format!("{}-{}.zkey", game.name, circuit.name)
}
