//! Folders of keys: those that friends pass around, and the player's own copies.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use alloy::primitives::B256;
use anyhow::{Context, Result, ensure};
use fogbound_core::game::Blueprint;
use fogbound_core::{KeyError, KeySet, KeyStore, key_file_name};
use fogbound_prover::binfile;
use verifier_gen::files;

use crate::terminal::FOG;

const MANIFEST: &str = KeySet::MANIFEST;
/// The most bytes of a manifest, which is room for a thousand games.
const LARGEST_MANIFEST: u64 = 64 << 10;
/// The most bytes of a key, which is ten times that of a circuit of 130,000 constraints.
pub(super) const LARGEST_KEY: u64 = 1 << 30;

/// Whether `folder` holds a set of keys, whole or not.
pub fn holds_keys(folder: &Path) -> bool {
    folder.join(MANIFEST).exists()
}

/// Reads a folder of keys, whose games must be among `known`.
pub fn read_keys(folder: &Path, known: &[Blueprint]) -> Result<KeySet> {
    let manifest = folder.join(MANIFEST);
    ensure!(manifest.is_file(), "{folder:?} is not a folder of keys: it has no {MANIFEST}");
    let manifest = files::read_json_up_to(manifest, LARGEST_MANIFEST)?;
    let version =
        manifest["format"].as_u64().with_context(|| format!("{MANIFEST} has no format"))?;
    ensure!(version == KeySet::FORMAT_VERSION, "{folder:?} is in format {version}: upgrade {FOG}");

    let names = manifest["games"].as_array().filter(|names| !names.is_empty());
    let names = names.with_context(|| format!("{MANIFEST} lists no games"))?;
    let games = names.iter().map(|name| Blueprint::find(known, name.as_str().unwrap_or_default()));
    KeySet::new(games.collect::<Result<_, _>>()?, |game, circuit| {
        read_key(&folder.join(key_file_name(game, circuit)))
    })
}

fn read_key(path: &Path) -> Result<Vec<u8>> {
    let file = fs::symlink_metadata(path).with_context(|| format!("cannot read {path:?}"))?;
    ensure!(
        file.is_file() && file.len() <= LARGEST_KEY,
        "{path:?} is not a plain file of under 1 GiB"
    );
    let load = || anyhow::Ok(binfile::load(File::open(path)?, "zkey")?);
    load().with_context(|| format!("cannot read {path:?}"))
}

/// Writes a folder of keys. If this is interrupted, each file is still a valid key, old or new, and a new
/// folder has no manifest.
pub fn write_keys(set: &KeySet, folder: &Path) -> Result<()> {
    for (name, contents) in set.files() {
        // A folder from somebody else must not steer a write elsewhere.
        let path = folder.join(name);
        ensure!(!path.is_symlink(), "{path:?} is a link, not a plain file");
        files::replace(path, &contents)?;
    }
    Ok(())
}

/// A player's copies of key sets, each in a folder that is named after its digest.
pub struct KeyFolders {
    /// The folder that holds those folders.
    pub root: PathBuf,
    /// The games that the sets may serve.
    pub games: Vec<Blueprint>,
}

impl KeyFolders {
    /// Where the copy with this digest is, or would be.
    pub fn path(&self, digest: B256) -> PathBuf {
        self.root.join(format!("{digest:x}"))
    }

    /// Whether `folder` is one of the copies, which running matches need unchanged.
    pub fn contains(&self, folder: &Path) -> bool {
        let [root, folder] = [&self.root, folder].map(|path| path.canonicalize().ok());
        root.zip(folder).is_some_and(|(root, folder)| folder.starts_with(root))
    }
}

impl KeyStore for KeyFolders {
    fn load(&self, digest: B256) -> Result<Option<KeySet>, KeyError> {
        let path = self.path(digest);
        let set = holds_keys(&path).then(|| read_keys(&path, &self.games));
        set.transpose().map_err(|error| KeyError::Store(error.into()))
    }

    fn load_file(&self, digest: B256, name: &str) -> Result<Vec<u8>, KeyError> {
        let folder = self.path(digest);
        if !folder.exists() {
            return Err(KeyError::Missing(digest));
        }
        read_key(&folder.join(name)).map_err(|error| KeyError::Store(error.into()))
    }

    fn save(&self, set: &KeySet) -> Result<(), KeyError> {
        write_keys(set, &self.path(set.digest())).map_err(|error| KeyError::Store(error.into()))
    }
}
