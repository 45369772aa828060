//! What is known of each chain.
//!
//! Sepolia's figures are from eth-clients/sepolia and Ethereum's 12-second slot. Those of Base and
//! OP are from their entries in the Superchain registry. None of them prescribes confirmations: one
//! block on top outlasts Ethereum's usual reorg, and Base reports next to none.

use std::time::Duration;

use super::Network;

/// The defaults for one chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// What people call it.
    pub name: String,
    /// Seconds from one block to the next.
    pub block_time: u32,
    /// The fewest blocks, its own included, that a move needs before it is answered.
    pub confirmations: u8,
    /// The address of its block explorer.
    pub explorer: Option<&'static str>,
    network: Network,
}

impl Profile {
    /// An unknown chain is taken to be as slow as Ethereum, and a little less final.
    pub fn of(network: Network) -> Self {
        let (name, block_time, confirmations, explorer) = match network.chain_id {
            11_155_111 => ("Sepolia".into(), 12, 2, Some("https://sepolia.etherscan.io")),
            84_532 => ("Base Sepolia".into(), 2, 2, Some("https://sepolia-explorer.base.org")),
            11_155_420 => {
                ("OP Sepolia".into(), 2, 2, Some("https://sepolia-optimistic.etherscan.io"))
            }
            _ if network.is_development() => ("local anvil".into(), 12, 1, None),
            id => (format!("chain {id}"), 12, 3, None),
        };
        Self { name, block_time, confirmations, explorer, network }
    }

    /// The fewest seconds for a round: the confirmations get half, and a transaction needs time to
    /// be replaced.
    pub fn shortest_clock(&self, confirmations: u8) -> u32 {
        let blocks = 2 * u32::from(confirmations) + 6;
        if self.network.is_development() { 1 } else { (blocks * self.block_time).max(60) }
    }

    /// How often to ask the node for news.
    pub fn poll(&self) -> Duration {
        let remote = (Duration::from_secs(self.block_time.into()) / 6).max(Duration::from_secs(1));
        if self.network.local { Duration::from_millis(50) } else { remote }
    }

    /// How long to wait for a transaction before bidding more.
    pub fn patience(&self) -> Duration {
        Duration::from_secs((3 * self.block_time).into())
    }

    /// How far a block of this time is behind this machine's clock, if that is suspiciously far.
    pub fn lag(&self, timestamp: u64) -> Option<Duration> {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let lag = now.saturating_sub(timestamp);
        let usual = self.network.is_development() || lag <= u64::from(30 + 5 * self.block_time);
        (!usual).then(|| Duration::from_secs(lag))
    }

    /// The explorer's page for a `tx` or an `address`, or else just the value.
    pub fn link(&self, kind: &str, value: impl std::fmt::Display) -> String {
        self.explorer.map_or_else(|| value.to_string(), |site| format!("{site}/{kind}/{value}"))
    }
}
