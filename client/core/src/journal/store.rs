//! Transactions on a database that others may hold, on a disk that may be full, in a file that may be
//! corrupt.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, Error, ErrorCode, MAIN_DB, Result, TransactionBehavior, ffi};

use super::error::{JournalError, failure, is_corruption, may_be_damage};
use super::schema::{self, Format, Version};
use super::upkeep;

/// How long one try waits for a lock. SQLite's own pauses grow, so a long wait could miss every gap
/// between another process's commits.
const ONE_TRY: Duration = Duration::from_millis(8);
/// Where a database's header counts its pages.
const PAGE_COUNT_AT: Range<usize> = 28..32;
/// The tries after which a read turns to a snapshot.
const TRIES_BEFORE_SNAPSHOT: u32 = 25;

/// For how many tries a call waits while another process holds the database.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    /// Nothing has changed since a longer wait failed.
    Spent = 2,
    /// A second, since the thread may have other matches to guard.
    Brief = 120,
    /// Ten seconds, for a command that runs once.
    Long = 1250,
}

/// The journal's file, as the front end reaches it without SQLite and its locks.
pub trait Disk: Send + Sync {
    /// A value that changes whenever a process writes to the database, or begins to.
    fn stamp(&self) -> io::Result<Vec<u8>>;

    /// The length of the database's file.
    fn size(&self) -> io::Result<u64>;

    /// The database's bytes as of its last commit. They are right if the stamp stays the same meanwhile.
    fn committed(&self) -> io::Result<Vec<u8>>;

    /// Keeps those bytes in a file of their own, before something is replaced that cannot be made again.
    fn set_aside(&self) -> io::Result<()>;
}

/// A journal's database.
pub(super) struct Store {
    state: Mutex<State>,
    disk: Option<Box<dyn Disk>>,
}

struct State {
    connection: Connection,
    version: Version,
    /// What was read while the database could not be, with the disk's stamp at the time.
    snapshot: Option<(Vec<u8>, Connection)>,
    /// The disk's stamp when a write last gave up waiting.
    gave_up_at: Option<Vec<u8>>,
    /// Whether the database has all its tables and checks.
    is_current: bool,
    /// Whether its structure has been inspected, which the first write does.
    is_inspected: bool,
    /// Whether it has been rebuilt since the last write. Doing so again would not help.
    is_rebuilt: bool,
}

impl Store {
    pub fn new(
        connection: Connection,
        disk: Option<Box<dyn Disk>>,
        version: Version,
    ) -> Result<Self> {
        connection.busy_timeout(ONE_TRY)?;
        schema::configure(&connection)?;
        let state = State {
            connection,
            version,
            snapshot: None,
            gave_up_at: None,
            is_current: false,
            is_inspected: false,
            is_rebuilt: false,
        };
        Ok(Self { state: Mutex::new(state), disk })
    }

    /// Fails unless the database is empty, or is a journal of this store's version.
    pub fn check_format(&self) -> Result<(), JournalError> {
        let format = self.read(Format::of)?;
        if format == Format::Empty {
            return Ok(());
        }
        match format.version()? {
            found if found == self.state().version => Ok(()),
            found => Err(JournalError::OtherFormat(found as i32)),
        }
    }

    /// Rebuilds a database whose header counts too few pages, since reading it would silently miss the last ones.
    pub fn uncover_pages(&self) {
        let mut state = self.state();
        if read_from(&state.connection, |db| self.hides_pages(db)).unwrap_or(false) {
            _ = self.rebuild(&mut state);
        }
    }

    /// Adds any tables and checks that are missing. If that fails, the next write does it.
    pub fn update(&self) {
        let is_current = self.read(upkeep::is_current).unwrap_or(false);
        self.state().is_current = is_current;
        if !is_current {
            _ = self.write(Patience::Brief, |_| Ok(()));
        }
    }

    /// Runs `work` on all that is committed. If the database cannot be had, a snapshot of it serves.
    pub fn read<T>(&self, work: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let mut state = self.state();
        let mut tries = 0;
        loop {
            let error = match read_from(&state.connection, &work) {
                Err(error) if !is_corruption(&error) => error,
                outcome => {
                    state.snapshot = None;
                    return outcome;
                }
            };
            tries += 1;
            let may_take = !is_busy(&error) || tries >= TRIES_BEFORE_SNAPSHOT;
            if let Some(snapshot) = self.snapshot(&mut state, may_take) {
                return read_from(snapshot, &work);
            }
            if !is_busy(&error) || tries >= Patience::Brief as u32 {
                return Err(error);
            }
        }
    }

    /// Runs `work` in one commit, or changes nothing. A corrupt database is rebuilt first.
    pub fn write<T>(
        &self,
        mut patience: Patience,
        work: impl Fn(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut state = self.state();
        let is_stuck = state.gave_up_at.take().is_some_and(|then| Some(then) == self.stamp());
        if is_stuck && patience == Patience::Brief {
            patience = Patience::Spent;
        }
        let mut tries = 0;
        loop {
            let outcome = match state.commit(&work) {
                Err(error) if may_be_damage(&error) && !state.is_rebuilt => {
                    match self.rebuild(&mut state) {
                        Ok(()) => continue,
                        Err(error) => Err(error),
                    }
                }
                outcome => outcome,
            };
            if !outcome.as_ref().is_err_and(is_busy) {
                return outcome;
            }
            tries += 1;
            if tries >= patience as u32 {
                state.gave_up_at = self.stamp();
                return outcome;
            }
        }
    }

    /// Keeps a copy of the file as of its last commit.
    pub fn set_aside(&self) -> Result<()> {
        let kept = self.disk.as_ref().map_or(Ok(()), |disk| disk.set_aside());
        kept.map_err(|error| {
            failure(ffi::SQLITE_IOERR, format!("cannot keep a copy of the journal: {error}"))
        })
    }

    /// A snapshot that is up to date: the last one, or a new one if that `may_take` place.
    fn snapshot<'a>(&self, state: &'a mut State, may_take: bool) -> Option<&'a Connection> {
        let stamp = self.stamp()?;
        state.snapshot.take_if(|(then, _)| *then != stamp);
        if state.snapshot.is_none() && may_take {
            let bytes = self.disk.as_ref()?.committed().ok()?;
            if self.stamp()? == stamp {
                state.snapshot = Some((stamp, load(&bytes).ok()?));
            }
        }
        state.snapshot.as_ref().map(|(_, snapshot)| snapshot)
    }

    /// Replaces the database with a clean copy of itself, in one commit.
    fn rebuild(&self, state: &mut State) -> Result<()> {
        let version = state.version;
        let db = &mut state.connection;
        // In this mode the lock outlasts its transaction, so no commit comes between copying and replacing.
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        let mut replace = || {
            db.execute_batch("BEGIN EXCLUSIVE; ROLLBACK")?;
            schema::load(db)?;
            let whole = self.hides_pages(db)?.then(|| self.with_all_pages()).transpose()?;
            let copy = upkeep::clean_copy(whole.as_ref().unwrap_or(db), version, &[])?;
            self.set_aside()?;
            match Backup::new(&copy, db)?.step(-1)? {
                StepResult::Done => Ok(()),
                _ => Err(failure(ffi::SQLITE_BUSY, "database is locked".to_owned())),
            }
        };
        let replaced = replace();
        // The lock goes with the next read.
        db.execute_batch("PRAGMA locking_mode = NORMAL; PRAGMA user_version")?;
        state.is_rebuilt = replaced.is_ok();
        replaced
    }

    /// Whether the file has more pages than its header counts. No other process may be writing meanwhile.
    fn hides_pages(&self, db: &Connection) -> Result<bool> {
        let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        let one_more = (u64::from(number("page_count")?) + 1) * u64::from(number("page_size")?);
        Ok(self
            .disk
            .as_ref()
            .and_then(|disk| disk.size().ok())
            .is_some_and(|size| size >= one_more))
    }

    /// The file with all its pages, in memory. SQLite goes by a file's length if its header counts no pages.
    fn with_all_pages(&self) -> Result<Connection> {
        let bytes = self.disk.as_ref().and_then(|disk| disk.committed().ok());
        let mut bytes = bytes
            .filter(|bytes| bytes.len() >= PAGE_COUNT_AT.end)
            .ok_or_else(|| failure(ffi::SQLITE_IOERR, "cannot read the journal".to_owned()))?;
        bytes[PAGE_COUNT_AT].fill(0);
        let db = load(&bytes)?;
        schema::load(&db)?;
        Ok(db)
    }

    fn stamp(&self) -> Option<Vec<u8>> {
        self.disk.as_ref()?.stamp().ok()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn commit<T>(&mut self, work: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        schema::load(&self.connection)?;
        // With a rollback journal, only EXTRA makes a commit survive a power cut.
        self.connection.pragma_update(None, "synchronous", "EXTRA")?;
        // All waiting is then done before any work is.
        let batch = self.connection.transaction_with_behavior(TransactionBehavior::Exclusive)?;
        if !self.is_inspected {
            schema::inspect(&batch)?;
            self.is_inspected = true;
        }
        if !self.is_current {
            upkeep::update(&batch, self.version)?;
        }
        let result = work(&batch)?;
        batch.commit()?;
        self.is_current = true;
        self.is_rebuilt = false;
        Ok(result)
    }
}

/// Runs `work` in one transaction, so that it sees each row and its check from the same commit.
fn read_from<T>(db: &Connection, work: impl Fn(&Connection) -> Result<T>) -> Result<T> {
    schema::load(db)?;
    work(&*db.unchecked_transaction()?)
}

/// The database with these bytes, in memory and read-only.
pub(super) fn load(bytes: &[u8]) -> Result<Connection> {
    let mut db = Connection::open_in_memory()?;
    if !bytes.is_empty() {
        db.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true)?;
    }
    Ok(db)
}

fn is_busy(error: &Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}
