use std::collections::HashMap;
use std::error::Error;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{iter, thread};

use alloy::consensus::{SignableTransaction, Transaction as _, TxEip1559, TxEnvelope};
use alloy::eips::eip1559::Eip1559Estimation;
use alloy::eips::eip7825::MAX_TX_GAS_LIMIT_OSAKA;
use alloy::eips::{BlockId, BlockNumberOrTag, Encodable2718};
use alloy::primitives::{Address, B256, Bytes, U256};
use alloy::providers::{Provider, RootProvider};
use alloy::rpc::client::RpcClient;
use alloy::rpc::types::{Filter, Header, TransactionReceipt, TransactionRequest};
use alloy::signers::SignerSync;
use alloy::transports::http::reqwest;
pub use alloy::transports::http::reqwest::Url;
use alloy::transports::{TransportError, TransportResult};
use tokio::runtime::Runtime;

use super::{Block, Chain, ChainError, Log, Network, Receipt, Transaction, Wallet};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// After this long without a receipt, the caller looks at the chain again and decides anew.
const RECEIPT_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Whether `url` names this machine by a loopback address or as `localhost`.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// A node behind HTTP JSON-RPC. It keeps no nonce and installs no filter, which a failed request
/// or a restarted node could spoil.
pub struct Rpc {
    provider: RootProvider,
    runtime: Runtime,
    network: Network,
    url: Url,
    patience: Duration,
    /// For each account, the nonce and fees of a transaction that the next one must outbid.
    stuck: Mutex<HashMap<Address, (u64, Eip1559Estimation)>>,
}

impl Rpc {
    /// Connects, and asks for the chain id.
    pub fn connect(url: Url) -> Result<Self, ChainError> {
        let local = is_loopback(&url);
        _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect or a proxy could take a loopback address off this machine.
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let client = if local { client.no_proxy() } else { client };
        let client = client.timeout(REQUEST_TIMEOUT).build().map_err(node_error)?;
        let mut rpc = Self {
            provider: RootProvider::new(RpcClient::new_http_with_client(client, url.clone())),
            runtime: tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .map_err(node_error)?,
            network: Network { chain_id: 0, local },
            url,
            stuck: Mutex::default(),
            patience: RECEIPT_TIMEOUT,
        };
        rpc.network.chain_id = rpc.wait(rpc.provider.get_chain_id())?;
        Ok(rpc)
    }

    /// Sets how long to wait for a receipt. It should be several blocks, and is 30 s by default.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Makes any JSON-RPC request.
    pub fn request(
        &self,
        method: &str,
        parameters: serde_json::Value,
    ) -> Result<serde_json::Value, ChainError> {
        self.wait(self.provider.raw_request(method.to_owned().into(), parameters))
    }

    fn block_on<F: IntoFuture>(&self, request: F) -> F::Output {
        self.runtime.block_on(async { request.await })
    }

    fn wait<T>(
        &self,
        request: impl IntoFuture<Output = TransportResult<T>>,
    ) -> Result<T, ChainError> {
        self.block_on(request).map_err(|error| self.translate(&error))
    }

    /// The message leaves out the URL's path and query, which often hold a credential, and any
    /// control codes that the node sent.
    fn translate(&self, error: &TransportError) -> ChainError {
        let response = error.as_error_resp();
        if let Some(revert) = response.filter(|response| response.message.contains("revert")) {
            return ChainError::Reverted(revert.as_revert_data().unwrap_or_default());
        }
        let causes = iter::successors(Some(error as &dyn Error), |&error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let origin = self.url.origin().ascii_serialization();
        let cause = cause.replace(self.url.as_str(), &origin).replace(char::is_control, " ");
        ChainError::Node(format!("the node at {origin} failed: {cause:.300}"))
    }

    fn header(&self, block: BlockNumberOrTag) -> Result<Option<Header>, ChainError> {
        Ok(self.wait(self.provider.get_block_by_number(block))?.map(|block| block.header))
    }

    fn latest(&self) -> Result<Header, ChainError> {
        self.header(BlockNumberOrTag::Latest)?.ok_or_else(|| node_error("the node has no blocks"))
    }

    /// The pending state may hold the very transaction that this one replaces, so the latest comes
    /// first. But only the pending block of an idle development node has the true time.
    fn estimate(&self, request: TransactionRequest) -> Result<u64, ChainError> {
        let at = |block| self.wait(self.provider.estimate_gas(request.clone()).block(block));
        at(BlockId::latest()).or_else(|error| at(BlockId::pending()).map_err(|_| error))
    }

    fn sign(&self, from: &Wallet, transaction: Transaction) -> Result<TxEnvelope, ChainError> {
        let Transaction { to, data, value, gas, spare_gas } = transaction;
        let gas_limit = match gas {
            Some(gas) => gas,
            None => {
                let request = TransactionRequest { to: Some(to.into()), ..Default::default() };
                let request = request.from(from.address()).value(value).input(data.clone().into());
                let estimate = self.estimate(request)?;
                estimate.saturating_add(estimate / 8 + spare_gas).min(MAX_TX_GAS_LIMIT_OSAKA)
            }
        };
        // The mined count, not the pending one: a second try must replace the first.
        let nonce = self.wait(self.provider.get_transaction_count(from.address()).latest())?;
        let market = self.wait(self.provider.estimate_eip1559_fees())?;
        let stuck = self.stuck().get(&from.address()).copied().filter(|stuck| stuck.0 == nonce);
        let fees = stuck.map_or(market, |(_, fees)| outbid(fees, market));
        let unsigned = TxEip1559 {
            chain_id: self.network.chain_id,
            nonce,
            gas_limit,
            max_fee_per_gas: fees.max_fee_per_gas,
            max_priority_fee_per_gas: fees.max_priority_fee_per_gas,
            to: to.into(),
            value,
            input: data,
            access_list: Default::default(),
        };
        let signature = from.sign_hash_sync(&unsigned.signature_hash()).map_err(node_error)?;
        Ok(unsigned.into_signed(signature).into())
    }

    fn stuck(&self) -> MutexGuard<'_, HashMap<Address, (u64, Eip1559Estimation)>> {
        self.stuck.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, signed: &TxEnvelope) -> Result<TransactionReceipt, ChainError> {
        // The reply may be what was lost, or the node may hold this from an earlier try.
        if let Err(error) = self.broadcast(signed)
            && self.knows(*signed.tx_hash()) == Ok(false)
        {
            return Err(error);
        }
        self.receipt(signed)
    }

    fn broadcast(&self, signed: &TxEnvelope) -> Result<(), ChainError> {
        self.wait(self.provider.send_raw_transaction(&signed.encoded_2718())).map(drop)
    }

    fn knows(&self, hash: B256) -> Result<bool, ChainError> {
        Ok(self.wait(self.provider.get_transaction_by_hash(hash))?.is_some())
    }

    /// Asks by hash and not block by block, so blocks that arrive together hide nothing.
    fn receipt(&self, signed: &TxEnvelope) -> Result<TransactionReceipt, ChainError> {
        let (hash, started) = (*signed.tx_hash(), Instant::now());
        let mut pause = Duration::from_millis(1);
        while started.elapsed() < self.patience {
            // A failed poll says nothing about the transaction, so keep asking.
            if let Ok(Some(receipt)) = self.wait(self.provider.get_transaction_receipt(hash)) {
                return Ok(receipt);
            }
            if pause == LONGEST_PAUSE && self.knows(hash) == Ok(false) {
                _ = self.broadcast(signed);
            }
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
        Err(ChainError::Unsettled(hash))
    }
}

/// Nodes replace a transaction only if both of its fees rise by a tenth. Bidding stops at ten
/// times the market, so that a node that refuses everything cannot drain the account.
fn outbid(stuck: Eip1559Estimation, market: Eip1559Estimation) -> Eip1559Estimation {
    let ceiling = market.max_fee_per_gas.saturating_mul(10);
    let raise = |old: u128, market: u128| (old + old / 8 + 1).max(market).min(ceiling);
    Eip1559Estimation {
        max_fee_per_gas: raise(stuck.max_fee_per_gas, market.max_fee_per_gas),
        max_priority_fee_per_gas: raise(
            stuck.max_priority_fee_per_gas,
            market.max_priority_fee_per_gas,
        ),
    }
}

fn node_error(error: impl ToString) -> ChainError {
    ChainError::Node(error.to_string())
}

fn block_of(header: Header) -> Block {
    Block { number: header.number, hash: header.hash, timestamp: header.timestamp }
}

impl Chain for Rpc {
    fn network(&self) -> Network {
        self.network
    }

    fn head(&self) -> Result<Block, ChainError> {
        self.latest().map(block_of)
    }

    fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        Ok(self.header(number.into())?.map(block_of))
    }

    /// A development node mines only on demand, so its newest block can be hours old. Not every
    /// node serves a pending block.
    fn now(&self) -> Result<u64, ChainError> {
        match self.header(BlockNumberOrTag::Pending) {
            Ok(Some(pending)) => Ok(pending.timestamp),
            _ => Ok(self.latest()?.timestamp),
        }
    }

    fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        let request = TransactionRequest::default().to(to).input(data.into());
        self.wait(
            self.provider.call(request).block(at.map_or(BlockId::latest(), |at| at.hash.into())),
        )
    }

    fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        let signed = self.sign(from, transaction)?;
        let receipt = self.deliver(&signed).inspect_err(|error| {
            if matches!(error, ChainError::Unsettled(_))
                || error.to_string().contains("underpriced")
            {
                let fees = Eip1559Estimation {
                    max_fee_per_gas: signed.max_fee_per_gas(),
                    max_priority_fee_per_gas: signed.priority_fee_or_price(),
                };
                self.stuck().insert(from.address(), (signed.nonce(), fees));
            }
        })?;
        Ok(Receipt {
            success: receipt.status(),
            gas: receipt.gas_used,
            fee: U256::from(receipt.gas_used) * U256::from(receipt.effective_gas_price),
            created: receipt.contract_address,
        })
    }

    /// Nodes cap the range and word the refusal as they like, so any refusal halves the page.
    fn logs(
        &self,
        contract: Address,
        subject: B256,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        let (mut first, last) = blocks.into_inner();
        let mut reach = last.saturating_sub(first);
        let mut logs = Vec::new();
        while first <= last {
            let end = last.min(first + reach);
            let filter = Filter::new().address(contract).topic1(subject).select(first..=end);
            match self.block_on(self.provider.get_logs(&filter)) {
                Ok(page) => {
                    let mined = page.into_iter().filter(|log| !log.removed);
                    logs.extend(mined.map(|log| Log {
                        block: log.block_number.unwrap_or(end),
                        data: log.inner.data,
                    }));
                    first = end + 1;
                }
                Err(error) if reach > 0 && is_refusal(&error) => reach /= 2,
                Err(error) => return Err(self.translate(&error)),
            }
        }
        Ok(logs)
    }

    fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        self.wait(self.provider.get_code_at(address))
    }

    fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.wait(self.provider.get_balance(address))
    }
}

/// Whether the node answered, and not just to slow us down. Some refuse in JSON-RPC, and some with
/// an HTTP status.
fn is_refusal(error: &TransportError) -> bool {
    const TOO_MANY_REQUESTS: u16 = 429;
    let status =
        error.as_transport_err().and_then(|kind| kind.as_http_error()).map(|http| http.status);
    let code = error.as_error_resp().map(|response| response.code);
    status.map(i64::from).or(code).is_some_and(|code| code != i64::from(TOO_MANY_REQUESTS))
}
