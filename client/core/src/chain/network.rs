//! Which chain a node serves, and where that node is.

use std::net::IpAddr;

use alloy_chains::NamedChain;
use url::Url;

/// The chain id of anvil, and of the embedded chain.
pub const DEVELOPMENT_CHAIN_ID: u64 = NamedChain::AnvilHardhat as u64;

/// Which chain this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Network {
    /// Its EIP-155 id.
    pub chain_id: u64,
    /// Whether it is in this process or on this machine's loopback interface.
    pub local: bool,
}

impl Network {
    /// Whether its money is certainly play money.
    pub fn is_development(&self) -> bool {
        self.local && self.chain_id == DEVELOPMENT_CHAIN_ID
    }
}

/// Whether `url` names this machine by a loopback address or as `localhost`.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
