//! Looks after one play account: each open match gets a job, and spare money goes back to the wallet.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use alloy::primitives::U256;
use anyhow::{Result, ensure};
use fogbound_core::chain::Chain;
use fogbound_core::play_account::Refund;
use fogbound_core::session::SeatStatus;
use fogbound_core::units::Wei;
use fogbound_core::wake::within;
use fogbound_core::{Entry, SeatKey, Tracker};
use wasm_bindgen_futures::spawn_local;

use super::job::Job;
use super::protocol::SentBack;
use super::purse::Purse;
use super::worker::Worker;
use crate::protocol::Order;

/// The pause between two looks at an account, as a number of the pauses between two looks at a match.
const POLLS_BETWEEN_LOOKS: u32 = 10;
/// The pause while no node has answered.
const RECONNECT_AFTER: Duration = Duration::from_secs(2);
/// The most wei that are left in an account for good because gas is too dear to send them: 0.001 ETH.
const MOST_DUST: u64 = 1_000_000_000_000_000;

struct Keeper {
    worker: Rc<Worker>,
    purse: Rc<Purse>,
    /// The matches that a job of this worker has had.
    played: BTreeSet<SeatKey>,
}

/// Looks after an account for as long as the worker runs. No error ends that.
pub fn start(worker: &Rc<Worker>, purse: Rc<Purse>) {
    spawn_local(Keeper { worker: worker.clone(), purse, played: BTreeSet::new() }.run());
}

impl Keeper {
    async fn run(mut self) {
        let clock = self.worker.gear().clock.clone();
        loop {
            let (outcome, pause) = match self.worker.chains.get(self.purse.account.chain_id).await {
                Ok(chain) => {
                    (self.look(&*chain).await, chain.profile().poll() * POLLS_BETWEEN_LOOKS)
                }
                Err(error) => (Err(error), RECONNECT_AFTER),
            };
            self.purse.trouble.replace(outcome.err().map(|error| format!("{error:#}")));
            self.worker.tell_overview();
            within(&*clock, pause, self.purse.change()).await;
        }
    }

    async fn look(&mut self, chain: &dyn Chain) -> Result<()> {
        let journal = self.worker.gear().journal.clone();
        let entries =
            journal.entries_on(self.purse.account.chain_id, Some(self.purse.address()))?;
        let are_all_closed = entries.iter().all(|entry| entry.closed);
        // The newest come first, and one that fails keeps no other from its job.
        let mut outcome = Ok(());
        for entry in entries.into_iter().rev() {
            outcome = outcome.and(self.look_at_match(chain, entry).await);
        }
        outcome.and(self.look_at_money(chain, are_all_closed).await)
    }

    /// Brings a match's row up to date, and starts a job for it if it needs one.
    async fn look_at_match(&mut self, chain: &dyn Chain, entry: Entry) -> Result<()> {
        let worker = self.worker.clone();
        let Some(row) = worker.ledger.row(&entry) else { return Ok(()) };
        if row.job.is_some() {
            self.played.insert(entry.key);
        }
        let is_attended = row.job.is_some() && !row.is_finished;
        if is_attended || (entry.closed && row.is_finished && row.status.is_some()) {
            return Ok(());
        }

        let mut tracker = Tracker::new(worker.gear().journal.clone(), entry.clone())?;
        // A local chain that has been restarted has lost its Arena.
        let is_gone = !tracker.catch_up(chain).await?;
        let status =
            SeatStatus::of(tracker.follower.record(), entry.player, tracker.follower.time());
        // Until a match is closed, only its driver can tell that it is over. A reorg can bring it back even then.
        let is_played_out =
            row.is_finished && self.played.contains(&entry.key) && !tracker.is_under_way();
        let is_finished = is_gone || tracker.entry.closed || is_played_out;
        worker.ledger.update(&entry, |row| {
            row.status = Some(status);
            row.is_finished = is_finished;
        });
        match worker.ledger.row(&entry).and_then(|row| row.job) {
            _ if is_finished => {}
            // That job only lingers at the table. Once it has left, the match gets a new one.
            Some(job) if row.job.is_some() => worker.order(&job, Order::Leave),
            Some(_) => {}
            None => self.start_job(entry),
        }
        Ok(())
    }

    fn start_job(&mut self, entry: Entry) {
        let Self { worker, purse, played } = self;
        let mut name = entry.invitation.terms.id().to_string();
        // The visitor may hold both seats, with two wallets.
        if worker.jobs.borrow().contains_key(&name) {
            name += &entry.player.to_string();
        }
        played.insert(entry.key);
        worker.ledger.update(&entry, |row| row.job = Some(name.clone()));
        let purse = purse.clone();
        Job::start(worker, name, worker.visitor.clone(), async move |job| {
            job.resume(&purse, &entry).await
        });
    }

    /// Sends back what the account holds, if that is due and nothing needs it.
    async fn look_at_money(&self, chain: &dyn Chain, are_all_closed: bool) -> Result<()> {
        let Self { worker, purse, .. } = self;
        let _refunding = purse.refunding.lock().await;
        let balance = chain.balance(purse.address()).await?;
        purse.balance.set(Some(balance));
        if purse.is_busy(&worker.ledger) {
            return Ok(());
        }
        let refund = Refund::of(&purse.account, balance, chain).await?;
        purse.has_money.set(refund.is_some() || balance > U256::from(MOST_DUST));
        let has_found_seats = worker.ledger.lost().iter().any(|(it, _)| *it == purse.address());
        let refund = refund.filter(|_| purse.is_due());
        // Another browser may play from the same account, and would be left without gas.
        if (refund.is_some() || has_found_seats) && worker.search(purse, chain, &|_| ()).await? > 0
        {
            return Ok(());
        }
        let Some(Refund(transaction)) = refund.filter(|_| !purse.is_busy(&worker.ledger)) else {
            // Until a match is closed, a node that lags may be hiding its payout.
            let is_done =
                are_all_closed && !purse.has_money.get() && !purse.is_busy(&worker.ledger);
            return purse.note(|notes| notes.is_due &= !is_done);
        };
        let amount = Wei(transaction.value);
        let receipt = chain.send(&purse.account.key, transaction).await?;
        ensure!(receipt.success, "the wallet has not accepted its money");
        purse.note(|notes| notes.sent_back = Some(SentBack { hash: receipt.hash, amount }))
    }
}
