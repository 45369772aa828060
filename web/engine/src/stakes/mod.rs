//! The worker for stakes. It outlives the page's screens, plays every open match, and looks after the money.

mod bounties;
mod chains;
mod funding;
mod job;
mod keeper;
mod ledger;
mod meeting;
mod offering;
mod playing;
pub mod protocol;
mod purse;
mod recovery;
mod refunding;
mod signing_in;
mod worker;

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;

use anyhow::Result;
use fogbound_core::wake::Signal;

pub use self::bounties::BountyNews;
use self::job::Job;
pub use self::meeting::StakedGame;
pub use self::offering::check_stakeable;
use self::protocol::{StakesOrder, Task};
use self::worker::Worker;
use crate::activity::limit_tables;

/// The page's orders that the worker has not looked at yet.
#[derive(Default)]
pub struct Inbox {
    orders: RefCell<Vec<StakesOrder>>,
    news: Signal,
}

impl Inbox {
    pub fn take(&self, order: StakesOrder) {
        self.orders.borrow_mut().push(order);
        self.news.raise();
    }
}

/// Runs the worker for a site, which is JSON. It ends only if it cannot start.
pub async fn run(site: &str, inbox: Rc<Inbox>) -> Result<()> {
    limit_tables();
    let worker = Worker::open(serde_json::from_str(site)?).await?;
    worker.purses().into_iter().for_each(|purse| keeper::start(&worker, purse));
    worker.tell_overview();
    loop {
        poll_fn(|context| inbox.news.poll(context)).await;
        inbox.orders.take().into_iter().for_each(|order| obey(&worker, order));
    }
}

fn obey(worker: &Rc<Worker>, order: StakesOrder) {
    match order {
        StakesOrder::Start { job, task, visitor } => {
            Job::start(worker, job, visitor, async |job| carry_out(job, task).await);
        }
        StakesOrder::Job { job, order } => worker.order(&job, order),
        StakesOrder::SendBack { account } => {
            let Ok(purse) = worker.purse(account) else { return };
            // A failure to store the wish only means that a reload forgets it.
            _ = purse.note(|notes| notes.is_due = true);
            purse.wake();
        }
    }
}

async fn carry_out(job: &Job, task: Task) -> Result<()> {
    match task {
        Task::Host { payer, setup, terms } => job.host(&payer, &setup, &terms).await,
        Task::Join { payer, invitation } => job.join(&payer, invitation.parse()?).await,
        Task::Recover { payer, days } => job.recover(&payer, days).await,
        Task::Restore { file, days } => job.restore(&file, days).await,
        Task::TakeUp { id } => job.take_up(id).await,
        Task::Replay { id } => job.replay(id).await,
        Task::Export { account } => job.export(account),
        Task::Bounty { errand } => bounties::run(job, errand).await,
    }
}
