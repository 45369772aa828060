//! The engine's requests to a chain, as JSON-RPC.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use alloy::eips::{BlockId, BlockNumberOrTag, RpcBlockHash};
use alloy::primitives::{Address, Bytes, U256};
use alloy::providers::Provider;
use alloy::rpc::types::TransactionRequest;
use async_trait::async_trait;
use fogbound_core::chain::{
    Block, Chain, ChainError, Cost, Log, Network, Nodes, Profile, Proved, Receipt, Selection,
    Transaction, Url, Wallet, is_loopback,
};
use fogbound_core::clock::Clock;
use serde_json::Value;

use super::connection::Connection;
use super::delivery::Pace;
use super::logs::LogReader;
use super::sender::Sender;
use super::survey::{self, header, survey};
use super::{market, proof};

/// The most nodes that are used together. Each is asked as often as a single one would be.
const MOST_NODES: usize = 8;

/// A node behind JSON-RPC, over HTTP or a WebSocket. It installs no filter or subscription, which a
/// restarted node would forget.
///
/// Any executor can run its futures. One account's transactions are sent one after the other.
///
/// ```no_run
/// use fogbound_core::chain::Chain;
/// use fogbound_core::clock;
/// use fogbound_net::Rpc;
///
/// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
/// let node = Rpc::connect("http://127.0.0.1:8545".parse()?, clock::system()).await?;
/// println!("chain {} is at block {}", node.network().chain_id, node.head().await?.number);
/// # Ok(())
/// # }
/// ```
pub struct Rpc {
    connection: Arc<Connection>,
    /// Whether the node has said that it is on this network. One of several may be down at first.
    is_confirmed: AtomicBool,
    network: Network,
    profile: Profile,
    sender: Sender,
    logs: LogReader,
}

impl Rpc {
    /// Connects, asks for the chain id, and measures the chain's pace.
    pub async fn connect(url: Url, clock: Arc<dyn Clock>) -> Result<Self, ChainError> {
        Ok(Self::connect_each(&[url], &[], clock).await?.remove(0))
    }

    /// Connects to one node, or to several as [`Nodes`], of which one must answer. All get each transaction.
    ///
    /// If they are on different chains, one with an `expected` id stands, and then the one that most are on.
    pub async fn connect_all(
        urls: &[Url],
        expected: &[u64],
        clock: Arc<dyn Clock>,
    ) -> Result<Arc<dyn Chain>, ChainError> {
        let nodes = Self::connect_each(urls, expected, clock.clone()).await?.into_iter();
        let mut nodes: Vec<Arc<dyn Chain>> = nodes.map(|node| Arc::new(node) as _).collect();
        Ok(if nodes.len() == 1 { nodes.remove(0) } else { Arc::new(Nodes::new(nodes, clock)) })
    }

    /// Connects as [`Self::connect_all`] does, and gives the nodes one by one.
    pub async fn connect_each(
        urls: &[Url],
        expected: &[u64],
        clock: Arc<dyn Clock>,
    ) -> Result<Vec<Self>, ChainError> {
        if !(1..=MOST_NODES).contains(&urls.len()) {
            return Err(ChainError::NodeCount(MOST_NODES));
        }
        let connect = |url: &Url| Connection::new(url.clone(), clock.clone()).map(Arc::new);
        let connections = urls.iter().map(connect).collect::<Result<Vec<_>, _>>()?;
        let found = survey(&connections, urls.iter().all(is_loopback), expected).await?;
        let profile = &found.profile;
        let pace = Pace { receipt_timeout: profile.receipt_timeout(), poll: profile.poll() };
        let node = |place: usize| {
            let mut others = connections.clone();
            Self {
                connection: others.remove(place),
                is_confirmed: found.confirmed.contains(&place).into(),
                network: found.network,
                profile: profile.clone(),
                sender: Sender::new(found.network.chain_id, pace, others),
                logs: LogReader::new(),
            }
        };
        Ok((0..urls.len()).map(node).collect())
    }

    /// Sets how long to wait for a receipt, instead of three blocks.
    #[cfg(feature = "testing")]
    pub fn with_receipt_timeout(mut self, timeout: std::time::Duration) -> Self {
        self.sender.pace.receipt_timeout = timeout;
        self
    }

    /// The connection, once the node has said that it is on this network.
    async fn node(&self) -> Result<&Connection, ChainError> {
        if !self.is_confirmed.load(Ordering::Relaxed) {
            let chain_id = survey::chain_id(&self.connection).await?;
            if chain_id != self.network.chain_id {
                return Err(ChainError::Node(format!("one node is on chain {chain_id}")));
            }
            self.is_confirmed.store(true, Ordering::Relaxed);
        }
        Ok(&self.connection)
    }

    /// Makes any JSON-RPC request.
    pub async fn request(&self, method: &str, parameters: Value) -> Result<Value, ChainError> {
        self.connection
            .ask(async |node| node.raw_request(method.to_owned().into(), &parameters).await)
            .await
    }
}

#[async_trait(?Send)]
impl Chain for Rpc {
    fn network(&self) -> Network {
        self.network
    }

    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    async fn head(&self) -> Result<Block, ChainError> {
        let head = header(self.node().await?, BlockNumberOrTag::Latest).await?;
        head.ok_or_else(|| ChainError::Node("the node has no blocks".into()))
    }

    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        header(self.node().await?, number.into()).await
    }

    async fn now(&self) -> Result<u64, ChainError> {
        // Where blocks come only on demand, the newest can be hours old.
        if self.profile.mines_on_demand
            && let Ok(Some(pending)) = header(self.node().await?, BlockNumberOrTag::Pending).await
        {
            return Ok(pending.timestamp);
        }
        Ok(self.head().await?.timestamp)
    }

    async fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        let request = TransactionRequest::default().to(to).input(data.into());
        // With the second field, a hash goes out as the object of EIP-1898. Hardhat takes no bare one.
        let by_hash = |at: Block| BlockId::Hash(RpcBlockHash::from_hash(at.hash, Some(false)));
        let block = at.map_or(BlockId::latest(), by_hash);
        self.node().await?.ask(async |node| node.call(request).block(block).await).await
    }

    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        self.sender.send(self.node().await?, from, &transaction).await
    }

    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        self.logs.read(self.node().await?, contract, selection, blocks).await
    }

    async fn prove(
        &self,
        contract: Address,
        slots: &[U256],
        height: u64,
    ) -> Result<Proved, ChainError> {
        proof::prove(self.node().await?, contract, slots, height).await
    }

    async fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        self.node().await?.ask(async |node| node.get_code_at(address).await).await
    }

    async fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.node().await?.ask(async |node| node.get_balance(address).await).await
    }

    async fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        self.sender.market.cost(self.node().await?, gas, bytes).await
    }

    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        let gas =
            market::estimate_next(self.node().await?, from, transaction, BlockId::latest()).await?;
        self.cost(gas, transaction.data.len() as u64).await
    }
}
