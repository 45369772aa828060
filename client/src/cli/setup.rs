//! `fog setup`: takes a newcomer as far as they can go alone. Running it again repeats nothing.

use std::fs;
use std::path::PathBuf;

use alloy::primitives::utils::Unit;
use alloy::primitives::{Address, U256};
use anyhow::{Result, ensure};
use clap::Args;

use super::account::AccountOptions;
use super::home::Home;
use super::keys::{Contributor, DEFAULT_FOLDER, describe};
use super::options::DEFAULT_STAKE;
use super::powers::{PowersOptions, Source, fetch};
use super::say;
use super::staking::gas_reserve;
use super::units::{ether, parse_amount, round_up};
use crate::chain::{Chain, Wallet};
use crate::game::Blueprint;
use crate::text::FOG;
use crate::{Deployment, KeySet, Standing};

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
    let is_given = KeySet::is_at(&folder)
        || (options.keys.is_some()
            && fs::read_dir(&folder).is_ok_and(|mut files| files.next().is_some()));
    let given = is_given.then(|| KeySet::read(&folder, &home.blueprints())).transpose()?;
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
    say(funding(home, options, address, &games)?)?;
    fetch(home, &options.source, &games)?;
    say("\n2. The powers of tau are here, and their digest is right.")?;

    let name = options.name.clone().unwrap_or(address.to_string());
    let contributor = Contributor { folder, name, powers: PowersOptions { ptau: None } };
    let vault = home.vault()?;
    let set = match given {
        None => contributor.start(home, &games)?,
        Some(set) => {
            let standings =
                games.iter().map(|game| vault.standing(&set, game)).collect::<Result<Vec<_>>>()?;
            if standings.contains(&Standing::Foreign) {
                contributor.add_to(home, &set)?
            } else {
                contributor.powers.admit_set(home, set)?
            }
        }
    };
    say(format!("\n3. {}", describe(&vault, &set)?))?;

    let (folder, game) = (&contributor.folder, games[0].name);
    let arguments = home.game(game)?.arguments();
    let alone = vault.contributions(&set, &games[0])?.iter().flatten().all(|(_, own)| *own);
    say(if home.matches(game).is_err() {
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
            "\nNext, once the wallet is funded, run:\n  {FOG} deploy\n  {FOG} host {arguments} --stake {DEFAULT_STAKE}\n\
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

fn funding(
    home: &Home,
    options: &Options,
    address: Address,
    games: &[Blueprint],
) -> Result<String> {
    let match_gas = games.iter().filter_map(|game| Some(home.game(game.name).ok()?.most_gas)).max();
    let gas = Deployment::gas(games) + match_gas.unwrap_or_default() + crate::DISPUTE_GAS;
    let stake = U256::from(parse_amount(DEFAULT_STAKE).map_err(anyhow::Error::msg)?);
    // Twice the reserve, so that the price can rise before the match starts.
    let amount = |price: U256| {
        round_up(stake + stake / U256::from(10) + gas_reserve(gas, price) * U256::from(2))
    };
    let purpose = format!(
        "That covers a stake of {}, and gas to deploy and for the longest game.",
        ether(stake)
    );
    if options.account.node.rpc_url.is_none() {
        let amount = ether(amount(Unit::GWEI.wei()));
        return Ok(format!(
            "   Fund it with {amount} if gas costs 1 gwei.\n   {purpose}\n   \
             Then set ETH_RPC_URL to a node of Sepolia, Base Sepolia or OP Sepolia,\n   such as https://sepolia.base.org."
        ));
    }
    let node = options.account.node.connect()?;
    let (amount, balance, chain) =
        (amount(node.chain.gas_price()?), node.chain.balance(address)?, &node.profile.name);
    Ok(if balance >= amount {
        format!("   It has {} on {chain}, which is enough.", ether(balance))
    } else {
        let (balance, missing) = (ether(balance), ether(round_up(amount - balance)));
        format!(
            "   It has {balance} on {chain}. Fund it with {missing} from a faucet.\n   {purpose}"
        )
    })
}
