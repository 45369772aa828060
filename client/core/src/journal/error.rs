//! How a journal fails.

use std::fmt;

use alloy::primitives::{B256, hex};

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
    /// What was asked for is damaged.
    #[error("{0}")]
    Damaged(Damage),
}

/// Something that the journal held, and can no longer give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damage {
    /// The id of the match that it belongs to, if that is known.
    pub id: Option<B256>,
    /// What it was, such as "a move or its secret".
    pub part: &'static str,
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the journal's record of {}", self.part)?;
        if let Some(id) = self.id {
            write!(out, " in match {}", hex::encode(&id[..6]))?;
        }
        write!(out, " is damaged: importing an export that holds it mends that")
    }
}

impl Retryable for JournalError {
    fn retry(&self) -> Retry {
        match self {
            // A lock or a full disk may pass, and the relays may yet bring a round that is missing.
            Self::Read(_) | Self::Write(_) | Self::LacksRound(_) => Retry::Soon,
            // An import or another process can bring what is needed.
            Self::LacksSecret(_) | Self::Damaged(_) => Retry::AfterChange,
            Self::Database(_) | Self::ForeignFile | Self::NewerFormat(_) | Self::Unstorable(_) => {
                Retry::Never
            }
        }
    }
}
