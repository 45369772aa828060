//! What a seat must remember so that it can sign, so that it can be rebuilt, and so that two copies of it do not both play.

use std::collections::BTreeSet;

use alloy::primitives::{B256, Bytes};
use url::Url;

use super::tables::NoteRecord;

// These numbers are part of the format.
const BACKUP_RELAY: u8 = 1;
const REBUILT: u8 = 2;
const DISPUTED: u8 = 3;
const SIGNER: u8 = 4;

/// One thing to remember.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Note {
    /// This relay keeps the seat's backup.
    BackupRelay(Url),
    /// The journal has not had the seat from its start, so the seat may have signed what the journal lacks.
    Rebuilt,
    /// The seat has set out from this journal to dispute the epoch with this id.
    Disputed(B256),
    /// The private key with which the seat of a friendly match signs. It serves that match alone.
    Signer(B256),
}

/// All of a seat's [`Note`]s.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    pub backup_relays: Vec<Url>,
    pub is_rebuilt: bool,
    pub disputed: BTreeSet<B256>,
    pub signer: Option<B256>,
}

impl Note {
    pub(super) fn record(&self) -> NoteRecord {
        let (kind, content) = match self {
            Self::BackupRelay(relay) => (BACKUP_RELAY, relay.to_string().into_bytes().into()),
            Self::Rebuilt => (REBUILT, Bytes::new()),
            Self::Disputed(epoch) => (DISPUTED, Bytes::from(*epoch)),
            Self::Signer(key) => (SIGNER, Bytes::from(*key)),
        };
        NoteRecord { kind, content }
    }
}

impl Notes {
    /// Takes in a row. One that is lost may have said that the seat is rebuilt, so it counts as saying that.
    pub(super) fn add(&mut self, row: Option<&NoteRecord>) {
        match row.map(|NoteRecord { kind, content }| (*kind, &content[..])) {
            Some((BACKUP_RELAY, address)) => {
                self.backup_relays.extend(String::from_utf8_lossy(address).parse::<Url>());
            }
            Some((DISPUTED, epoch)) => self.disputed.extend(B256::try_from(epoch)),
            Some((SIGNER, key)) => self.signer = B256::try_from(key).ok(),
            _ => self.is_rebuilt = true,
        }
    }
}
