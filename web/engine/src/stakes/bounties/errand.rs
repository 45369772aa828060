//! What all jobs about bounties share: the chain, its puzzle board, and the way to pay for a transaction.

use std::cell::{Cell, LazyCell};
use std::rc::Rc;
use std::sync::Arc;

use alloy::primitives::U256;
use anyhow::{Context, Result};
use fogbound_core::chain::{Budget, Chain, Cost};
use fogbound_core::retry::Retryable;
use fogbound_core::staking::{Quote, Summary};
use fogbound_core::units::ether;
use fogbound_core::{Deployment, DeploymentError};
use fogbound_games::lasers::{Board, BoardError, LASERS, Notary, Posting};
use futures_util::lock::Mutex;

use super::protocol::BountyNews;
use crate::page;
use crate::protocol::Event;
use crate::stakes::funding::Consent;
use crate::stakes::job::Job;
use crate::stakes::purse::{Hold, Purse};

thread_local! {
    /// What makes and checks authors' proofs. It is set up by the first of them.
    pub static NOTARY: Rc<LazyCell<Notary>> = Rc::default();
    /// Lets one job at a time read the visitor's bounties and act on them, so that two cannot do the same.
    pub static TURN: Rc<Mutex<()>> = Rc::default();
}

/// A job, with the chain that it is about.
pub struct Errand<'a> {
    pub job: &'a Job,
    pub chain: Arc<dyn Chain>,
    /// Whether money is on its way, so that the job goes on although the visitor leaves its screen.
    is_committed: Cell<bool>,
}

impl<'a> Errand<'a> {
    /// Connects to the chain with this id.
    pub async fn on(job: &'a Job, chain_id: u64) -> Result<Self> {
        let chain = job.unless_left(job.worker.chains.get(chain_id)).await??;
        Ok(Self { job, chain, is_committed: Cell::new(false) })
    }

    pub fn chain_id(&self) -> u64 {
        self.chain.network().chain_id
    }

    /// This browser's play accounts on the chain.
    pub fn purses(&self) -> Vec<Rc<Purse>> {
        let mut purses = self.job.worker.purses();
        purses.retain(|purse| purse.account.chain_id == self.chain_id());
        purses
    }

    /// Runs work that is safe to repeat, and again for a while if the node fails.
    pub async fn persist<T, E: Retryable + Send + Sync + 'static>(
        &self,
        work: impl AsyncFnMut() -> Result<T, E>,
    ) -> Result<T> {
        if self.is_committed.get() {
            return self.job.insist(&*self.chain, work).await;
        }
        self.job.persist(&*self.chain, work).await
    }

    /// The chain's time.
    pub async fn now(&self) -> Result<u64> {
        self.persist(async || self.chain.now().await).await
    }

    /// The puzzle board, whose code is checked. There is none until somebody has deployed it.
    pub async fn board_if_deployed(&self) -> Result<Option<Board>> {
        let deployment = Deployment::canonical(self.chain_id(), &LASERS)?;
        let open = async || match Board::new(self.chain.clone(), &deployment).await {
            Err(BoardError::Deployment(DeploymentError::NotDeployed(..))) => Ok(None),
            opened => opened.map(Some),
        };
        self.persist(open).await
    }

    /// The puzzle board. It fails if the chain has none.
    pub async fn board(&self) -> Result<Board> {
        let name = self.chain.profile().name;
        self.board_if_deployed().await?.with_context(|| format!("{name} has no bounties yet"))
    }

    /// Reads the puzzle with this number. It fails if there is none.
    pub async fn find(&self, board: &Board, number: u64) -> Result<Posting> {
        self.persist(async || board.find(number).await).await
    }

    /// Asks the visitor to agree to transactions that carry `value` and have this cost, and waits for the
    /// wallet's top-up. It gives the hold on that money, and the budget for the gas.
    pub async fn fund(
        &self,
        purse: &Rc<Purse>,
        mut summary: Summary,
        value: U256,
        cost: Cost,
    ) -> Result<(Hold, Arc<Budget>)> {
        // Whether the wallet can pay is shown with the summary.
        let plan = Quote { payer: purse.address(), balance: U256::MAX, value, cost }.plan(None)?;
        summary.rows.push(("Gas", format!("at most {}: {cost}", ether(plan.limit))));
        let consent = Consent { summary, over_by: None, value, gas: plan.limit };
        let hold = self.job.fund(purse, consent).await?;
        self.is_committed.set(true);
        Ok((hold, Arc::new(Budget::new(plan))))
    }
}

/// Tells the page what the job has found or done.
pub fn tell(news: BountyNews) {
    page::tell(&Event::Bounty { news: Box::new(news) });
}
