//! `fog deploy`, and the deployment file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use alloy::primitives::{Address, B256};
use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use super::account::AccountOptions;
use super::home::Home;
use super::keys::KeysOptions;
use super::{note, say};
use crate::chain::Chain;
use crate::text::FOG;
use crate::{Deployment, Keys};

const FORMAT_VERSION: u64 = 1;
/// Room for over a hundred games.
const LARGEST_FILE: u64 = 64 << 10;

#[derive(Args)]
#[group(id = "deploy")]
pub struct Options {
    /// The games to deploy [default: all that the keys serve]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    /// Where to write the deployment [default: fogbound-CHAIN_ID.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    keys: KeysOptions,
    #[command(flatten)]
    account: AccountOptions,
}

/// It holds no secret, and is trusted for nothing: a client checks the code at each address.
#[derive(Serialize, Deserialize)]
pub struct DeploymentFile {
    format: u64,
    release: String,
    pub chain_id: u64,
    pub keys: B256,
    pub arena: Address,
    pub games: BTreeMap<String, Contracts>,
}

#[derive(Serialize, Deserialize)]
pub struct Contracts {
    rules: Address,
    verifiers: Vec<Address>,
}

impl DeploymentFile {
    pub fn read(path: &Path) -> Result<Self> {
        let json = files::read_json_up_to(path, LARGEST_FILE)?;
        let version = json["format"]
            .as_u64()
            .with_context(|| format!("{path:?} is not a deployment file"))?;
        ensure!(version == FORMAT_VERSION, "{path:?} is in format {version}: upgrade {FOG}");
        serde_json::from_value(json).with_context(|| format!("{path:?} is not a deployment file"))
    }

    pub fn of(&self, game: &str) -> Result<Deployment> {
        let contracts =
            self.games.get(game).with_context(|| format!("the deployment has no {game}"))?;
        let (rules, verifiers) = (contracts.rules, contracts.verifiers.clone());
        Ok(Deployment { chain_id: self.chain_id, arena: self.arena, rules, verifiers })
    }
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let named =
        if options.games.is_empty() { Vec::new() } else { home.choose_games(&options.games)? };
    let set = options.keys.find(home, &named, None)?;
    let account = options.account.open(home)?;
    let (node, chain) = (&account.node, &*account.node.chain);
    let path =
        options.output.clone().unwrap_or(format!("fogbound-{}.json", node.chain_id()).into());
    let mut file = DeploymentFile {
        format: FORMAT_VERSION,
        release: env!("CARGO_PKG_VERSION").to_owned(),
        chain_id: node.chain_id(),
        keys: set.digest(),
        arena: Deployment::canonical_arena()?,
        games: BTreeMap::new(),
    };
    if path.exists() {
        let earlier = DeploymentFile::read(&path)
            .context("another file is in the way: name a new one with --output")?;
        if (earlier.chain_id, earlier.keys, earlier.arena) == (file.chain_id, file.keys, file.arena)
        {
            file.games = earlier.games;
        }
    }

    for game in if named.is_empty() { set.games() } else { &named } {
        let keys = Keys::of(&set, game)?;
        let addresses = Deployment::canonical(file.chain_id, &keys)?.addresses();
        let missing = node.persist(|| {
            addresses
                .iter()
                .map(|&address| Ok(usize::from(chain.code(address)?.is_empty())))
                .sum::<Result<usize>>()
        })?;
        note(format!(
            "Deploying {} on {}: {missing} of its {} contracts are missing.",
            game.name,
            node.profile.name,
            addresses.len()
        ));
        let deployment = node.persist(|| Deployment::create(chain, &account.wallet, &keys))?;
        node.persist(|| deployment.verify(chain, &keys))?;
        say(format!("{}: {}", game.name, node.profile.link("address", deployment.rules)))?;
        let Deployment { rules, verifiers, .. } = deployment;
        file.games.insert(game.name.to_owned(), Contracts { rules, verifiers });
    }
    files::replace(&path, format!("{}\n", serde_json::to_string_pretty(&file)?).as_bytes())?;
    say(format!("Arena: {}\nWrote {path:?}.", node.profile.link("address", file.arena)))
}
