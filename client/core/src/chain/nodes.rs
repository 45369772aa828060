//! Several nodes as one chain, for plain requests.

use std::ops::RangeInclusive;

use alloy::primitives::{Address, Bytes, U256};
use async_trait::async_trait;

use super::error::ChainError;
use super::group::{joint_failure, remoteness, successes};
use super::interface::{Block, Chain, Log, Nodes, Selection};
use super::network::Network;
use super::profile::Profile;
use super::transaction::{Cost, Receipt, Transaction, Wallet};

impl Nodes {
    /// The newest block of each node that answers, with its place. An old block does not end the wait for the
    /// others, or a node that has stopped would crowd out one that is slow.
    pub(crate) async fn heads(&self) -> Result<Vec<(usize, Block)>, ChainError> {
        let requests = self.members().iter().map(|node| node.head());
        let is_enough =
            |head: &Block| self.profile().mines_on_demand || self.is_recent(head.timestamp);
        successes(self.ask_each(requests, is_enough).await)
    }

    /// Whether a node whose newest block has this time is keeping up, by the machine's clock.
    pub(crate) fn is_recent(&self, time: u64) -> bool {
        self.clock().now().as_secs().saturating_sub(time) <= self.profile().longest_gap().as_secs()
    }

    /// Makes a request of one node after the other, until one does not fail.
    async fn ask_any<T>(
        &self,
        request: impl AsyncFn(&dyn Chain) -> Result<T, ChainError>,
    ) -> Result<T, ChainError> {
        let mut failures = Vec::new();
        for place in self.in_order() {
            match request(&*self.members()[place]).await {
                Err(failure @ ChainError::Node(_)) => failures.push(failure),
                answer => {
                    self.prefer(place);
                    return answer;
                }
            }
        }
        Err(joint_failure(failures))
    }
}

#[async_trait(?Send)]
impl Chain for Nodes {
    fn network(&self) -> Network {
        self.members()[0].network()
    }

    fn profile(&self) -> Profile {
        self.members()[0].profile()
    }

    fn nodes(&self) -> Option<&Nodes> {
        Some(self)
    }

    /// Asks all nodes, and prefers one whose newest block is nearest to the present.
    async fn head(&self) -> Result<Block, ChainError> {
        let heads = self.heads().await?;
        let now = self.clock().now().as_secs();
        let in_order = self.in_order().filter_map(|place| heads.iter().find(|at| at.0 == place));
        let nearest = in_order.min_by_key(|(_, head)| remoteness(head.timestamp, now));
        let &(place, head) = nearest.expect("a node has answered");
        self.prefer(place);
        Ok(head)
    }

    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        self.ask_any(async |node| node.block(number).await).await
    }

    async fn now(&self) -> Result<u64, ChainError> {
        if self.profile().mines_on_demand {
            return self.ask_any(async |node| node.now().await).await;
        }
        Ok(self.head().await?.timestamp)
    }

    async fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        self.ask_any(async |node| node.call(to, data.clone(), at).await).await
    }

    /// Makes one try. If that fails, the next goes through another node.
    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        let _turn = self.turn_to_send(from.address()).await;
        let place = self.preferred();
        self.members()[place].send(from, transaction).await.inspect_err(|_| self.prefer(place + 1))
    }

    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        self.ask_any(async |node| node.logs(contract, selection, blocks.clone()).await).await
    }

    /// Gives the code that most nodes give. A stake is sent on the strength of it, so a tie is a failure.
    async fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        let requests = self.members().iter().map(|node| node.code(address));
        let codes = successes(self.ask_each(requests, |_| true).await)?;
        let votes = |code: &Bytes| codes.iter().filter(|(_, other)| other == code).count();
        let usual = codes.iter().map(|(_, code)| code).find(|code| 2 * votes(code) > codes.len());
        let disagreement = || format!("the nodes disagree about the code at {address}");
        usual.cloned().ok_or_else(|| ChainError::Node(disagreement()))
    }

    async fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.ask_any(async |node| node.balance(address).await).await
    }

    async fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        self.ask_any(async |node| node.cost(gas, bytes).await).await
    }

    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        self.ask_any(async |node| node.estimate(from, transaction).await).await
    }
}
