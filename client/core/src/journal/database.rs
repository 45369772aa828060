//! A journal, which other processes may share.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use alloy::primitives::Address;
use rusqlite::Connection;

use super::earlier_store::EarlierStore;
use super::error::JournalError;
use super::schema::{self, Version};
use super::store::{Disk, Patience, Store};
use super::tables::MoveRecord;
use crate::clock::Clock;

/// How often a process asks for the turn to send while another has it.
const TURN_POLL: Duration = Duration::from_millis(20);

/// The turn to send from one account. It passes on when this is dropped.
pub type Turn = Box<dyn Any>;

/// Lets the processes that share a journal take turns at sending, so that they do not outbid each other
/// for one nonce.
pub trait SendLock: Send + Sync {
    /// Takes the turn to send from `account`, unless somebody else has it.
    fn try_take(&self, account: Address) -> Option<Turn>;
}

/// A player's matches, moves and secrets. Every write is on disk when its call returns, and
/// no move is ever overwritten: a reorg can bring back any earlier position.
pub struct Journal {
    pub(super) store: Store,
    pub(super) earlier: EarlierStore,
    send_lock: Option<Box<dyn SendLock>>,
    /// The moves that are only in memory, each with its seat.
    held: Mutex<Vec<(i64, MoveRecord)>>,
}

impl Journal {
    /// The journal in a database that the front end has opened. An empty database becomes one.
    pub fn new(connection: Connection) -> Result<Self, JournalError> {
        Self::open(Store::new(connection, None, Version::Current)?)
    }

    /// The journal in a file that others share. It is read through `disk` while they hold it.
    pub fn on_disk(
        connection: Connection,
        disk: impl Disk + 'static,
    ) -> Result<Self, JournalError> {
        Self::open(Store::new(connection, Some(Box::new(disk)), Version::Current)?)
    }

    fn open(store: Store) -> Result<Self, JournalError> {
        store.check_format()?;
        store.uncover_pages();
        store.update();
        Ok(Self {
            store,
            earlier: EarlierStore::default(),
            send_lock: None,
            held: Mutex::default(),
        })
    }

    /// A journal that ends with the process, for a chain that does too.
    pub fn in_memory() -> Result<Self, JournalError> {
        Self::new(Connection::open_in_memory()?)
    }

    /// Makes drivers take turns at sending with those of other processes.
    pub fn with_send_lock(self, lock: impl SendLock + 'static) -> Self {
        Self { send_lock: Some(Box::new(lock)), ..self }
    }

    /// Runs `work` on all that is committed.
    pub(super) fn read<T>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, JournalError> {
        self.store.read(work).map_err(JournalError::Read)
    }

    /// Runs `work` in one commit, or changes nothing.
    pub(super) fn write<T>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, JournalError> {
        self.store.write(Patience::Brief, work).map_err(JournalError::Write)
    }

    pub(super) fn held(&self) -> MutexGuard<'_, Vec<(i64, MoveRecord)>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails unless a small write reaches the disk now.
    pub fn check_writable(&self) -> Result<(), JournalError> {
        self.write(schema::touch)
    }

    /// Waits for the turn to send from `account`. Taking turns only saves gas, so a process that hangs
    /// holds up this one for no longer than `longest_wait`.
    pub(crate) async fn turn_to_send(
        &self,
        account: Address,
        clock: &dyn Clock,
        longest_wait: Duration,
    ) -> Option<Turn> {
        let lock = self.send_lock.as_ref()?;
        let give_up_at = clock.uptime() + longest_wait;
        loop {
            let turn = lock.try_take(account);
            if turn.is_some() || clock.uptime() >= give_up_at {
                return turn;
            }
            clock.sleep(TURN_POLL).await;
        }
    }
}
