//! How the page hears of an error.

use fogbound_core::relay::RelayError;
use fogbound_core::staking::{Parting, StakeError};
use fogbound_core::{Error, JournalError};
use rusqlite::ffi::{SQLITE_FULL, SQLITE_IOERR_WRITE};

use crate::protocol::{Event, FailureKind};
use crate::storage::StorageError;

/// The last event of an activity that has ended with this error.
pub fn failure(error: anyhow::Error) -> Event {
    Event::Failed { kind: kind_of_failure(&error), message: format!("{error:#}") }
}

/// What kind of thing has gone wrong.
pub fn kind_of_failure(error: &anyhow::Error) -> FailureKind {
    error.chain().find_map(kind_of).unwrap_or(FailureKind::Other)
}

fn kind_of(cause: &(dyn std::error::Error + 'static)) -> Option<FailureKind> {
    if let Some(error) = cause.downcast_ref::<Error>() {
        return match error {
            Error::Relay(error) => kind_of(error),
            Error::Journal(JournalError::Database(error)) => kind_of(error),
            Error::Stake(StakeError::Parted(Parting::Taken)) => Some(FailureKind::Taken),
            Error::Stake(StakeError::Parted(Parting::Withdrawn) | StakeError::NeverTaken) => {
                Some(FailureKind::Closed)
            }
            _ => None,
        };
    }
    if let Some(error) = cause.downcast_ref::<rusqlite::Error>() {
        // A private window that is full writes less than it is asked to, and gives no reason.
        let code = error.sqlite_error()?.extended_code.get();
        return [SQLITE_FULL, SQLITE_IOERR_WRITE]
            .contains(&code)
            .then_some(FailureKind::StorageFull);
    }
    if let Some(RelayError::NoneAnswers(_)) = cause.downcast_ref() {
        return Some(FailureKind::NoRelay);
    }
    Some(match cause.downcast_ref::<StorageError>()? {
        StorageError::Refused(_) => FailureKind::NoStorage,
        StorageError::Full => FailureKind::StorageFull,
        StorageError::Busy => FailureKind::StorageBusy,
        StorageError::UnknownMatch => FailureKind::UnknownMatch,
    })
}
