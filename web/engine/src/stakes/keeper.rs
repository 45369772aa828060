//! Sees to it that each open match of a play account has a job, and that the others' rows are up to date.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use fogbound_core::chain::Chain;
use fogbound_core::session::SeatStatus;
use fogbound_core::wake::within;
use fogbound_core::{Entry, SeatKey, Tracker};
use wasm_bindgen_futures::spawn_local;

use super::job::Job;
use super::purse::{Chore, Purse};
use super::refunding;
use super::worker::Worker;
use crate::protocol::Order;

/// The pause between two looks at an account, as a number of the pauses between two looks at a match.
const POLLS_BETWEEN_LOOKS: u32 = 10;
/// The pause while no node has answered.
const RECONNECT_AFTER: Duration = Duration::from_secs(2);
/// The longest that a match waits for its job while a node is asked whether it is closed.
const BRIEF_LOOK: Duration = Duration::from_secs(2);

struct Keeper {
    worker: Rc<Worker>,
    purse: Rc<Purse>,
    /// The matches that are finished and not closed. A tracker remembers how far it got, and what is in doubt.
    trackers: BTreeMap<SeatKey, Tracker>,
}

/// Looks after an account for as long as the worker runs. A long search for its money holds up no match.
pub fn start(worker: &Rc<Worker>, purse: Rc<Purse>) {
    let mut keeper =
        Keeper { worker: worker.clone(), purse: purse.clone(), trackers: BTreeMap::new() };
    let of_matches = async move |chain: &dyn Chain| keeper.look(chain).await;
    spawn_local(repeat(worker.clone(), purse.clone(), Chore::Matches, of_matches));
    let shared = (worker.clone(), purse.clone());
    let of_money =
        async move |chain: &dyn Chain| refunding::look(&shared.0, &shared.1, chain).await;
    spawn_local(repeat(worker.clone(), purse, Chore::Money, of_money));
}

/// Does a chore now and then, and whenever the account is woken. No error ends that.
async fn repeat(
    worker: Rc<Worker>,
    purse: Rc<Purse>,
    chore: Chore,
    mut look: impl AsyncFnMut(&dyn Chain) -> Result<()>,
) {
    loop {
        let (outcome, pause) = match worker.chains.get(purse.account.chain_id).await {
            Ok(chain) => (look(&*chain).await, chain.profile().poll() * POLLS_BETWEEN_LOOKS),
            Err(error) => (Err(error), RECONNECT_AFTER),
        };
        purse.set_trouble(chore, outcome.err().map(|error| format!("{error:#}")));
        worker.tell_overview();
        within(&*worker.gear().clock, pause, purse.change(chore)).await;
    }
}

impl Keeper {
    async fn look(&mut self, chain: &dyn Chain) -> Result<()> {
        let entries = self.purse.entries()?;
        // The newest come first, and one that fails keeps no other from its job.
        let mut outcome = Ok(());
        for entry in entries.into_iter().rev() {
            outcome = outcome.and(self.look_at_match(chain, entry).await);
        }
        outcome
    }

    async fn look_at_match(&mut self, chain: &dyn Chain, entry: Entry) -> Result<()> {
        let Some(row) = self.worker.ledger.row(&entry) else { return Ok(()) };
        match (row.is_finished, &row.job) {
            (false, Some(_)) => {}
            (false, None) => {
                // Only a match's driver can tell that it is over, unless it is long over. A driver also rides
                // out any trouble of the node's, so no error may keep it from the match.
                let clock = self.worker.gear().clock.clone();
                within(&*clock, BRIEF_LOOK, self.track(chain, &entry)).await;
                if self.worker.ledger.row(&entry).is_some_and(|row| !row.is_finished) {
                    self.start_job(entry);
                }
            }
            (true, _) if entry.closed && row.status.is_some() => {
                _ = self.trackers.remove(&entry.key)
            }
            (true, job) => {
                self.track(chain, &entry).await?;
                let has_come_back =
                    self.worker.ledger.row(&entry).is_some_and(|row| !row.is_finished);
                // That job only lingers at the table. Once it has left, the match gets a new one.
                if let Some(job) = job.as_ref().filter(|_| has_come_back) {
                    self.worker.order(job, Order::Leave);
                }
            }
        }
        Ok(())
    }

    /// Brings the row of a match that no driver follows up to date. A reorg can bring a finished match back.
    async fn track(&mut self, chain: &dyn Chain, entry: &Entry) -> Result<()> {
        let tracker = match self.trackers.entry(entry.key) {
            Occupied(known) => known.into_mut(),
            Vacant(place) => {
                place.insert(Tracker::new(self.worker.gear().journal.clone(), entry.clone())?)
            }
        };
        // A local chain that has been restarted has lost its Arena.
        let is_gone = !tracker.catch_up(chain).await?;
        let follower = &tracker.follower;
        self.worker.ledger.update(entry, |row| {
            row.status = Some(SeatStatus::of(follower.record(), entry.player, follower.time()));
            row.is_finished &= !tracker.is_under_way();
            row.is_finished |= is_gone || tracker.entry.closed;
        });
        Ok(())
    }

    fn start_job(&mut self, entry: Entry) {
        let Self { worker, purse, trackers } = self;
        trackers.remove(&entry.key);
        let mut name = entry.invitation.terms.id().to_string();
        // The visitor may hold both seats, with two wallets.
        if worker.jobs.borrow().contains_key(&name) {
            name += &entry.player.to_string();
        }
        worker.ledger.update(&entry, |row| row.job = Some(name.clone()));
        let purse = purse.clone();
        Job::start(worker, name, worker.visitor.clone(), async move |job| {
            job.resume(&purse, &entry).await
        });
    }
}
