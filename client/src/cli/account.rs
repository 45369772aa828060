//! A player on a real chain.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use alloy::primitives::U256;
use anyhow::{Context, Result, ensure};
use clap::Args;

use super::home::Home;
use super::wallet::WalletOptions;
use super::{gas, note};
use crate::chain::{Chain, ChainError, Plan, Profile, Rpc, Url, Wallet};
use crate::game::{Blueprint, Playable};
use crate::text::FOG;
use crate::{Client, Deployment, Driver, Invitation, Keys};

#[derive(Args)]
pub struct NodeOptions {
    /// The node, as an https, http, wss or ws address
    #[arg(long, value_name = "URL", env = "ETH_RPC_URL", hide_env_values = true)]
    pub rpc_url: Option<String>,
}

#[derive(Args)]
pub struct AccountOptions {
    #[command(flatten)]
    pub node: NodeOptions,
    #[command(flatten)]
    pub wallet: WalletOptions,
}

pub struct Node {
    pub chain: Arc<Rpc>,
    pub profile: Profile,
}

impl NodeOptions {
    pub fn connect(&self) -> Result<Node> {
        let url = self.rpc_url.as_deref().context("name a node with --rpc-url or ETH_RPC_URL")?;
        let chain = Rpc::connect(parse_url(url)?)?;
        Ok(Node { profile: chain.profile(), chain: Arc::new(chain) })
    }
}

/// The errors leave the URL out, since it may hold a credential.
pub fn parse_url(text: &str) -> Result<Url> {
    let text = text.trim();
    let with = |scheme: &str| format!("{scheme}{text}").parse::<Url>().ok();
    // Without a scheme, only a request that stays on this machine goes unencrypted.
    let bare = || with("http://").filter(crate::chain::is_loopback).or_else(|| with("https://"));
    let url = if text.contains("://") { with("") } else { bare() };
    url.context("--rpc-url is not a URL such as http://127.0.0.1:8545")
}

impl Node {
    pub fn chain_id(&self) -> u64 {
        self.chain.network().chain_id
    }

    /// Fails unless `what`, which is on the chain with this id, is on this node's chain.
    pub fn expect_chain(&self, what: &str, chain_id: u64) -> Result<()> {
        let (wanted, here) =
            (Profile::of(crate::chain::Network { chain_id, local: false }), &self.profile);
        ensure!(
            chain_id == self.chain_id(),
            "wrong chain: {what} is on {}, but the node is on {}",
            wanted.name,
            here.name
        );
        Ok(())
    }

    /// For whoever has just been told how things stood at the chain's `time`.
    pub fn warn_of_lag(&self, time: u64) {
        if let Some(lag) = self.profile.lag(time).filter(|_| time > 0) {
            let lag = super::units::span(lag.as_secs());
            note(format!(
                "That was {lag} ago, and the node has nothing newer. Your clock may be running: use another node."
            ));
        }
    }

    /// Repeats `work`, which must be safe to repeat, while the node fails or a transaction is slow.
    pub fn persist<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        const PATIENCE: Duration = Duration::from_secs(300);
        let (started, mut last) = (Instant::now(), String::new());
        loop {
            let error = match work() {
                Err(error) if started.elapsed() < PATIENCE => error,
                outcome => return outcome,
            };
            ensure!(ChainError::is_inconclusive(&error), error);
            if std::mem::replace(&mut last, error.to_string()) != last {
                note(format!("Trying again: {last}"));
            }
            thread::sleep(self.profile.poll());
        }
    }
}

pub struct Account {
    pub home: Home,
    pub node: Node,
    pub wallet: Wallet,
}

impl AccountOptions {
    pub fn open(&self, home: &Home) -> Result<Account> {
        self.open_on(home, self.node.connect()?)
    }

    pub fn open_on(&self, home: &Home, node: Node) -> Result<Account> {
        // Opened before the copy, so that both share it.
        home.journal()?;
        Ok(Account { home: home.clone(), node, wallet: self.wallet.unlock()? })
    }
}

impl Account {
    /// Checks the deployed code.
    pub fn client<G: Playable>(&self, deployment: &Deployment, keys: Keys) -> Result<Client<G>> {
        let (keys, journal) = (Arc::new(keys), self.home.journal()?);
        self.node.persist(|| {
            let (chain, wallet) = (self.node.chain.clone(), self.wallet.clone());
            let client =
                Client::new(chain, deployment.clone(), keys.clone(), journal.clone(), wallet)?;
            Ok(client.with_proxy(self.home.proxy))
        })
    }

    /// The keys were checked when the stake was paid, and their digest shows that these are they.
    pub fn resume<G: Playable>(&self, invitation: Invitation) -> Result<Driver<G>> {
        let keys = match invitation.keys.is_zero() {
            true => super::local::development_keys(&self.home, &Blueprint::of::<G>())?,
            false => Keys::of(&self.home.vault()?.get(invitation.keys)?, &Blueprint::of::<G>())?,
        };
        let mut client = self.client(&invitation.deployment(), keys)?;
        if self.home.journal()?.budget_in(invitation.context(), self.wallet.address())?.is_none() {
            client = client.with_gas_plan(self.adopt::<G>(&invitation)?);
        }
        client.resume(invitation)
    }

    /// Takes on a match that has no gas budget, as those of the first release have not. It gives a
    /// budget with which the match can be played out.
    fn adopt<G: Playable>(&self, invitation: &Invitation) -> Result<Plan> {
        let (terms, vault) = (&invitation.terms, self.home.vault()?);
        if !invitation.keys.is_zero()
            && !vault.has_verified(&vault.get(invitation.keys)?, &Blueprint::of::<G>())?
        {
            note(format!(
                "This match's keys have not passed this release's checks, and may be forgeable. Run `{FOG} keys verify {:?}`, and if that fails, `{FOG} cancel` any offer on them.",
                vault.path(invitation.keys)
            ));
        }
        let most_gas = G::most_gas(terms.seats, &terms.config);
        let cost =
            self.node.persist(|| gas::longest_game(&self.node, most_gas, terms.has_channel()))?;
        let enough = gas::least_budget(cost).min(U256::from(gas::MOST_UNASKED));
        Ok(Plan { limit: terms.at_risk().max(enough), gas: cost.gas })
    }
}

/// Asks, unless `--yes` has answered.
pub fn confirm(question: &str, yes: bool) -> Result<()> {
    if yes {
        return Ok(());
    }
    ensure!(io::stdin().is_terminal(), "nothing was sent: pass --yes to agree without a terminal");
    write!(io::stderr(), "{question} [y/N] ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    ensure!(["y", "yes"].contains(&&*answer.trim().to_lowercase()), "nothing was sent");
    Ok(())
}
