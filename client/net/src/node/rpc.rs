use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use alloy::eips::{BlockId, BlockNumberOrTag, RpcBlockHash};
use alloy::primitives::{Address, Bytes, U256};
use alloy::providers::Provider;
use alloy::rpc::types::{Filter, TransactionRequest};
use reqwest::Url;
use serde_json::Value;

use super::connection::{Connection, is_loopback, is_refusal};
use super::delivery::Pace;
use super::market::{self, Cost};
use super::sender::Sender;
use super::{
    Block, Chain, ChainError, Log, Network, Profile, Receipt, Selection, Transaction, Wallet,
};

/// After this many full pages of logs, a wider one is tried.
const PAGES_BEFORE_WIDENING: u64 = 16;
const MODEST_PAGE: u64 = 100;
/// The blocks in each of the two stretches over which the chain's pace is measured.
const STRETCH: u64 = 500;
/// Timestamps are whole seconds, so a stretch of fewer than these says too little.
const SHORTEST_STRETCH: u64 = 4;

/// A node behind JSON-RPC, over HTTP or a WebSocket. It installs no filter or subscription, which a
/// restarted node would forget.
pub struct Rpc {
    node: Connection,
    network: Network,
    profile: Profile,
    sender: Sender,
    /// The most blocks that a request for logs should span, and the pages read at that width.
    page_width: AtomicU64,
    full_pages: AtomicU64,
}

impl Rpc {
    /// Connects, asks for the chain id, and measures the chain's pace.
    pub fn connect(url: Url) -> Result<Self, ChainError> {
        let (local, node) = (is_loopback(&url), Connection::new(url)?);
        let chain_id = node.ask(async |node| node.get_chain_id().await)?;
        let network = Network { chain_id, local };
        let mut profile = Profile::of(network);
        // A development node mines on demand, and has no pace.
        if !network.is_development()
            && let Some(block_time) = measure_block_time(&node)?
        {
            profile = profile.with_block_time(block_time);
        }
        let sender =
            Sender::new(chain_id, Pace { patience: profile.patience(), poll: profile.poll() });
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
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.sender.pace.patience = patience;
        self
    }

    /// Makes any JSON-RPC request.
    pub fn request(&self, method: &str, parameters: Value) -> Result<Value, ChainError> {
        self.node.ask(async |node| node.raw_request(method.to_owned().into(), &parameters).await)
    }

    /// What this much gas costs now, in transactions with this many bytes of data.
    pub fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        self.sender.market.cost(&self.node, gas, bytes)
    }

    /// What a transaction would cost now, by the node's estimate.
    pub fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        let gas = market::estimate_next(&self.node, from, transaction, BlockId::latest())?;
        self.cost(gas, transaction.data.len() as u64)
    }
}

fn header(node: &Connection, block: BlockNumberOrTag) -> Result<Option<Block>, ChainError> {
    let header = node.ask(async |node| node.get_block_by_number(block).await)?.map(|b| b.header);
    Ok(header.map(|h| Block { number: h.number, hash: h.hash, timestamp: h.timestamp }))
}

/// The time between blocks in the faster of two recent stretches, so that one outage does not count. It
/// is None for a chain that is too young to tell.
fn measure_block_time(node: &Connection) -> Result<Option<Duration>, ChainError> {
    let Some(mut later) = header(node, BlockNumberOrTag::Latest)? else { return Ok(None) };
    // The genesis block's time can lie long before the chain's start.
    let blocks = STRETCH.min(later.number.saturating_sub(1) / 2);
    if blocks < SHORTEST_STRETCH {
        return Ok(None);
    }
    let mut seconds = u64::MAX;
    for _ in 0..2 {
        let Some(earlier) = header(node, (later.number.saturating_sub(blocks)).into())? else {
            return Ok(None);
        };
        seconds = seconds.min(later.timestamp.saturating_sub(earlier.timestamp));
        later = earlier;
    }
    Ok((seconds >= SHORTEST_STRETCH).then(|| Duration::from_secs(seconds) / blocks as u32))
}

impl Chain for Rpc {
    fn network(&self) -> Network {
        self.network
    }

    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn head(&self) -> Result<Block, ChainError> {
        let head = header(&self.node, BlockNumberOrTag::Latest)?;
        head.ok_or_else(|| ChainError::Node("the node has no blocks".into()))
    }

    fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        header(&self.node, number.into())
    }

    /// A development node mines only on demand, so its newest block can be hours old.
    fn now(&self) -> Result<u64, ChainError> {
        let pending =
            self.network.is_development().then(|| header(&self.node, BlockNumberOrTag::Pending));
        match pending {
            Some(Ok(Some(pending))) => Ok(pending.timestamp),
            _ => Ok(self.head()?.timestamp),
        }
    }

    fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        let request = TransactionRequest::default().to(to).input(data.into());
        // With the second field, a hash goes out as the object of EIP-1898. Hardhat takes no bare one.
        let by_hash = |at: Block| BlockId::Hash(RpcBlockHash::from_hash(at.hash, Some(false)));
        let block = at.map_or(BlockId::latest(), by_hash);
        self.node.ask(async |node| node.call(request.clone()).block(block).await)
    }

    fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        self.sender.send(&self.node, from, &transaction)
    }

    /// Nodes cap the range and word the refusal as they like, so any refusal halves the page.
    fn logs(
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
        let (mut width, mut logs) = (self.page_width.load(Ordering::Relaxed), Vec::new());
        while first <= last {
            let end = last.min(first.saturating_add(width - 1));
            let filter = filter.clone().address(contract).select(first..=end);
            match self.node.ask_raw(async |node| node.get_logs(&filter).await) {
                Ok(page) => {
                    let mined = page.into_iter().filter(|log| !log.removed);
                    logs.extend(mined.map(|log| Log {
                        block: log.block_number.unwrap_or(end),
                        data: log.inner.data,
                    }));
                    if end - first == width - 1 {
                        let pages = self.full_pages.fetch_add(1, Ordering::Relaxed) + 1;
                        let widen = pages.is_multiple_of(PAGES_BEFORE_WIDENING);
                        width = if widen { width.saturating_mul(2) } else { width };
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

    fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        self.node.ask(async |node| node.get_code_at(address).await)
    }

    fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.node.ask(async |node| node.get_balance(address).await)
    }
}
