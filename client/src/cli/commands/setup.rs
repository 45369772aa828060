//! `fog setup`: takes a newcomer as far as they can go alone. Running it again repeats nothing.

use std::fs;
use std::path::PathBuf;

use alloy::primitives::Address;
use anyhow::{Result, ensure};
use clap::Args;
use fogbound_core::chain::Wallet;
use fogbound_core::units::{ether, round_up};
use fogbound_core::{Deployment, KeySet, Standing, staking};
use pollster::FutureExt;

use super::keys::{Contributor, DEFAULT_FOLDER, describe};
use crate::cli::account::AccountOptions;
use crate::cli::home::Home;
use crate::cli::powers::{PowersOptions, Source, fetch};
use crate::files::{holds_keys, read_keys};
use crate::terminal::{FOG, say};

#[derive(Args)]
#[group(id = "setup")]
pub struct Options {
    /// The folder of keys that a friend sent, or else where to start one
    #[arg(long, value_name = "FOLDER")]
    keys: Option<PathBuf>,
    /// What the keys' history calls you [default: your address]
    #[arg(long)]
    name: Option<String>,
    /// The games to start keys for [default: battleship,hangman]
    #[arg(long, value_name = "GAME", value_delimiter = ',')]
    games: Vec<String>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    account: AccountOptions,
}

pub fn run(home: &Home, options: &Options) -> Result<()> {
    let folder = options.keys.clone().unwrap_or(DEFAULT_FOLDER.into());
    // A folder that was named and exists must be a friend's keys. Starting anew would hide a slip.
    let is_given = holds_keys(&folder)
        || (options.keys.is_some()
            && fs::read_dir(&folder).is_ok_and(|mut files| files.next().is_some()));
    let given = is_given.then(|| read_keys(&folder, &home.blueprints())).transpose()?;
    let games = given
        .as_ref()
        .map_or_else(|| home.choose_games(&options.games), |set| Ok(set.games().to_vec()))?;
    for wanted in home.choose_games(&options.games)?.iter().filter(|_| !options.games.is_empty()) {
        ensure!(
            games.iter().any(|game| game.name == wanted.name),
            "{folder:?} holds keys, but none for {}: name a new folder with --keys",
            wanted.name
        );
    }

    let address = wallet(options)?.address();
    fetch(home, &options.source, &games)?;
    say("\n2. The powers of tau are here, and their digest is right.")?;

    let name = options.name.clone().unwrap_or(address.to_string());
    let contributor = Contributor { folder, name, powers: PowersOptions { ptau: None } };
    let vault = home.vault()?;
    let set = match given {
        None => contributor.start(home, &games)?,
        Some(set) => {
            let standings = games
                .iter()
                .map(|game| vault.standing(&set, game))
                .collect::<Result<Vec<_>, _>>()?;
            if standings.contains(&Standing::Foreign) {
                contributor.add_to(home, &set)?
            } else {
                contributor.powers.admit_set(home, set)?
            }
        }
    };
    say(format!("\n3. {}", describe(&vault, &set)?))?;
    say(format!("\n4. {}", funding(home, options, address, &set)?))?;

    let folder = &contributor.folder;
    let game = games[0].name;
    let arguments = home.game(game)?.arguments();
    let alone = vault.contributions(&set, &games[0])?.iter().flatten().all(|(_, own)| *own);
    say(if !home.game(game)?.has_matches {
        format!(
            "\nNext, once the wallet is funded, run `{FOG} deploy` and see `{FOG} {game} --help`.\n\
             Everybody who takes part needs the last version of the folder {folder:?}. It holds no secret."
        )
    } else if alone {
        format!(
            "\nNext, send the folder {folder:?} to your friend. It holds no secret.\n\
             They run `{FOG} setup --keys FOLDER`, and send it back with an invitation.\nThen run:\n  \
             {FOG} join INVITATION --keys FOLDER"
        )
    } else {
        format!(
            "\nNext, once the wallet is funded, run:\n  {FOG} deploy\n  {FOG} host {arguments}\n\
             Send your friend the invitation that it prints,\nand the folder {folder:?} as it is now."
        )
    })
}

fn wallet(options: &Options) -> Result<Wallet> {
    let options = &options.account.wallet;
    let Some(path) = options.keystore()?.filter(|path| !path.exists()) else {
        let wallet = options.unlock()?;
        return say(format!("1. Your wallet is {}.", wallet.address())).map(|()| wallet);
    };
    let wallet = options.create(&path)?;
    say(format!("1. Your new wallet is {}.", wallet.address()))?;
    say(format!(
        "   It is in {path:?}.\n   Back up that file and its password: nobody can recover them."
    ))?;
    Ok(wallet)
}

/// What to send to the wallet. Only a node can tell what gas and contracts cost on its chain.
fn funding(home: &Home, options: &Options, address: Address, set: &KeySet) -> Result<String> {
    if !options.account.node.is_named() {
        return Ok("To learn how much ether the wallet needs, run this again with ETH_RPC_URL set\n   \
                   to a node of Sepolia, Base Sepolia or OP Sepolia, such as https://sepolia.base.org."
            .to_owned());
    }
    let node = options.account.node.connect()?;
    let (_, deployment) =
        node.persist(async || Deployment::price(&*node.chain, address, set.games()).await)?;
    let most_gas =
        set.games().iter().filter_map(|game| Some(home.game(game.name).ok()?.most_gas)).max();
    let longest_game =
        staking::longest_game(&*node.chain, most_gas.unwrap_or_default(), true).block_on()?;
    let stake = staking::proposed_stake(longest_game, 2, None, true);
    let amount = round_up(
        staking::funds_for_a_match(stake, longest_game) + staking::usual_limit(deployment),
    );

    let balance = node.chain.balance(address).block_on()?;
    let chain = &node.profile.name;
    Ok(if balance >= amount {
        format!("The wallet has {} on {chain}, which is enough.", ether(balance))
    } else {
        format!(
            "The wallet has {} on {chain}. Fund it with {} from a faucet.\n   \
             That covers a stake of {}, and gas to deploy and for the longest game.",
            ether(balance),
            ether(round_up(amount - balance)),
            ether(stake.to())
        )
    })
}
