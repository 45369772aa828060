//! `fog deploy`: puts the contracts for a set of keys on a chain.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use alloy::primitives::U256;
use anyhow::{Context, Result};
use clap::Args;
use fogbound_core::Deployment;

use crate::cli::account::AccountOptions;
use crate::cli::gas::GasOptions;
use crate::cli::home::Home;
use crate::cli::key_options::KeysOptions;
use crate::files::DeploymentFile;
use crate::terminal::{confirm, note, say};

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

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let named =
        if options.games.is_empty() { Vec::new() } else { home.choose_games(&options.games)? };
    let set = options.keys.find(home, &named, None)?;
    let account = options.account.open(home)?;
    let node = &account.node;
    let chain = &*node.chain;
    let path =
        options.output.clone().unwrap_or(format!("fogbound-{}.json", node.chain_id()).into());
    let mut file = DeploymentFile::new(node.chain_id(), set.digest());
    if path.exists() {
        file.inherit(
            DeploymentFile::read(&path)
                .context("another file is in the way: name a new one with --output")?,
        );
    }

    let games = if named.is_empty() { set.games() } else { &named };
    let payer = account.wallet.address();
    let (missing, cost) = node.persist(async || Deployment::price(chain, payer, games).await)?;
    let mut budget = None;
    if missing > 0 {
        note(format!("Deploy   {missing} missing contracts on {}", node.profile.name));
        budget = Some(options.gas.budget(node, payer, cost, U256::ZERO)?);
        confirm("Deploy them?", options.yes || !io::stdin().is_terminal())?;
    }

    for game in games {
        if missing > 0 {
            note(format!("Deploying {}…", game.name));
        }
        let deployment = match &budget {
            Some(budget) => node.persist(async || {
                Deployment::deploy(chain, &account.wallet, game, Some(budget.clone())).await
            })?,
            None => Deployment::canonical(file.chain_id, game)?,
        };
        node.persist(async || deployment.verify(chain, game).await)?;
        say(format!("{}: {}", game.name, node.profile.link("address", deployment.rules)))?;
        file.insert(game.name, deployment);
    }
    file.write(&path)?;
    say(format!("Arena: {}\nWrote {path:?}.", node.profile.link("address", file.arena)))
}
