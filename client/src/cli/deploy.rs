//! `fog deploy`, and the deployment file.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use alloy::primitives::{Address, B256, U256};
use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};
use verifier_gen::files;

use super::account::{AccountOptions, Node, confirm};
use super::gas::GasOptions;
use super::home::Home;
use super::keys::KeysOptions;
use super::{note, say};
use crate::chain::{Chain, Cost};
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
    /// Deploy without asking, as when there is no terminal
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    gas: GasOptions,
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

    let games = if named.is_empty() { set.games() } else { &named };
    let all_keys = games.iter().map(|game| Keys::of(&set, game)).collect::<Result<Vec<_>>>()?;
    let payer = account.wallet.address();
    let (missing, cost) = node.persist(|| estimate(node, payer, &all_keys))?;
    let mut budget = None;
    if missing > 0 {
        note(format!("Deploy   {missing} missing contracts on {}", node.profile.name));
        budget = Some(options.gas.budget(node, payer, cost, U256::ZERO)?);
        confirm("Deploy them?", options.yes || !io::stdin().is_terminal())?;
    }

    for keys in &all_keys {
        let game = keys.game;
        if missing > 0 {
            note(format!("Deploying {}…", game.name));
        }
        let deployment = node.persist(|| match &budget {
            Some(budget) => Deployment::create_within(Some(budget), chain, &account.wallet, keys),
            None => Deployment::canonical(file.chain_id, keys),
        })?;
        node.persist(|| deployment.verify(chain, keys))?;
        say(format!("{}: {}", game.name, node.profile.link("address", deployment.rules)))?;
        let Deployment { rules, verifiers, .. } = deployment;
        file.games.insert(game.name.to_owned(), Contracts { rules, verifiers });
    }
    files::replace(&path, format!("{}\n", serde_json::to_string_pretty(&file)?).as_bytes())?;
    say(format!("Arena: {}\nWrote {path:?}.", node.profile.link("address", file.arena)))
}

/// How many contracts of these keys the chain lacks, and what the node says that creating them costs.
pub fn estimate(node: &Node, payer: Address, all_keys: &[Keys]) -> Result<(usize, Cost)> {
    let mut missing = BTreeMap::new();
    for keys in all_keys {
        missing.extend(Deployment::missing(&*node.chain, keys)?);
    }
    let (mut count, mut total) = (0, Cost::default());
    for (&address, creation) in &missing {
        let cost = node.chain.estimate(payer, creation);
        // An interrupted run's creation, or somebody else's, can be mined at any moment.
        if cost.is_err() && !node.chain.code(address)?.is_empty() {
            continue;
        }
        let cost = cost.context("the node cannot estimate a contract's creation")?;
        count += 1;
        total = Cost {
            gas: total.gas.saturating_add(cost.gas),
            price: total.price.max(cost.price),
            rollup_fees: total.rollup_fees.saturating_add(cost.rollup_fees),
        };
    }
    Ok((count, total))
}
