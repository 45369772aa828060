//! The engine's requests to a chain, as JSON-RPC.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use alloy::eips::{BlockId, BlockNumberOrTag, RpcBlockHash};
use alloy::primitives::{Address, Bytes, U256};
use alloy::providers::Provider;
use alloy::rpc::types::{Filter, TransactionRequest};
use async_trait::async_trait;
use fogbound_core::chain::{
    Block, Chain, ChainError, Cost, Log, Network, Profile, Receipt, Selection, Transaction, Url,
    Wallet, is_loopback,
};
use fogbound_core::clock::Clock;
use serde_json::Value;

use super::connection::Connection;
use super::delivery::Pace;
use super::failure::is_refusal;
use super::market;
use super::sender::Sender;

/// How many full pages of logs are read before a wider one is tried.
const PAGES_BEFORE_WIDENING: u64 = 16;
/// The blocks in a page of logs that is too small to be why a node did not answer.
const MODEST_PAGE: u64 = 100;
/// The blocks in each of the two stretches over which the chain's pace is measured.
const STRETCH: u64 = 500;
/// The fewest blocks, and the fewest seconds, of a stretch that says enough. Timestamps are whole seconds.
const SHORTEST_STRETCH: u64 = 4;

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
    node: Connection,
    network: Network,
    profile: Profile,
    sender: Sender,
    /// The most blocks that a request for logs should span.
    page_width: AtomicU64,
    /// How many pages of logs have been read at the full width.
    full_pages: AtomicU64,
}

impl Rpc {
    /// Connects, asks for the chain id, and measures the chain's pace.
    pub async fn connect(url: Url, clock: Arc<dyn Clock>) -> Result<Self, ChainError> {
        let local = is_loopback(&url);
        let node = Connection::new(url, clock)?;
        let chain_id = node.ask(async |node| node.get_chain_id().await).await?;
        let network = Network { chain_id, local };
        let mut profile = Profile::of(network);
        // A development node mines on demand, and has no pace.
        if !network.is_development()
            && let Some(block_time) = measure_block_time(&node).await?
        {
            profile = profile.with_block_time(block_time);
        }
        let pace = Pace { receipt_timeout: profile.receipt_timeout(), poll: profile.poll() };
        let sender = Sender::new(chain_id, pace);
        Ok(Self {
            node,
            network,
            profile,
            sender,
            page_width: u64::MAX.into(),
            full_pages: 0.into(),
        })
    }

    /// Sets how long to wait for a receipt, instead of three blocks.
    #[cfg(feature = "testing")]
    pub fn with_receipt_timeout(mut self, timeout: Duration) -> Self {
        self.sender.pace.receipt_timeout = timeout;
        self
    }

    /// Makes any JSON-RPC request.
    pub async fn request(&self, method: &str, parameters: Value) -> Result<Value, ChainError> {
        self.node
            .ask(async |node| node.raw_request(method.to_owned().into(), &parameters).await)
            .await
    }
}

async fn header(node: &Connection, block: BlockNumberOrTag) -> Result<Option<Block>, ChainError> {
    let header =
        node.ask(async |node| node.get_block_by_number(block).await).await?.map(|b| b.header);
    Ok(header.map(|h| Block { number: h.number, hash: h.hash, timestamp: h.timestamp }))
}

/// The time between blocks in the faster of two recent stretches, so that one outage does not count. It
/// is None for a chain that is too young to tell.
async fn measure_block_time(node: &Connection) -> Result<Option<Duration>, ChainError> {
    let Some(mut later) = header(node, BlockNumberOrTag::Latest).await? else { return Ok(None) };
    // The genesis block's time can lie long before the chain's start.
    let blocks = STRETCH.min(later.number.saturating_sub(1) / 2);
    if blocks < SHORTEST_STRETCH {
        return Ok(None);
    }
    let mut seconds = u64::MAX;
    for _ in 0..2 {
        let Some(earlier) = header(node, (later.number.saturating_sub(blocks)).into()).await?
        else {
            return Ok(None);
        };
        seconds = seconds.min(later.timestamp.saturating_sub(earlier.timestamp));
        later = earlier;
    }
    Ok((seconds >= SHORTEST_STRETCH).then(|| Duration::from_secs(seconds) / blocks as u32))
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
        let head = header(&self.node, BlockNumberOrTag::Latest).await?;
        head.ok_or_else(|| ChainError::Node("the node has no blocks".into()))
    }

    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        header(&self.node, number.into()).await
    }

    async fn now(&self) -> Result<u64, ChainError> {
        // A development node mines only on demand, so its newest block can be hours old.
        if self.network.is_development()
            && let Ok(Some(pending)) = header(&self.node, BlockNumberOrTag::Pending).await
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
        self.node.ask(async |node| node.call(request).block(block).await).await
    }

    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        self.sender.send(&self.node, from, &transaction).await
    }

    /// Reads the logs page by page. Nodes cap the range and word the refusal as they like, so any refusal halves the page.
    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        let filter = match selection {
            Selection::Subject(subject) => Filter::new().topic1(subject),
            Selection::Events(signatures) => Filter::new().event_signature(signatures.to_vec()),
        };
        let (mut first, last) = blocks.into_inner();
        let mut width = self.page_width.load(Ordering::Relaxed);
        let mut logs = Vec::new();
        while first <= last {
            let end = last.min(first.saturating_add(width - 1));
            let filter = filter.clone().address(contract).select(first..=end);
            match self.node.ask_raw(async |node| node.get_logs(&filter).await).await {
                Ok(page) => {
                    let mined = page.into_iter().filter(|log| !log.removed);
                    logs.extend(mined.map(|log| Log {
                        block: log.block_number.unwrap_or(end),
                        data: log.inner.data,
                    }));
                    if end - first == width - 1 {
                        let pages = self.full_pages.fetch_add(1, Ordering::Relaxed) + 1;
                        if pages.is_multiple_of(PAGES_BEFORE_WIDENING) {
                            width = width.saturating_mul(2);
                        }
                    }
                    // Only a width that has worked is kept, or an outage would leave it at one.
                    self.page_width.store(width, Ordering::Relaxed);
                    first = end + 1;
                }
                Err(error) if end > first && is_refusal(&error) => {
                    width = (end - first).div_ceil(2)
                }
                Err(error) => {
                    // A wide page may be why the node did not answer in time.
                    if end - first > MODEST_PAGE {
                        self.page_width.store((end - first) / 2, Ordering::Relaxed);
                    }
                    return Err(self.node.translate(&error));
                }
            }
        }
        Ok(logs)
    }

    async fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        self.node.ask(async |node| node.get_code_at(address).await).await
    }

    async fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.node.ask(async |node| node.get_balance(address).await).await
    }

    async fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        self.sender.market.cost(&self.node, gas, bytes).await
    }

    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        let gas = market::estimate_next(&self.node, from, transaction, BlockId::latest()).await?;
        self.cost(gas, transaction.data.len() as u64).await
    }
}
