//! The site's chains, each of which is connected to once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fogbound_core::chain::{Chain, Network, Profile, Url};
use fogbound_core::clock;
use fogbound_net::Rpc;

use super::protocol::ChainNodes;

/// The nodes that the site or the visitor has named.
pub struct Chains {
    named: Vec<ChainNodes>,
    /// All jobs share a connection, since it is what keeps two transactions from taking one nonce.
    connected: RefCell<HashMap<u64, Arc<dyn Chain>>>,
}

impl Chains {
    pub fn new(named: Vec<ChainNodes>) -> Self {
        Self { named, connected: RefCell::default() }
    }

    /// The chain with this id. It fails if no node of it answers.
    pub async fn get(&self, chain_id: u64) -> Result<Arc<dyn Chain>> {
        if let Some(chain) = self.connected.borrow().get(&chain_id) {
            return Ok(chain.clone());
        }
        let name = Profile::of(Network { chain_id, local: false }).name;
        let named = self.named.iter().find(|chain| chain.id == chain_id);
        let named = named.with_context(|| format!("this site names no node for {name}"))?;
        let urls: Result<Vec<Url>, _> = named.nodes.iter().map(|node| node.parse()).collect();
        let urls = urls.with_context(|| format!("the address of a node for {name} is no URL"))?;

        let chain = Rpc::connect_all(&urls, &[chain_id], clock::system()).await;
        let chain = chain.with_context(|| format!("no node for {name} can be reached"))?;
        let found = chain.profile().name;
        ensure!(chain.network().chain_id == chain_id, "the node for {name} is on {found}");
        Ok(self.connected.borrow_mut().entry(chain_id).or_insert(chain).clone())
    }
}
