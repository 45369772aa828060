//! `fog deploy`: puts this release's contracts on a chain, where all players share them.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::Deployment;

use crate::cli::account::AccountOptions;
use crate::cli::deploying::offer_deployment;
use crate::cli::gas::GasOptions;
use crate::cli::home::Home;
use crate::cli::key_options::KeysOptions;
use crate::files::DeploymentFile;
use crate::terminal::{note, say};

#[derive(Args)]
#[group(id = "deploy")]
pub struct Options {
    /// The games to deploy [default: those that --keys serve, or else battleship and hangman]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    /// Where to write the deployment [default: fogbound-CHAIN_ID.json, or for another crate's game fogbound-GAME-CHAIN_ID.json]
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
    let mut games = home.choose_games(&options.games)?;
    if options.keys.is_named() {
        let set = options.keys.find_unverified(home, &[], None)?;
        if options.games.is_empty() {
            games = set.games().to_vec();
        }
    }
    let account = options.account.open(home)?;
    let node = &account.node;
    let path = options.output.clone().unwrap_or(home.folders.deployment_file(node.chain_id()));
    let mut file = DeploymentFile::new(node.chain_id());
    if path.exists() {
        let advice = "another file is in the way: name a new one with --output";
        let known = DeploymentFile::read(&path).context(advice)?;
        if known.is_earlier() {
            let aside = path.with_extension("earlier.json");
            ensure!(!aside.exists(), advice);
            fs::rename(&path, &aside).context(advice)?;
            note(format!("{path:?} was for the earlier Arena, and is now {aside:?}."));
        } else {
            file.inherit(known, &games).context(advice)?;
        }
    }

    offer_deployment(&account, &games, &options.gas, options.yes || !io::stdin().is_terminal())?;
    for game in &games {
        let deployment = Deployment::canonical(node.chain_id(), game)?;
        node.persist(async || deployment.verify(&*node.chain, game).await)?;
        say(format!("{}: {}", game.name, node.profile.link("address", deployment.rules)))?;
        file.insert(game.name, deployment);
    }
    file.write(&path)?;
    say(format!("Arena: {}\nWrote {path:?}.", node.profile.link("address", file.arena)))
}
