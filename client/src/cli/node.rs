//! The node that a command talks to.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fogbound_core::chain::{Chain, ChainError, Network, Profile, Url, is_loopback};
use fogbound_core::clock;
use fogbound_core::retry::{self, COMMAND_RETRY_TIME, Retryable};
use fogbound_core::text::with_causes;
use fogbound_core::units::span;
use fogbound_net::Rpc;
use pollster::FutureExt;

use super::home::Home;
use crate::terminal::note;
use crate::words::warnings::BELL;

pub(super) const NO_NODE: &str = "name a node with --rpc-url or ETH_RPC_URL";

/// The flag that names a node, or several of one chain.
#[derive(Args, Clone, PartialEq, Eq)]
pub struct NodeOptions {
    /// The node, as an https, http, wss or ws address. Repeat it for more, so that one may fail [default: the one that `setup` remembers]
    #[arg(long, value_name = "URL", env = "ETH_RPC_URL", hide_env_values = true)]
    pub rpc_url: Vec<String>,
}

/// A node that has answered, or several of which one has.
#[derive(Clone)]
pub struct Node {
    /// Its chain.
    pub chain: Arc<dyn Chain>,
    /// The waits that suit that chain, and its name.
    pub profile: Profile,
    pub(super) urls: Vec<Url>,
    /// How long [`Self::persist`] goes on trying.
    patience: Duration,
}

impl NodeOptions {
    /// Whether a node was named.
    pub fn is_named(&self) -> bool {
        self.rpc_url.iter().any(|text| !text.trim().is_empty())
    }

    /// The nodes that were named, or else those that `fog setup` remembers.
    pub fn or_remembered(&self, home: &Home) -> Result<Self> {
        Ok(if self.is_named() { self.clone() } else { Self { rpc_url: home.settings()?.nodes } })
    }

    /// The addresses, each once. A variable holds several with spaces between them.
    pub(super) fn urls(&self) -> Result<Vec<Url>> {
        let mut urls = Vec::new();
        for url in self.rpc_url.iter().flat_map(|text| text.split_whitespace()).map(parse_url) {
            let url = url?;
            if !urls.contains(&url) {
                urls.push(url);
            }
        }
        ensure!(!urls.is_empty(), NO_NODE);
        Ok(urls)
    }

    /// Connects to the nodes that were named.
    pub fn connect(&self) -> Result<Node> {
        Ok(Node::connect(&self.urls()?, &[]).block_on()?)
    }
}

/// Runs `work` again after each `pause`, for up to `patience`, while a node fails. It says why, and rings if a
/// stake is at risk.
pub(super) async fn persist_for<T, E: Retryable>(
    patience: Duration,
    pause: Duration,
    work: impl AsyncFnMut() -> Result<T, E>,
) -> Result<T, E> {
    let bell = if patience == Duration::MAX && io::stderr().is_terminal() { BELL } else { "" };
    let report = |error: &E| note(format!("{bell}Trying again: {}", with_causes(error)));
    retry::persist_for(patience, &*clock::system(), pause, report, work).await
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
    /// Connects. If the nodes are on different chains, those on an `expected` one count.
    pub(super) async fn connect(urls: &[Url], expected: &[u64]) -> Result<Self, ChainError> {
        let chain = Rpc::connect_all(urls, expected, clock::system()).await?;
        Ok(Self {
            profile: chain.profile(),
            chain,
            urls: urls.to_vec(),
            patience: COMMAND_RETRY_TIME,
        })
    }

    /// Makes [`Self::persist`] go on for at least this long.
    pub(super) fn with_patience(self, patience: Duration) -> Self {
        Self { patience: self.patience.max(patience), ..self }
    }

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
        persist_for(self.patience, self.profile.poll(), work).block_on()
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
                "The node's newest block is {lag} old by this machine's clock. Your time may be running: use another node."
            ));
        }
    }
}
