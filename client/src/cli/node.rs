//! The node that a command talks to.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::chain::{Chain, Network, Profile, Url, is_loopback};
use fogbound_core::clock;
use fogbound_core::retry::{self, Retryable};
use fogbound_core::text::with_causes;
use fogbound_core::units::span;
use fogbound_net::Rpc;
use pollster::FutureExt;

use crate::terminal::note;

/// The flag that names a node.
#[derive(Args)]
pub struct NodeOptions {
    /// The node, as an https, http, wss or ws address
    #[arg(long, value_name = "URL", env = "ETH_RPC_URL", hide_env_values = true)]
    pub rpc_url: Option<String>,
}

/// A node that has answered.
pub struct Node {
    /// Its chain.
    pub chain: Arc<dyn Chain>,
    /// The waits that suit that chain, and its name.
    pub profile: Profile,
}

impl NodeOptions {
    /// Connects to the node that was named.
    pub fn connect(&self) -> Result<Node> {
        let url = self.rpc_url.as_deref().context("name a node with --rpc-url or ETH_RPC_URL")?;
        let chain = Rpc::connect(parse_url(url)?, clock::system()).block_on()?;
        Ok(Node { profile: chain.profile(), chain: Arc::new(chain) })
    }
}

/// Reads a node's address. An error leaves the address out, since it may hold a credential.
pub(super) fn parse_url(text: &str) -> Result<Url> {
    let text = text.trim();
    let with = |scheme: &str| format!("{scheme}{text}").parse::<Url>().ok();
    // Without a scheme, only a request that stays on this machine goes unencrypted.
    let bare = || with("http://").filter(is_loopback).or_else(|| with("https://"));
    let url = if text.contains("://") { with("") } else { bare() };
    url.context("--rpc-url is not a URL such as http://127.0.0.1:8545")
}

impl Node {
    /// The id of its chain.
    pub fn chain_id(&self) -> u64 {
        self.chain.network().chain_id
    }

    /// Runs `work` to its end, and [again](retry::persist) while the node fails or a transaction is slow.
    /// The work must be safe to repeat.
    pub fn persist<T, E: Retryable>(
        &self,
        work: impl AsyncFnMut() -> Result<T, E>,
    ) -> Result<T, E> {
        let report = |error: &E| note(format!("Trying again: {}", with_causes(error)));
        retry::persist(&*clock::system(), self.profile.poll(), report, work).block_on()
    }

    /// Fails unless `what`, which is on the chain with this id, is on this node's chain.
    pub(super) fn expect_chain(&self, what: &str, chain_id: u64) -> Result<()> {
        let wanted = Profile::of(Network { chain_id, local: false }).name;
        let here = &self.profile.name;
        ensure!(
            chain_id == self.chain_id(),
            "wrong chain: {what} is on {wanted}, but the node is on {here}"
        );
        Ok(())
    }

    /// Warns somebody who has just been told how things stood at the chain's `time`, if that is long ago.
    pub(super) fn warn_of_lag(&self, time: u64) {
        if let Some(lag) = self.profile.lag(time, clock::system().now()).filter(|_| time > 0) {
            let lag = span(lag.as_secs());
            note(format!(
                "That was {lag} ago, and the node has nothing newer. Your clock may be running: use another node."
            ));
        }
    }
}
