//! The file in which `fog deploy` notes the contracts' addresses.

use std::collections::BTreeMap;
use std::path::Path;

use alloy::primitives::Address;
use anyhow::{Context, Result, ensure};
use fogbound_core::Deployment;
use fogbound_core::game::Blueprint;
use fogbound_core::text::quoted;
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use crate::terminal::FOG;

const FORMAT_VERSION: u64 = 2;
/// The format of the files whose contracts held keys, and whose Arena was the first.
const EARLIER_FORMAT: u64 = 1;
/// The most bytes of the file, which is room for over a hundred games.
const LARGEST_FILE: u64 = 64 << 10;

/// The contracts of one release on one chain. The file holds no secret, and is trusted for nothing: a
/// client checks the code at each address.
#[derive(Serialize, Deserialize)]
pub struct DeploymentFile {
    format: u64,
    release: String,
    pub chain_id: u64,
    pub arena: Address,
    games: BTreeMap<String, Contracts>,
}

#[derive(Serialize, Deserialize)]
struct Contracts {
    rules: Address,
    verifiers: Vec<Address>,
}

impl DeploymentFile {
    /// A file with this release's Arena, and no game yet.
    pub fn new(chain_id: u64) -> Self {
        Self {
            format: FORMAT_VERSION,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            chain_id,
            arena: Deployment::canonical_arena(),
            games: BTreeMap::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let json = files::read_json_up_to(path, LARGEST_FILE)?;
        let version = json["format"]
            .as_u64()
            .with_context(|| format!("{path:?} is not a deployment file"))?;
        ensure!(
            [EARLIER_FORMAT, FORMAT_VERSION].contains(&version),
            "{path:?} is in format {version}: upgrade {FOG}"
        );
        serde_json::from_value(json).with_context(|| format!("{path:?} is not a deployment file"))
    }

    /// The file, unless it is for the earlier Arena, on which this release starts no match.
    pub fn current(self) -> Result<Self> {
        ensure!(
            self.format == FORMAT_VERSION,
            "the deployment is from fog {}, and is for the earlier Arena at {}. Keep it for that release, and go on without it",
            quoted(&self.release),
            self.arena
        );
        Ok(self)
    }

    /// Whether it is for the earlier Arena.
    pub fn is_earlier(&self) -> bool {
        self.format == EARLIER_FORMAT
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::replace(path, format!("{}\n", serde_json::to_string_pretty(self)?).as_bytes())
    }

    /// Takes over the games of the file that this one replaces. Where that is for another chain or Arena, this
    /// fails unless all its games are among those to be deployed.
    pub fn inherit(&mut self, replaced: Self, to_deploy: &[Blueprint]) -> Result<()> {
        let Self { chain_id, arena, games, .. } = replaced;
        if (chain_id, arena) == (self.chain_id, self.arena) {
            self.games = games;
            return Ok(());
        }
        let lost = games.keys().filter(|game| Blueprint::find(to_deploy, game).is_err());
        let lost: Vec<String> = lost.map(|game| quoted(game)).collect();
        ensure!(
            lost.is_empty(),
            "it is for the Arena at {arena} on chain {chain_id}, and would lose {}",
            lost.join(", ")
        );
        Ok(())
    }

    /// Notes the contracts of one game.
    pub fn insert(&mut self, game: &str, Deployment { rules, verifiers, .. }: Deployment) {
        self.games.insert(game.to_owned(), Contracts { rules, verifiers });
    }

    /// The contracts of one game.
    pub fn of(&self, game: &str) -> Result<Deployment> {
        let Contracts { rules, verifiers } =
            self.games.get(game).with_context(|| format!("the deployment has no {game}"))?;
        Ok(Deployment {
            chain_id: self.chain_id,
            arena: self.arena,
            rules: *rules,
            verifiers: verifiers.clone(),
        })
    }
}
