//! Looks after all of a player's open matches, and does for each whatever needs no decision.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use alloy::primitives::Address;
use futures_util::StreamExt;
use futures_util::future::{AbortHandle, abortable};
use futures_util::stream::FuturesUnordered;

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

/// A match that is being guarded.
struct Guarded {
    is_finished: Rc<Cell<bool>>,
    task: AbortHandle,
}

impl Guard {
    /// Guards the matches side by side. No error in one of them ends the guarding, of it or of any other.
    ///
    /// `open` makes the driver of a match. `report` is given each snapshot of a match, or else the trouble
    /// that keeps it from being opened.
    pub async fn run(
        &self,
        open: impl AsyncFn(&Entry) -> Result<(AnyDriver, Presenter), Error>,
        report: impl Fn(&Entry, Result<&Snapshot, &Trouble>),
    ) -> Result<(), Error> {
        let mut entries = self.open_entries()?;
        let mut guarded: BTreeMap<SeatKey, Guarded> = BTreeMap::new();
        let mut tasks = FuturesUnordered::new();
        loop {
            for (_, closed) in guarded.extract_if(.., |key, _| !entries.contains_key(key)) {
                closed.task.abort();
            }
            for (&key, entry) in &entries {
                guarded.entry(key).or_insert_with(|| {
                    let is_finished = Rc::new(Cell::new(false));
                    let (future, task) =
                        abortable(self.guard(entry.clone(), is_finished.clone(), &open, &report));
                    tasks.push(future);
                    Guarded { is_finished, task }
                });
            }
            if self.until_done && guarded.values().all(|guarded| guarded.is_finished.get()) {
                return Ok(());
            }
            // The tasks run while this waits. One ends only when it has been aborted, which is no news.
            wait_for_news(&*self.clock, self.chain.profile().poll(), |context| {
                while let Poll::Ready(Some(_)) = tasks.poll_next_unpin(context) {}
                Poll::Pending
            })
            .await;
            entries = self.open_entries().unwrap_or(entries);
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

    /// Guards one match for ever. A finished one is watched on, because a reorg can bring it back.
    async fn guard(
        &self,
        entry: Entry,
        is_finished: Rc<Cell<bool>>,
        open: &impl AsyncFn(&Entry) -> Result<(AnyDriver, Presenter), Error>,
        report: &impl Fn(&Entry, Result<&Snapshot, &Trouble>),
    ) {
        let mut failures = Failures::new(Persistence::Guard);
        let (driver, presenter) = loop {
            match open(&entry).await {
                Ok(opened) => break opened,
                Err(error) => _ = failures.note(error, self.clock.uptime()),
            }
            if let Some(trouble) = failures.trouble() {
                report(&entry, Err(trouble));
            }
            self.clock.sleep(self.chain.profile().poll()).await;
        };
        let mut session = Session::staked(driver, presenter, Control::Nobody)
            .with_persistence(Persistence::Guard);
        loop {
            let snapshot =
                session.next().await.expect("a guard rides out every error, and has no bot");
            is_finished.set(snapshot.is_finished);
            report(&entry, Ok(&snapshot));
        }
    }
}
