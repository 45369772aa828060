use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use alloy::eips::{BlockId, BlockNumberOrTag};
use alloy::primitives::{Address, Bytes, U256};
use alloy::providers::Provider;
use alloy::rpc::types::{Filter, TransactionRequest};
use reqwest::Url;
use serde_json::Value;

use super::connection::{Connection, is_loopback, is_refusal};
use super::sender::Sender;
use super::{
    Block, Chain, ChainError, Log, Network, Profile, Receipt, Selection, Transaction, Wallet,
};

/// After this many full pages of logs, a wider one is tried.
const PAGES_BEFORE_WIDENING: u64 = 16;
const MODEST_PAGE: u64 = 100;

/// A node behind JSON-RPC, over HTTP or a WebSocket. It installs no filter or subscription, which a
/// restarted node would forget.
pub struct Rpc {
    node: Connection,
    network: Network,
    sender: Sender,
    /// The most blocks that a request for logs should span, and the pages read at that width.
    page_width: AtomicU64,
    full_pages: AtomicU64,
}

impl Rpc {
    /// Connects, and asks for the chain id.
    pub fn connect(url: Url) -> Result<Self, ChainError> {
        let (local, node) = (is_loopback(&url), Connection::new(url)?);
        let chain_id = node.ask(async |node| node.get_chain_id().await)?;
        let network = Network { chain_id, local };
        let profile = Profile::of(network);
        let (patience, poll) = (profile.patience(), profile.poll());
        let sender = Sender { chain_id, patience, poll, stuck: Default::default() };
        Ok(Self { node, network, sender, page_width: u64::MAX.into(), full_pages: 0.into() })
    }

    /// Sets how long to wait for a receipt, instead of three blocks.
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.sender.patience = patience;
        self
    }

    /// Makes any JSON-RPC request.
    pub fn request(&self, method: &str, parameters: Value) -> Result<Value, ChainError> {
        self.node.ask(async |node| node.raw_request(method.to_owned().into(), &parameters).await)
    }

    /// The wei that a unit of gas costs now.
    pub fn gas_price(&self) -> Result<U256, ChainError> {
        self.node.ask(async |node| node.get_gas_price().await).map(U256::from)
    }

    fn header(&self, block: BlockNumberOrTag) -> Result<Option<Block>, ChainError> {
        let header =
            self.node.ask(async |node| node.get_block_by_number(block).await)?.map(|b| b.header);
        Ok(header.map(|h| Block { number: h.number, hash: h.hash, timestamp: h.timestamp }))
    }
}

impl Chain for Rpc {
    fn network(&self) -> Network {
        self.network
    }

    fn head(&self) -> Result<Block, ChainError> {
        let head = self.header(BlockNumberOrTag::Latest)?;
        head.ok_or_else(|| ChainError::Node("the node has no blocks".into()))
    }

    fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        self.header(number.into())
    }

    /// A development node mines only on demand, so its newest block can be hours old.
    fn now(&self) -> Result<u64, ChainError> {
        let pending = self.network.is_development().then(|| self.header(BlockNumberOrTag::Pending));
        match pending {
            Some(Ok(Some(pending))) => Ok(pending.timestamp),
            _ => Ok(self.head()?.timestamp),
        }
    }

    fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        let request = TransactionRequest::default().to(to).input(data.into());
        let block = at.map_or(BlockId::latest(), |at| at.hash.into());
        self.node.ask(async |node| node.call(request.clone()).block(block).await)
    }

    fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        self.sender.send(&self.node, from, transaction)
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
