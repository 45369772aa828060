//! The journal's connection, which other processes may share.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use alloy::primitives::{Address, B256};
use rusqlite::Connection;

use super::error::JournalError;
use super::schema;
use crate::clock::Clock;
use crate::game::Move;

/// How long a query waits for another process that holds the database.
const BUSY_TIME: Duration = Duration::from_secs(1);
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
    connection: Mutex<Connection>,
    send_lock: Option<Box<dyn SendLock>>,
    held: Mutex<Vec<Held>>,
}

/// A move that is only in memory, with the number of its seat and its position.
pub(super) type Held = (i64, B256, Move);

impl Journal {
    /// The journal in a database that the front end has opened. An empty database becomes one.
    pub fn new(mut connection: Connection) -> Result<Self, JournalError> {
        connection.busy_timeout(BUSY_TIME)?;
        // With a rollback journal, only EXTRA makes a commit survive a power cut.
        connection.pragma_update(None, "synchronous", "EXTRA")?;
        schema::prepare(&mut connection)?;
        Ok(Self { connection: Mutex::new(connection), send_lock: None, held: Mutex::default() })
    }

    /// A journal that ends with the process, for a chain that does too.
    pub fn in_memory() -> Result<Self, JournalError> {
        Self::new(Connection::open_in_memory()?)
    }

    /// Makes drivers take turns at sending with those of other processes.
    pub fn with_send_lock(self, lock: impl SendLock + 'static) -> Self {
        Self { send_lock: Some(Box::new(lock)), ..self }
    }

    pub(super) fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn held(&self) -> MutexGuard<'_, Vec<Held>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails unless a small write reaches the disk now.
    pub fn check_writable(&self) -> Result<(), JournalError> {
        schema::mark(&self.connection()).map_err(JournalError::Write)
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
