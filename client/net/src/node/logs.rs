//! Reads events from a node that caps the blocks, or the events, of one request.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use alloy::primitives::{Address, U64};
use alloy::providers::Provider;
use alloy::rpc::types::{self, Filter};
use fogbound_core::chain::{ChainError, Log, Selection};
use serde::Deserialize;

use super::connection::Connection;
use super::delivery::receipt_as;
use super::failure::{is_refusal, is_too_large};

/// How many full pages of logs are read before a wider one is tried.
const PAGES_BEFORE_WIDENING: u64 = 16;
/// The blocks in a page of logs that is too small to be why a node did not answer.
const MODEST_PAGE: u64 = 100;

/// Reads logs page by page, and remembers how wide a page the node takes.
pub struct LogReader {
    /// The most blocks that a request for logs should span.
    page_width: AtomicU64,
    /// How many pages of logs have been read at the full width.
    full_pages: AtomicU64,
}

/// What matters here of a receipt.
#[derive(Debug, Deserialize)]
struct Receipt {
    logs: Vec<types::Log>,
}

impl LogReader {
    pub fn new() -> Self {
        Self { page_width: u64::MAX.into(), full_pages: 0.into() }
    }

    /// Reads the logs. Nodes cap the range and word the refusal as they like, so any refusal halves the page.
    pub async fn read(
        &self,
        node: &Connection,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        let filter = match selection {
            Selection::Subject(subject) => Filter::new().topic1(subject),
            Selection::Account(account) => Filter::new().topic2(account),
            Selection::Events(signatures) => Filter::new().event_signature(signatures.to_vec()),
        };
        let filter = filter.address(contract);
        let (mut first, last) = blocks.into_inner();
        let mut width = self.page_width.load(Ordering::Relaxed);
        let mut logs = Vec::new();
        while first <= last {
            let end = last.min(first.saturating_add(width - 1));
            let request = filter.clone().select(first..=end);
            let page = match node.ask_raw(async |node| node.get_logs(&request).await).await {
                Ok(page) => {
                    width = self.keep_width(width, end - first + 1);
                    page
                }
                Err(error) if end > first && is_refusal(&error) => {
                    width = (end - first).div_ceil(2);
                    continue;
                }
                Err(error) if is_too_large(&error) => {
                    // One crowded block says nothing about the next.
                    width = self.page_width.load(Ordering::Relaxed);
                    let mut page = logs_in_receipts(node, first).await?;
                    page.retain(|log| filter.matches(&log.inner));
                    page
                }
                Err(error) => {
                    // A wide page may be why the node did not answer in time.
                    if end - first > MODEST_PAGE {
                        self.page_width.store((end - first) / 2, Ordering::Relaxed);
                    }
                    return Err(node.translate(&error));
                }
            };
            let mined = page.into_iter().filter(|log| !log.removed);
            logs.extend(
                mined.map(|log| Log {
                    block: log.block_number.unwrap_or(end),
                    data: log.inner.data,
                }),
            );
            first = end + 1;
        }
        Ok(logs)
    }

    /// Notes that a page of `blocks` was served at this width, and gives the width for the next. Only a
    /// width that has worked is kept, or an outage would leave it at one.
    fn keep_width(&self, mut width: u64, blocks: u64) -> u64 {
        if blocks == width {
            let pages = self.full_pages.fetch_add(1, Ordering::Relaxed) + 1;
            if pages.is_multiple_of(PAGES_BEFORE_WIDENING) {
                width = width.saturating_mul(2);
            }
        }
        self.page_width.store(width, Ordering::Relaxed);
        width
    }
}

/// All logs of one block, from its receipts. Anybody can fill a block with more events of a match than a
/// node gives in one answer, but no node refuses a receipt.
async fn logs_in_receipts(node: &Connection, number: u64) -> Result<Vec<types::Log>, ChainError> {
    let all = node.ask(async |node| {
        node.raw_request("eth_getBlockReceipts".into(), [U64::from(number)]).await
    });
    let receipts: Vec<Receipt> = match all.await {
        Ok(Some(receipts)) => receipts,
        // Not every node has that method, or serves it for a large block.
        Ok(None) | Err(_) => {
            let block =
                node.ask(async |node| node.get_block_by_number(number.into()).await).await?;
            let mut receipts = Vec::new();
            for hash in block.ok_or_else(ChainError::lacking_block)?.transactions.hashes() {
                receipts.push(receipt_as(node, hash).await?.ok_or_else(ChainError::lacking_block)?);
            }
            receipts
        }
    };
    Ok(receipts.into_iter().flat_map(|receipt| receipt.logs).collect())
}
