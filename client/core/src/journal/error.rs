//! How a journal fails.

use crate::invitation::InvitationError;
use crate::retry::{Retry, Retryable};

/// Why the journal did not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    /// A query failed.
    #[error("cannot read the journal")]
    Read(#[source] rusqlite::Error),
    /// A write failed, and changed nothing.
    #[error("cannot write to the journal")]
    Write(#[source] rusqlite::Error),
    /// Opening, exporting or importing failed. The caller knows which file it was.
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    /// The database is no journal.
    #[error("it is another program's file")]
    ForeignFile,
    /// The database is a journal in the format with this version.
    #[error("its format is version {0}")]
    NewerFormat(i32),
    /// A match's invitation could not be read back, so it is not written.
    #[error("cannot write to the journal")]
    Unstorable(#[source] InvitationError),
    /// The seat's key has signed this round of a channel with another journal.
    #[error("this journal lacks round {0} of the channel: import the journal that played it")]
    LacksRound(usize),
    /// The seat's move in this round was made with another journal.
    #[error(
        "this journal lacks the secrets of your move in round {0}: import the journal that made it"
    )]
    LacksSecret(u32),
}

impl Retryable for JournalError {
    fn retry(&self) -> Retry {
        // The relays may yet bring a round that is missing.
        if matches!(self, Self::LacksRound(_)) { Retry::Soon } else { Retry::Never }
    }
}
