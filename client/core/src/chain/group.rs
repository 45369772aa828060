//! Asks several nodes at once, without waiting long for one that hangs.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use alloy::primitives::Address;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use super::error::ChainError;
use crate::clock::Clock;
use crate::wake::gather;

/// How long the other nodes are waited for once one has answered.
pub const GRACE: Duration = Duration::from_secs(2);
/// How long a node that was too slow is left out, unless all others fail.
const REST: Duration = Duration::from_secs(20);
/// How many seconds of a block's age count as much as one by which it is ahead of the machine's clock.
const FUTURE_WEIGHT: u64 = 8;

/// What a node said. It is None if the node was too slow, or was not asked because it had been.
pub type Answer<T> = Option<Result<T, ChainError>>;

/// The nodes of one chain, and which of them to ask.
pub struct Group<N> {
    members: Vec<N>,
    clock: Arc<dyn Clock>,
    preferred: AtomicUsize,
    /// For each node, the clock's uptime until which it is left out.
    rests_until: Mutex<Vec<Duration>>,
    /// For each account, what is held while it sends a transaction.
    sending: Mutex<HashMap<Address, Arc<AsyncMutex<()>>>>,
}

impl<N> Group<N> {
    /// Joins nodes that have the same network and profile. At first it prefers the first.
    ///
    /// # Panics
    ///
    /// If there is no node.
    pub fn new(members: Vec<N>, clock: Arc<dyn Clock>) -> Self {
        assert!(!members.is_empty(), "a chain needs a node");
        let rests_until = Mutex::new(vec![Duration::ZERO; members.len()]);
        Self { members, clock, preferred: 0.into(), rests_until, sending: Mutex::default() }
    }

    pub(crate) fn members(&self) -> &[N] {
        &self.members
    }

    pub(crate) fn clock(&self) -> &dyn Clock {
        &*self.clock
    }

    /// The place of the node that gets the next request or transaction.
    pub(crate) fn preferred(&self) -> usize {
        self.preferred.load(Ordering::Relaxed)
    }

    /// The places of all nodes, from the preferred one on.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = usize> + Clone + use<N> {
        let count = self.members.len();
        (0..count).cycle().skip(self.preferred()).take(count)
    }

    /// Sends the next requests and transactions to the node in this place.
    pub(crate) fn prefer(&self, place: usize) {
        self.preferred.store(place % self.members.len(), Ordering::Relaxed);
    }

    /// Waits until no other transaction of this account is on its way. Each node keeps its own transactions
    /// in line, but two that went through different nodes would take the same nonce.
    pub(crate) async fn turn_to_send(&self, account: Address) -> OwnedMutexGuard<()> {
        let lock = {
            let mut sending = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
            sending.entry(account).or_default().clone()
        };
        lock.lock_owned().await
    }

    /// Runs one request for each node that is not resting, all at once.
    ///
    /// Once an answer `is_enough`, the other nodes get [`GRACE`]. One that takes longer rests, so that a node
    /// which hangs delays few requests.
    pub(crate) async fn ask_each<T>(
        &self,
        requests: impl Iterator<Item = impl Future<Output = Result<T, ChainError>>>,
        is_enough: impl Fn(&T) -> bool,
    ) -> Vec<Answer<T>> {
        let started = self.clock.uptime();
        let is_awake: Vec<bool> = self.rests().iter().map(|&until| until <= started).collect();
        let requests = requests.enumerate().map(|(place, request)| {
            let timed = async move {
                let answer = request.await;
                if answer.is_err() && self.clock.uptime() > started + GRACE {
                    self.rest(place);
                }
                answer
            };
            is_awake[place].then_some(timed)
        });
        let answers = gather(&*self.clock, GRACE, requests, is_enough).await;

        for (place, answer) in answers.iter().enumerate() {
            if is_awake[place] && answer.is_none() {
                self.rest(place);
            }
        }
        if !answers.iter().flatten().any(Result::is_ok) {
            self.rests().fill(Duration::ZERO);
        }
        answers
    }

    /// Leaves the node in this place out for a while, unless all others fail.
    pub(crate) fn rest(&self, place: usize) {
        self.rests()[place] = self.clock.uptime() + REST;
    }

    fn rests(&self) -> MutexGuard<'_, Vec<Duration>> {
        self.rests_until.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How unlikely it is that a block of this time is the newest, when the machine's clock shows `now`.
///
/// A block from the future weighs more. If it were believed, a seat would take its own clock to have run out.
pub(crate) fn remoteness(time: u64, now: u64) -> u64 {
    now.saturating_sub(time).max(time.saturating_sub(now).saturating_mul(FUTURE_WEIGHT))
}

/// One error for those of all nodes.
pub(super) fn joint_failure(mut failures: Vec<ChainError>) -> ChainError {
    failures.dedup();
    match &failures[..] {
        [] => ChainError::Node("no node answered".into()),
        [only] => only.clone(),
        _ => ChainError::Node(
            failures.iter().map(ChainError::to_string).collect::<Vec<_>>().join("; "),
        ),
    }
}

/// The answers that are no failures, each with the place of its node. It fails if there is none.
pub fn successes<T>(answers: Vec<Answer<T>>) -> Result<Vec<(usize, T)>, ChainError> {
    let mut values = Vec::new();
    let mut failures = Vec::new();
    for (place, answer) in answers.into_iter().enumerate() {
        match answer {
            Some(Ok(value)) => values.push((place, value)),
            Some(Err(failure)) => failures.push(failure),
            None => {}
        }
    }
    if values.is_empty() { Err(joint_failure(failures)) } else { Ok(values) }
}
