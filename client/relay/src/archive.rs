//! Copies a relay's events to its database, on a thread of its own.
//!
//! Clients are served from memory, so a disk that is slow, full or damaged holds up nobody. What cannot
//! be written waits, and is tried again.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::database::{self, Database, DatabaseError, Written};
use super::stored::Stored;

/// The most events in one transaction.
const LARGEST_BATCH: usize = 256;
/// How long events gather after a write, so that a busy relay needs few transactions.
const GATHERING_TIME: Duration = Duration::from_millis(10);
const RETRY_TIME: Duration = Duration::from_secs(5);

/// Takes a sentence for the relay's operator.
pub type Report = Arc<dyn Fn(&str) + Send + Sync>;

/// The way to a relay's database. Dropping it waits until the last events are written.
pub struct Archive {
    backlog: Arc<Backlog>,
    thread: Option<JoinHandle<()>>,
}

/// The events that have yet to be written.
struct Backlog {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// The bytes beyond which the oldest make way. The store holds the same events, so they cost no more memory.
    capacity: usize,
}

#[derive(Default)]
struct Queue {
    events: VecDeque<Stored>,
    bytes: usize,
    is_closed: bool,
}

struct Writer {
    path: PathBuf,
    database: Option<Database>,
    backlog: Arc<Backlog>,
    report: Report,
    /// The last report, which is not repeated.
    reported: String,
    is_failing: bool,
}

impl Archive {
    /// Opens the database, and gives the events in it, oldest first. Trouble with the file is only reported.
    pub fn open(path: PathBuf, capacity: usize, report: Report) -> io::Result<(Self, Vec<Stored>)> {
        let backlog =
            Arc::new(Backlog { queue: Mutex::default(), changed: Condvar::new(), capacity });
        let mut writer = Writer {
            path,
            database: None,
            backlog: backlog.clone(),
            report,
            reported: String::new(),
            is_failing: false,
        };
        let events = writer.open();
        let thread = thread::Builder::new().spawn(move || writer.run())?;
        Ok((Self { backlog, thread: Some(thread) }, events))
    }

    /// Has an event written soon.
    pub fn save(&self, stored: Stored) {
        let mut queue = self.backlog.queue();
        if queue.events.is_empty() {
            self.backlog.changed.notify_one();
        }
        queue.bytes += stored.footprint;
        queue.events.push_back(stored);
        queue.trim(self.backlog.capacity);
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        self.backlog.queue().is_closed = true;
        self.backlog.changed.notify_one();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Queue {
    fn trim(&mut self, capacity: usize) {
        while self.bytes > capacity
            && let Some(oldest) = self.events.pop_front()
        {
            self.bytes -= oldest.footprint;
        }
    }
}

impl Backlog {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for events, and takes the oldest. There are none once the archive is closed and all are taken.
    fn take(&self) -> Option<Vec<Stored>> {
        let is_idle = |queue: &mut Queue| queue.events.is_empty() && !queue.is_closed;
        let queue = self.changed.wait_while(self.queue(), is_idle);
        let mut queue = queue.unwrap_or_else(PoisonError::into_inner);
        let count = queue.events.len().min(LARGEST_BATCH);
        let batch: Vec<Stored> = queue.events.drain(..count).collect();
        queue.bytes -= batch.iter().map(|stored| stored.footprint).sum::<usize>();
        (count > 0).then_some(batch)
    }

    /// Puts events in front of those that wait.
    fn put_back(&self, events: &[Stored]) {
        let mut queue = self.queue();
        for stored in events.iter().rev() {
            queue.bytes += stored.footprint;
            queue.events.push_front(stored.clone());
        }
        queue.trim(self.capacity);
    }

    /// Waits for this long, unless the archive is closed first.
    fn pause(&self, time: Duration) {
        drop(self.changed.wait_timeout_while(self.queue(), time, |queue| !queue.is_closed));
    }
}

impl Writer {
    /// Writes until the archive is closed. It gives up only when a try that began after that has failed.
    fn run(mut self) {
        loop {
            let is_last_try = self.backlog.queue().is_closed;
            if self.database.is_none() {
                self.backlog.pause(RETRY_TIME);
                self.open();
                if is_last_try && self.database.is_none() {
                    return;
                }
                continue;
            }
            let Some(batch) = self.backlog.take() else { return };
            if let Err(error) = self.write(&batch) {
                self.backlog.put_back(&batch);
                self.fail(&error);
                if is_last_try {
                    return;
                } else if matches!(error, DatabaseError::Damaged) {
                    self.database = None;
                } else {
                    self.backlog.pause(RETRY_TIME);
                }
            } else if batch.len() < LARGEST_BATCH {
                self.backlog.pause(GATHERING_TIME);
            }
        }
    }

    fn write(&mut self, batch: &[Stored]) -> Result<(), DatabaseError> {
        let database = self.database.as_mut().expect("only an open database is written to");
        if database.append(batch)? == Written::OnlyFirst {
            self.backlog.put_back(&batch[1..]);
            self.tell(format!("The disk is full, so {:?} keeps fewer events.", self.path));
        } else if self.is_failing {
            self.tell(format!("Events are being saved to {:?} again.", self.path));
        }
        self.is_failing = false;
        Ok(())
    }

    /// Opens the database if it can, and gives the events that could be read.
    fn open(&mut self) -> Vec<Stored> {
        let mut events = Vec::new();
        let opened = match Database::open(&self.path, self.backlog.capacity) {
            Err(DatabaseError::Damaged) => {
                events = database::salvage(&self.path);
                self.replace_file(&events)
            }
            opened => opened,
        };
        match opened {
            Ok((database, stored)) => {
                self.database = Some(database);
                events.extend(stored);
            }
            Err(error) => self.fail(&error),
        }
        events
    }

    /// Sets a damaged file aside, and starts a new one, to which the salvaged events go first.
    fn replace_file(
        &mut self,
        salvaged: &[Stored],
    ) -> Result<(Database, Vec<Stored>), DatabaseError> {
        let aside = database::set_aside(&self.path)?;
        self.backlog.put_back(salvaged);
        let count = salvaged.len();
        self.tell(format!(
            "The database was damaged, and is now {aside:?}. Events saved from it: {count}."
        ));
        Database::open(&self.path, self.backlog.capacity)
    }

    fn fail(&mut self, error: &DatabaseError) {
        self.is_failing = true;
        let path = &self.path;
        self.tell(format!(
            "Events are kept in memory alone, since {path:?} cannot be used: {error}."
        ));
    }

    fn tell(&mut self, news: String) {
        if news != self.reported {
            (self.report)(&news);
            self.reported = news;
        }
    }
}
