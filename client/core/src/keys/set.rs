//! The keys that friends pass around: `keys.json`, and a `GAME-CIRCUIT.zkey` for each circuit.

use std::collections::BTreeMap;

use alloy::primitives::{B256, Keccak256, keccak256};
use fogbound_prover::{FormatError, ProvingKey};
use serde_json::json;
use verifier_gen::ceremony::Transcript;

use super::blueprint::{Blueprint, Circuit};
use super::error::KeyError;

/// Ceremony keys for all circuits of some games. Nothing about them is trusted yet.
pub struct KeySet {
    games: Vec<Blueprint>,
    files: BTreeMap<String, Vec<u8>>,
    digest: B256,
}

impl KeySet {
    /// The name of the file that lists a set's games.
    pub const MANIFEST: &str = "keys.json";
    /// The version of that file's format.
    pub const FORMAT_VERSION: u64 = 1;

    /// The set for `games` whose `.zkey` files are what `file` gives.
    pub fn new<E>(
        mut games: Vec<Blueprint>,
        mut file: impl FnMut(&Blueprint, &Circuit) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        games.sort_by_key(|game| game.name);
        games.dedup_by_key(|game| game.name);
        let mut files = BTreeMap::new();
        for game in &games {
            for circuit in game.circuits {
                files.insert(key_file_name(game, circuit), file(game, circuit)?);
            }
        }
        let mut hasher = Keccak256::new();
        for (name, contents) in &files {
            hasher.update(keccak256(name));
            hasher.update(keccak256(contents));
        }
        Ok(Self { games, files, digest: hasher.finalize() })
    }

    /// The set that [`Self::files`] gave, with this digest.
    pub fn from_files(
        digest: B256,
        files: &[(String, Vec<u8>)],
        known: &[Blueprint],
    ) -> Result<Self, KeyError> {
        let find = |game: &Blueprint, circuit: &Circuit| {
            let (_, contents) =
                files.iter().find(|(name, _)| *name == key_file_name(game, circuit))?;
            Some(contents)
        };
        let is_there =
            |game: &&Blueprint| game.circuits.iter().any(|circuit| find(game, circuit).is_some());
        let games = known.iter().filter(is_there).copied().collect();
        let set = Self::new(games, |game, circuit| find(game, circuit).cloned().ok_or(()));
        set.ok().filter(|set| set.digest == digest).ok_or(KeyError::Damaged(digest))
    }

    /// Each file with its name. The manifest comes last.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        let games: Vec<&str> = self.games.iter().map(|game| game.name).collect();
        let manifest = format!("{:#}\n", json!({"format": Self::FORMAT_VERSION, "games": games}));
        self.files
            .clone()
            .into_iter()
            .chain([(Self::MANIFEST.to_owned(), manifest.into())])
            .collect()
    }

    /// The name of these very files: the Keccak-256 of each key's hashed name and contents, in order.
    pub fn digest(&self) -> B256 {
        self.digest
    }

    /// The games that it serves.
    pub fn games(&self) -> &[Blueprint] {
        &self.games
    }

    /// The key of one circuit.
    pub fn key(&self, game: &Blueprint, circuit: &Circuit) -> Result<ProvingKey, KeyError> {
        self.parse(game, circuit, ProvingKey::from_zkey)
    }

    /// The history of one circuit's key.
    pub(crate) fn transcript(
        &self,
        game: &Blueprint,
        circuit: &Circuit,
    ) -> Result<Transcript, KeyError> {
        self.parse(game, circuit, Transcript::of_zkey)
    }

    fn parse<T>(
        &self,
        game: &Blueprint,
        circuit: &Circuit,
        read: fn(&[u8]) -> Result<T, FormatError>,
    ) -> Result<T, KeyError> {
        let name = key_file_name(game, circuit);
        let file = self.files.get(&name).ok_or(KeyError::OtherGame(game.name))?;
        read(file).map_err(|cause| KeyError::Unreadable(name, cause))
    }
}

/// The name of the file that holds the key of one circuit.
pub fn key_file_name(game: &Blueprint, circuit: &Circuit) -> String {
    format!("{}-{}.zkey", game.name, circuit.name)
}
