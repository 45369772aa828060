//! A match with all its seats in this process, on contracts deployed for it.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use verifier_gen::progress::with_bar;

use super::account::parse_url;
use super::home::Home;
use super::listing::Proposal;
use super::note;
use super::options::CommonOptions;
use super::table::Table;
use crate::chain::{
    Chain, DEVELOPMENT_CHAIN_ID, Embedded, Network, Rpc, Url, Wallet, development_wallet,
    is_loopback,
};
use crate::game::{Blueprint, Playable};
use crate::relay::{Server, with_mixer};
use crate::{ChannelTerms, Client, Deployment, Driver, Journal, Keys};

/// A game's contracts, newly deployed with development keys on a chain with play money.
pub struct Sandbox {
    pub chain: Arc<dyn Chain>,
    pub deployment: Deployment,
    pub keys: Arc<Keys>,
    wallets: Vec<Wallet>,
}

impl Sandbox {
    /// On the anvil at `url`, or else on the embedded chain, with so many funded accounts.
    pub fn open(home: &Home, game: &Blueprint, url: Option<&str>, accounts: u8) -> Result<Self> {
        let url = url.map(parse_url).transpose()?;
        let keys = Arc::new(development_keys(home, game)?);
        let wallets: Vec<Wallet> = (0..accounts).map(development_wallet).collect();
        let chain: Arc<dyn Chain> = match url {
            Some(url) => Arc::new(connect(url, &keys, &wallets)?),
            None => {
                let chain = Embedded::default();
                wallets.iter().for_each(|wallet| chain.fund(wallet.address()));
                Arc::new(chain)
            }
        };
        Ok(Self {
            deployment: Deployment::create(&*chain, &wallets[0], &keys)?,
            chain,
            keys,
            wallets,
        })
    }
}

/// Deploys, offers the match from seat 0 and fills the other seats.
pub fn open<G: Playable>(
    home: &Home,
    options: &CommonOptions,
    proposal: Proposal,
) -> Result<Table<G>> {
    let (Proposal { seats, config, attachment }, url) = (proposal, options.rpc_url.as_deref());
    let Sandbox { chain, deployment, keys, wallets } =
        Sandbox::open(home, &Blueprint::of::<G>(), url, seats)?;
    let (journal, place) = match url {
        Some(_) => (home.journal()?, "the local anvil"),
        None => (Arc::new(Journal::in_memory()?), "the embedded chain"),
    };

    let mut stakes = options.terms.stakes();
    stakes.guests = wallets[1..].iter().map(Wallet::address).collect();
    let start = || Server::start((Ipv4Addr::LOCALHOST, 0).into(), Server::DEFAULT_CAPACITY);
    let relay = options.channel.then(start).transpose()?;
    stakes.channel = relay.as_ref().map(|relay| ChannelTerms {
        patience: stakes.clock,
        relays: with_mixer(vec![relay.url()], None),
    });
    let mut drivers: Vec<Driver<G>> = Vec::new();
    for wallet in wallets {
        let client =
            Client::new(chain.clone(), deployment.clone(), keys.clone(), journal.clone(), wallet)?
                .with_attachment(attachment.clone());
        let driver = match drivers.first() {
            None => client.host(stakes.clone(), seats, config.clone())?,
            Some(host) => client.join(host.invitation().clone())?,
        };
        ensure!(!driver.sent().is_empty(), "the node does not mine the deposits");
        drivers.push(driver);
    }
    Ok(Table::local(place, drivers, options.seed, relay))
}

fn connect(url: Url, keys: &Keys, wallets: &[Wallet]) -> Result<Rpc> {
    // A remote node is refused whatever its chain id, so it is not even asked.
    keys.permit(Network { chain_id: DEVELOPMENT_CHAIN_ID, local: is_loopback(&url) })?;
    let chain = Rpc::connect(url).context("cannot reach anvil; is it running?")?;
    keys.permit(chain.network())?;
    for address in wallets.iter().map(Wallet::address) {
        let funded = !chain.balance(address)?.is_zero();
        ensure!(funded, "{address} has no ether: start anvil with its default accounts");
    }
    Ok(chain)
}

pub fn development_keys(home: &Home, game: &Blueprint) -> Result<Keys> {
    let cache = home.cache().ok().map(|cache| cache.join("development-keys"));
    let first_run = std::sync::Once::new();
    with_bar(game.name, |report| {
        Keys::development(game, cache.as_deref(), &|progress| {
            first_run.call_once(|| note(format!("Making the development keys for {}", game.name)));
            report(progress);
        })
    })
}
