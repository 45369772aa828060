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
    /// The database is an export, and no checksum came with it.
    #[error("it is an export that has lost its checksum, so it is damaged: copy it again")]
    CutExport,
    /// The database is a journal in the format with this version.
    #[error("its format is version {0}")]
    NewerFormat(i32),
    /// The database is a journal in the format with this version, and lies where the other format belongs.
    #[error(
        "its format is version {0}, which belongs in another file: move it away, and import it"
    )]
    OtherFormat(i32),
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
    pub(super) part: Part,
}

/// What a lost row held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Invitation,
    Attachment,
    Move,
    Message,
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = match self.part {
            Part::Invitation => "the invitation",
            Part::Attachment => "the attachment",
            Part::Move => "a move or its secret",
            Part::Message => "a signed message",
        };
        let owner = self.id.map_or("a match".to_owned(), |id| format!("match {}", short(id)));
        write!(out, "{part} of {owner} is damaged in the journal: importing an export mends it")
    }
}

/// The start of a match's id, by which commands name it.
pub(super) fn short(id: B256) -> String {
    hex::encode(&id[..6])
}

/// Whether an error comes from what the file holds, so that waiting cannot help. A missing table or
/// column counts, since all queries are fixed.
pub(super) fn is_corruption(error: &rusqlite::Error) -> bool {
    use rusqlite::ErrorCode::{DatabaseCorrupt, TooBig, Unknown};
    matches!(error, rusqlite::Error::SqlInputError { .. })
        || matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | TooBig | Unknown))
}

/// Whether another way to the same rows may avoid an error. A damaged length makes SQLite ask for more memory
/// than it allows, but memory can really run out, so that error never shows that a row is absent.
pub(super) fn may_be_damage(error: &rusqlite::Error) -> bool {
    is_corruption(error) || error.sqlite_error_code() == Some(rusqlite::ErrorCode::OutOfMemory)
}

/// An error with one of SQLite's codes, for what goes wrong beside SQLite.
pub(super) fn failure(code: i32, text: String) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(code), Some(text))
}

/// The result, or nothing if corruption stood in its way.
pub(super) fn unless_corrupt<T>(result: rusqlite::Result<T>) -> rusqlite::Result<Option<T>> {
    match result {
        Err(error) if is_corruption(&error) => Ok(None),
        result => result.map(Some),
    }
}

impl Retryable for JournalError {
    fn retry(&self) -> Retry {
        match self {
            // A lock or a full disk may pass, and the relays may yet bring a round that is missing.
            Self::Read(_) | Self::Write(_) | Self::LacksRound(_) => Retry::Soon,
            // An import or another process can bring what is needed.
            Self::LacksSecret(_) | Self::Damaged(_) => Retry::AfterChange,
            Self::Database(_)
            | Self::ForeignFile
            | Self::CutExport
            | Self::NewerFormat(_)
            | Self::OtherFormat(_)
            | Self::Unstorable(_) => Retry::Never,
        }
    }
}
