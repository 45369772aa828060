//! Looks after all of a player's open matches, and moves for them when they are about to be late.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::presenter::Presenter;
use super::snapshot::Snapshot;
use super::state::{Control, OWN, Session, StepLock};
use super::trouble::{Failures, Persistence, Trouble};
use crate::chain::{Chain, Wallet};
use crate::clock::Clock;
use crate::credits::{self, Credit};
use crate::driver::AnyDriver;
use crate::error::Error;
use crate::journal::{Entry, Journal, SeatKey};
use crate::tracker::reopen_forked;
use crate::wake::wait_for_news;

/// The pause between two looks for payouts that wait, and for matches that were closed wrongly.
const CHORE_INTERVAL: Duration = Duration::from_secs(300);

/// The guard of one player's matches on one chain.
pub struct Guard {
    /// The chain that the matches are on.
    pub chain: Arc<dyn Chain>,
    /// The journal that lists them. Other processes may add matches to it.
    pub journal: Arc<Journal>,
    /// The account that plays them.
    pub wallet: Wallet,
    /// The machine's clock.
    pub clock: Arc<dyn Clock>,
    /// Whether to stop once no match is under way.
    pub until_done: bool,
}

/// What a guard needs of its front end.
pub trait GuardHost {
    /// Whether a match of the account on this chain is this guard's to look after.
    fn is_own(&self, _entry: &Entry) -> bool {
        true
    }

    /// Makes the driver of a match.
    fn open(&self, entry: &Entry) -> impl Future<Output = Result<(AnyDriver, Presenter), Error>>;

    /// Whether the player is at this match in another process. The bot then makes only moves that are due.
    fn is_attended(&self, entry: &Entry) -> bool;

    /// Tells the player how things stand. It must not block.
    fn report(&self, news: GuardNews<'_>);
}

/// What a guard has to tell.
#[derive(Clone, Copy)]
pub enum GuardNews<'a> {
    /// A match has taken a step.
    Snapshot(&'a Entry, &'a Snapshot),
    /// A match cannot be opened.
    Unopened(&'a Entry, &'a Trouble),
    /// A payout that had bounced is now in the account.
    Collected(Credit),
    /// The account still does not accept a payout.
    Refused(Credit),
    /// The journal or the node fails in what concerns no single match.
    Trouble(&'a Trouble),
}

/// How far a guarded match has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    UnderWay,
    /// Nothing is left to do, unless a reorg brings it back.
    Finished,
    /// It is beyond the reach of a reorg, and has no task any more.
    Closed,
}

/// What the tasks of a guard share.
#[derive(Default)]
struct Shared {
    /// The matches that are not closed, as they were last listed.
    entries: RefCell<BTreeMap<SeatKey, Entry>>,
    progress: RefCell<BTreeMap<SeatKey, Progress>>,
    /// The matches that the journal has as closed, although that happened on another chain.
    reopened: RefCell<Vec<Entry>>,
    has_done_chores: Cell<bool>,
    step_lock: StepLock,
}

impl Guard {
    /// Guards all the matches. No error ends the guarding, of the match that it is in or of any other.
    pub async fn run(&self, host: &impl GuardHost) {
        let shared = Shared::default();
        let mut tasks = FuturesUnordered::new();
        let mut chores = pin!(self.do_chores(&shared, host));
        loop {
            // The chores report a journal that cannot be read.
            if let Ok(entries) =
                self.journal.entries_on(self.chain_id(), Some(self.wallet.address()))
            {
                let open = entries.into_iter().filter(|entry| !entry.closed);
                let open = open.chain(shared.reopened.take()).filter(|entry| host.is_own(entry));
                shared.entries.replace(open.map(|entry| (entry.key, entry)).collect());
            }
            for (&key, entry) in shared.entries.borrow().iter() {
                shared.progress.borrow_mut().entry(key).or_insert_with(|| {
                    tasks.push(self.guard(entry.clone(), &shared, host));
                    Progress::UnderWay
                });
            }
            let is_under_way =
                shared.progress.borrow().values().any(|&at| at == Progress::UnderWay);
            if self.until_done && shared.has_done_chores.get() && !is_under_way {
                return;
            }
            // The tasks run while this waits for the time to read the journal again.
            wait_for_news(&*self.clock, self.chain.profile().poll(), |context| {
                while let Poll::Ready(Some(())) = tasks.poll_next_unpin(context) {}
                chores.as_mut().poll(context)
            })
            .await;
        }
    }

    fn chain_id(&self) -> u64 {
        self.chain.network().chain_id
    }

    /// Guards one match until this guard's own node shows it to be closed. Another process may close it in
    /// the journal on the word of a fork.
    async fn guard(&self, entry: Entry, shared: &Shared, host: &impl GuardHost) {
        let Some(mut session) = self.open(&entry, shared, host).await else {
            shared.progress.borrow_mut().remove(&entry.key);
            return;
        };
        loop {
            let snapshot = session.next().await.expect("a staked session rides out every error");
            host.report(GuardNews::Snapshot(&entry, &snapshot));
            if host.is_attended(&entry) {
                session.choices.stand_in.hand_back();
            }
            let progress = match (snapshot.is_finished, session.seats[OWN].driver.entry().closed) {
                (false, _) => Progress::UnderWay,
                (true, false) => Progress::Finished,
                (true, true) => Progress::Closed,
            };
            shared.progress.borrow_mut().insert(entry.key, progress);
            if progress == Progress::Closed {
                return;
            }
        }
    }

    /// Tries to open a match, for as long as the journal does not have it as closed.
    async fn open(&self, entry: &Entry, shared: &Shared, host: &impl GuardHost) -> Option<Session> {
        let mut failures = Failures::new(Persistence::Staked);
        loop {
            let opened = {
                let _only_step = shared.step_lock.lock().await;
                host.open(entry).await
            };
            match opened {
                Ok((driver, presenter)) => {
                    let mut session = Session::staked(driver, presenter, Control::Person)
                        .with_step_lock(shared.step_lock.clone());
                    // Starting a guard is no sign that anybody will move.
                    session.choices.stand_in.note_step();
                    return Some(session);
                }
                Err(error) => {
                    host.report(GuardNews::Unopened(entry, self.note(&mut failures, error)))
                }
            }
            self.clock.sleep(self.chain.profile().poll()).await;
            if !shared.entries.borrow().contains_key(&entry.key) {
                return None;
            }
        }
    }

    fn note<'a>(&self, failures: &'a mut Failures, error: Error) -> &'a Trouble {
        _ = failures.note(error, self.clock.uptime());
        failures.trouble().expect("an error was just noted")
    }

    /// Looks now and then for what no open match would show. It never ends.
    async fn do_chores(&self, shared: &Shared, host: &impl GuardHost) {
        let mut failures = Failures::new(Persistence::Staked);
        loop {
            let pause = match self.try_chores(shared, host).await {
                Ok(()) => {
                    failures.clear();
                    shared.has_done_chores.set(true);
                    CHORE_INTERVAL
                }
                Err(error) => {
                    host.report(GuardNews::Trouble(self.note(&mut failures, error)));
                    self.chain.profile().poll()
                }
            };
            self.clock.sleep(pause).await;
        }
    }

    async fn try_chores(&self, shared: &Shared, host: &impl GuardHost) -> Result<(), Error> {
        let chain = &*self.chain;
        let player = self.wallet.address();
        let mut entries = self.journal.entries_on(self.chain_id(), Some(player))?;
        reopen_forked(chain, &self.journal, &mut entries).await?;
        let is_unlisted =
            |entry: &Entry| !entry.closed && !shared.entries.borrow().contains_key(&entry.key);
        shared.reopened.borrow_mut().extend(entries.into_iter().filter(is_unlisted));

        for credit in credits::owed(chain, &self.journal, player).await? {
            let _only_step = shared.step_lock.lock().await;
            host.report(if credit.try_collect(chain, &self.wallet).await? {
                GuardNews::Collected(credit)
            } else {
                GuardNews::Refused(credit)
            });
        }
        Ok(())
    }
}
