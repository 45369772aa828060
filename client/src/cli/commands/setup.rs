//! `fog setup`: makes a wallet, and remembers a node and a name. Running it again changes nothing.

use std::path::{Path, PathBuf};

use alloy::primitives::Address;
use anyhow::{Result, ensure};
use clap::Args;
use fogbound_core::chain::Wallet;
use fogbound_core::game::Blueprint;
use fogbound_core::meeting::check_name;
use fogbound_core::text::quoted;
use fogbound_core::units::{ether, round_up, short_ether};
use fogbound_core::{Deployment, KeySet, Standing, staking};

use super::keys::{Contributor, describe};
use crate::cli::account::AccountOptions;
use crate::cli::home::Home;
use crate::cli::node::Node;
use crate::cli::powers::{PowersOptions, Source, fetch};
use crate::files::{Settings, holds_keys, read_keys};
use crate::terminal::{FOG, say};

#[derive(Args)]
#[group(id = "setup")]
pub struct Options {
    /// What other players see as your name, from now on
    #[arg(long)]
    name: Option<String>,
    /// The games to work out the wallet's funding for [default: battleship,hangman]
    #[arg(long, value_name = "GAME", value_delimiter = ',')]
    games: Vec<String>,
    /// A ceremony's folder of keys to add your secret to. Two players need none
    #[arg(long, value_name = "FOLDER")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    account: AccountOptions,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let set = options.keys.as_deref().map(|folder| read_folder(home, folder)).transpose()?;
    let games = match &set {
        Some(set) if options.games.is_empty() => set.games().to_vec(),
        _ => home.choose_games(&options.games)?,
    };
    options.name.as_deref().map(check_name).transpose()?;
    let nodes = options.account.node.or_remembered(home)?;
    let address = wallet(options)?.address();

    // A node is remembered only once it has answered.
    let node = nodes.is_named().then(|| nodes.connect()).transpose()?;
    let before = home.settings()?;
    let settings = Settings {
        nodes: node.iter().flat_map(|node| &node.urls).map(ToString::to_string).collect(),
        name: options.name.clone().unwrap_or(before.name.clone()),
    };
    if settings != before {
        home.save_settings(&settings)?;
    }
    if !settings.name.is_empty() {
        say(format!("Other players see you as {}.", quoted(&settings.name)))?;
    }
    if let Some((folder, set)) = options.keys.clone().zip(set) {
        let name = Some(settings.name).filter(|name| !name.is_empty());
        join_ceremony(home, options, folder, set, name.unwrap_or(address.to_string()))?;
    }

    let Some(node) = node else {
        return say(format!(
            "\nNext, name a node of Sepolia, Base Sepolia or OP Sepolia, which is then remembered:\n  \
             {FOG} setup --rpc-url https://sepolia.base.org"
        ));
    };
    say(funding(home, &node, address, &games)?)?;
    let game = home.game(games[0].name)?;
    say(if game.has_matches {
        format!(
            "\nNext, run `{FOG} host {}`, or look for an offer in `{FOG} lobby`.",
            game.arguments()
        )
    } else {
        format!("\nNext, see `{FOG} {} --help`.", game.blueprint.name)
    })
}

fn read_folder(home: &Home, folder: &Path) -> Result<KeySet> {
    ensure!(
        holds_keys(folder),
        "{folder:?} holds no keys: check its name, or start a ceremony with `{FOG} keys new`"
    );
    read_keys(folder, &home.blueprints())
}

fn wallet(options: &Options) -> Result<Wallet> {
    let options = &options.account.wallet;
    let Some(path) = options.keystore()?.filter(|path| !path.exists()) else {
        let wallet = options.unlock()?;
        return say(format!("Your wallet is {}.", wallet.address())).map(|()| wallet);
    };
    let wallet = options.create(&path)?;
    say(format!("Your new wallet is {}.", wallet.address()))?;
    say(format!(
        "It is in {path:?}.\nBack up that file and its password: nobody can recover them."
    ))?;
    Ok(wallet)
}

/// Adds the player's secret to the keys in a folder, unless they can stake on them already.
fn join_ceremony(
    home: &Home,
    options: &Options,
    folder: PathBuf,
    set: KeySet,
    name: String,
) -> Result<()> {
    fetch(home, &options.source, set.games())?;
    let vault = home.vault()?;
    let contributor = Contributor { folder, name, powers: PowersOptions { ptau: None } };
    let standings = set.games().iter().map(|game| vault.standing(&set, game));
    if !standings.collect::<Result<Vec<_>, _>>()?.contains(&Standing::Foreign) {
        return say(describe(&vault, &contributor.powers.admit_set(home, set)?)?);
    }
    say(describe(&vault, &contributor.add_to(home, &set)?)?)?;
    say(format!("Send the other players the folder {:?} as it is now.", contributor.folder))
}

/// What the wallet has, and what to send to it. Only a node can tell what gas and contracts cost on its chain.
fn funding(home: &Home, node: &Node, address: Address, games: &[Blueprint]) -> Result<String> {
    let chain = &*node.chain;
    let (missing, deployment) =
        node.persist(async || Deployment::price(chain, address, games).await)?;
    let most_gas = games.iter().filter_map(|game| Some(home.game(game.name).ok()?.most_gas)).max();
    let longest_game = node
        .persist(async || staking::longest_game(chain, most_gas.unwrap_or_default(), true).await)?;
    let stake = staking::proposed_stake(longest_game, 2, None, true);
    let amount = round_up(
        staking::funds_for_a_match(stake, longest_game) + staking::usual_limit(deployment),
    );

    let balance = node.persist(async || chain.balance(address).await)?;
    let has = format!(
        "Your node is remembered. The wallet has {} on {}",
        short_ether(balance),
        node.profile.name
    );
    let deploying = if missing > 0 { "to deploy the contracts and " } else { "" };
    Ok(if balance >= amount {
        format!("{has}, which is enough.")
    } else {
        format!(
            "{has}.\nFund it with {} from a faucet. That covers a stake of {}, and gas {deploying}for the longest game.",
            ether(round_up(amount - balance)),
            ether(stake.to())
        )
    })
}
