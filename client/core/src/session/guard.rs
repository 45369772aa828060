//! Looks after all of a player's open matches, and does for each whatever needs no decision.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::Poll;

use alloy::primitives::Address;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::Mutex;

use super::presenter::Presenter;
use super::snapshot::Snapshot;
use super::state::{Control, Session};
use super::trouble::{Failures, Persistence, Trouble};
use crate::chain::Chain;
use crate::clock::Clock;
use crate::driver::AnyDriver;
use crate::error::Error;
use crate::journal::{Entry, Journal, SeatKey};
use crate::wake::wait_for_news;

/// The guard of one player's matches on one chain.
pub struct Guard {
    /// The chain that the matches are on.
    pub chain: Arc<dyn Chain>,
    /// The journal that lists them. Other processes may add matches to it.
    pub journal: Arc<Journal>,
    /// The account that plays them.
    pub player: Address,
    /// The machine's clock.
    pub clock: Arc<dyn Clock>,
    /// Whether to stop once no match is under way.
    pub until_done: bool,
}

/// What the tasks of a guard share.
#[derive(Default)]
struct Shared {
    /// The matches that are not closed, as the journal last listed them.
    entries: RefCell<BTreeMap<SeatKey, Entry>>,
    /// Each match that has a task, and whether it is finished.
    is_finished: RefCell<BTreeMap<SeatKey, bool>>,
    /// The lock that lets only one match take a step at a time. A step that waited for another's
    /// transaction would otherwise send what it had decided long before.
    step_lock: Arc<Mutex<()>>,
}

impl Guard {
    /// Guards all the matches. No error in one of them ends the guarding, of it or of any other.
    ///
    /// `open` makes the driver of a match. `report` is given each snapshot of a match, or else the trouble
    /// that keeps it from being opened.
    pub async fn run(
        &self,
        open: impl AsyncFn(&Entry) -> Result<(AnyDriver, Presenter), Error>,
        report: impl Fn(&Entry, Result<&Snapshot, &Trouble>),
    ) -> Result<(), Error> {
        let shared = Shared { entries: self.open_entries()?.into(), ..Shared::default() };
        let mut tasks = FuturesUnordered::new();
        loop {
            for (&key, entry) in shared.entries.borrow().iter() {
                shared.is_finished.borrow_mut().entry(key).or_insert_with(|| {
                    tasks.push(self.guard(entry.clone(), &shared, &open, &report));
                    false
                });
            }
            if self.until_done
                && shared.is_finished.borrow().values().all(|&is_finished| is_finished)
            {
                return Ok(());
            }
            // The tasks run while this waits for the time to read the journal again.
            wait_for_news(&*self.clock, self.chain.profile().poll(), |context| {
                while let Poll::Ready(Some(ended)) = tasks.poll_next_unpin(context) {
                    shared.is_finished.borrow_mut().remove(&ended);
                }
                Poll::Pending
            })
            .await;
            if let Ok(entries) = self.open_entries() {
                shared.entries.replace(entries);
            }
        }
    }

    fn open_entries(&self) -> Result<BTreeMap<SeatKey, Entry>, Error> {
        let entries = self.journal.entries_on(self.chain.network().chain_id, Some(self.player))?;
        Ok(entries
            .into_iter()
            .filter(|entry| !entry.closed)
            .map(|entry| (entry.key, entry))
            .collect())
    }

    /// Guards one match until the journal has it as closed, and gives its key. A finished match is watched
    /// on until then, because a reorg can bring it back.
    async fn guard(
        &self,
        entry: Entry,
        shared: &Shared,
        open: &impl AsyncFn(&Entry) -> Result<(AnyDriver, Presenter), Error>,
        report: &impl Fn(&Entry, Result<&Snapshot, &Trouble>),
    ) -> SeatKey {
        let is_open = || shared.entries.borrow().contains_key(&entry.key);
        let mut failures = Failures::new(Persistence::Guard);
        while is_open() {
            let opened = {
                let _only_step = shared.step_lock.lock().await;
                open(&entry).await
            };
            match opened {
                Ok((driver, presenter)) => {
                    let session = Session::staked(driver, presenter, Control::Nobody);
                    let session = Session { step_lock: shared.step_lock.clone(), ..session };
                    let mut session = session.with_persistence(Persistence::Guard);
                    while is_open() {
                        let snapshot = session
                            .next()
                            .await
                            .expect("a guard rides out every error, and has no bot");
                        shared.is_finished.borrow_mut().insert(entry.key, snapshot.is_finished);
                        report(&entry, Ok(&snapshot));
                    }
                }
                Err(error) => {
                    _ = failures.note(error, self.clock.uptime());
                    report(&entry, Err(failures.trouble().expect("an error was just noted")));
                    self.clock.sleep(self.chain.profile().poll()).await;
                }
            }
        }
        entry.key
    }
}
