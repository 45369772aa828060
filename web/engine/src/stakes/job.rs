//! One piece of work for stakes, and its ways to wait for the visitor and for a node.

use std::rc::Rc;

use anyhow::Result;
use fogbound_core::chain::Chain;
use fogbound_core::retry::{self, Retryable};
use fogbound_core::text::with_causes;
use wasm_bindgen_futures::spawn_local;

use super::protocol::{Answer, Ask};
use super::worker::Worker;
use crate::activity::{Orders, failure};
use crate::page;
use crate::protocol::{Event, Visitor};

/// The error with which a job ends when the visitor has left it.
#[derive(Debug, thiserror::Error)]
#[error("the visitor has left")]
pub struct Left;

/// A job that runs.
pub struct Job {
    pub worker: Rc<Worker>,
    /// What the page calls it.
    pub name: String,
    pub orders: Orders,
    pub visitor: Visitor,
}

impl Job {
    /// Runs `work` beside all other jobs, unless a job of this name runs already.
    pub fn start(
        worker: &Rc<Worker>,
        name: String,
        visitor: Visitor,
        work: impl AsyncFnOnce(&Self) -> Result<()> + 'static,
    ) {
        if worker.jobs.borrow().contains_key(&name) {
            return;
        }
        let job = Self { worker: worker.clone(), name, orders: Orders::default(), visitor };
        worker.jobs.borrow_mut().insert(job.name.clone(), job.orders.clone());
        spawn_local(page::as_job(job.name.clone(), async move {
            let outcome = work(&job).await;
            job.worker.jobs.borrow_mut().remove(&job.name);
            job.worker.ledger.release(&job.name);
            page::tell(&match outcome {
                Err(error) if !error.is::<Left>() => failure(error),
                _ => Event::Left,
            });
            job.worker.tell_overview();
        }));
    }

    /// Runs work that can be dropped at any moment, and that takes no orders itself.
    pub async fn unless_left<T>(&self, work: impl Future<Output = T>) -> Result<T, Left> {
        self.orders.unless_left(work).await.ok_or(Left)
    }

    /// Runs work that is safe to repeat, and again for a while if the node fails. The page is told why.
    pub async fn persist<T, E: Retryable + Send + Sync + 'static>(
        &self,
        chain: &dyn Chain,
        work: impl AsyncFnMut() -> Result<T, E>,
    ) -> Result<T> {
        self.unless_left(self.insist(chain, work)).await?
    }

    /// Does what [`Self::persist`] does, and goes on although the visitor leaves.
    pub async fn insist<T, E: Retryable + Send + Sync + 'static>(
        &self,
        chain: &dyn Chain,
        work: impl AsyncFnMut() -> Result<T, E>,
    ) -> Result<T> {
        let clock = &*self.worker.gear().clock;
        let report = |error: &E| page::notify(format!("Trying again: {}.", with_causes(error)));
        Ok(retry::persist(clock, chain.profile().poll(), report, work).await?)
    }

    /// Asks the page, and waits for its answer.
    pub async fn ask(&self, ask: Ask) -> Result<Answer, Left> {
        self.orders.forget_answer();
        show(Some(ask));
        let answer = self.orders.next_answer().await.ok_or(Left)?;
        show(None);
        Ok(answer)
    }
}

/// Tells the page what the job needs now.
pub fn show(ask: Option<Ask>) {
    page::tell(&Event::Ask { ask: ask.map(Box::new) });
}
