//! Tells whether a thread's clients wait for a node's answer, during which no simulated time may pass.

use std::cell::Cell;
use std::future::poll_fn;
use std::ops::RangeInclusive;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use alloy::primitives::{Address, Bytes, U256};
use async_trait::async_trait;
use fogbound::chain::{
    Block, Chain, ChainError, Cost, GRACE, Log, Network, Nodes, Profile, Proved, Receipt, Rpc,
    Selection, Transaction, Wallet,
};
use fogbound::clock::{Clock, Sleep};

use super::node::Node;

thread_local! {
    /// How many calls wait for an answer.
    static BUSY: Cell<usize> = const { Cell::new(0) };
    /// How many calls have begun.
    static CALLS: Cell<usize> = const { Cell::new(0) };
    /// Whether the call that is being polled pauses between two requests.
    static PAUSES: Cell<bool> = const { Cell::new(false) };
    /// Whether it waits for slower nodes, with a time limit.
    static GIVES_GRACE: Cell<bool> = const { Cell::new(false) };
}

pub fn is_busy() -> bool {
    BUSY.get() > 0
}

pub fn calls() -> usize {
    CALLS.get()
}

/// One call's part of [`BUSY`].
struct Share(bool);

impl Share {
    fn set(&mut self, is_busy: bool) {
        BUSY.set(BUSY.get() + usize::from(is_busy) - usize::from(self.0));
        self.0 = is_busy;
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.set(false);
    }
}

/// Runs a call to some of `nodes`. It is busy unless it pauses, or waits for a node that hangs.
async fn metered<T>(nodes: &[Arc<Node>], own: Option<&Node>, call: impl Future<Output = T>) -> T {
    CALLS.set(CALLS.get() + 1);
    let mut call = pin!(call);
    let mut share = Share(false);
    poll_fn(|context| {
        PAUSES.set(false);
        GIVES_GRACE.set(false);
        let outcome = call.as_mut().poll(context);
        let needs_time =
            if GIVES_GRACE.get() { nodes.iter().any(|node| node.hangs()) } else { PAUSES.get() };
        share.set(!needs_time && !own.is_some_and(Node::hangs));
        outcome
    })
    .await
}

/// A clock whose sleeps tell [`metered`] of themselves.
struct TellingClock(Arc<dyn Clock>);

impl Clock for TellingClock {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn uptime(&self) -> Duration {
        self.0.uptime()
    }

    fn sleep(&self, time: Duration) -> Sleep {
        let mut sleep = self.0.sleep(time);
        let flag = if time == GRACE { &GIVES_GRACE } else { &PAUSES };
        Box::pin(poll_fn(move |context| {
            let outcome = sleep.as_mut().poll(context);
            flag.set(flag.get() || outcome.is_pending());
            outcome
        }))
    }
}

/// Connects as `Rpc::connect_all` does, with each call metered.
pub async fn connect(
    nodes: &[Arc<Node>],
    clock: Arc<dyn Clock>,
) -> Result<Arc<dyn Chain>, ChainError> {
    let urls: Vec<_> = nodes.iter().map(|node| node.url()).collect();
    let connecting = Rpc::connect_each(&urls, &[], Arc::new(TellingClock(clock.clone())));
    let rpcs = metered(nodes, None, connecting).await?.into_iter().enumerate();
    let meter = |(place, rpc)| Arc::new(MeteredRpc { rpc, nodes: nodes.to_vec(), place }) as _;
    let mut chains: Vec<Arc<dyn Chain>> = rpcs.map(meter).collect();
    Ok(if chains.len() == 1 { chains.remove(0) } else { Arc::new(Nodes::new(chains, clock)) })
}

struct MeteredRpc {
    rpc: Rpc,
    nodes: Vec<Arc<Node>>,
    place: usize,
}

impl MeteredRpc {
    async fn run<T>(&self, call: impl Future<Output = T>) -> T {
        metered(&self.nodes, Some(&self.nodes[self.place]), call).await
    }
}

#[async_trait(?Send)]
impl Chain for MeteredRpc {
    fn network(&self) -> Network {
        self.rpc.network()
    }

    fn profile(&self) -> Profile {
        self.rpc.profile()
    }

    async fn prove(&self, at: Address, slots: &[U256], height: u64) -> Result<Proved, ChainError> {
        self.run(self.rpc.prove(at, slots, height)).await
    }

    async fn head(&self) -> Result<Block, ChainError> {
        self.run(self.rpc.head()).await
    }

    async fn block(&self, number: u64) -> Result<Option<Block>, ChainError> {
        self.run(self.rpc.block(number)).await
    }

    async fn now(&self) -> Result<u64, ChainError> {
        self.run(self.rpc.now()).await
    }

    async fn call(&self, to: Address, data: Bytes, at: Option<Block>) -> Result<Bytes, ChainError> {
        self.run(self.rpc.call(to, data, at)).await
    }

    async fn send(&self, from: &Wallet, transaction: Transaction) -> Result<Receipt, ChainError> {
        self.run(self.rpc.send(from, transaction)).await
    }

    async fn logs(
        &self,
        contract: Address,
        selection: Selection<'_>,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Log>, ChainError> {
        self.run(self.rpc.logs(contract, selection, blocks)).await
    }

    async fn code(&self, address: Address) -> Result<Bytes, ChainError> {
        self.run(self.rpc.code(address)).await
    }

    async fn balance(&self, address: Address) -> Result<U256, ChainError> {
        self.run(self.rpc.balance(address)).await
    }

    async fn cost(&self, gas: u64, bytes: u64) -> Result<Cost, ChainError> {
        self.run(self.rpc.cost(gas, bytes)).await
    }

    async fn estimate(&self, from: Address, transaction: &Transaction) -> Result<Cost, ChainError> {
        self.run(self.rpc.estimate(from, transaction)).await
    }
}
