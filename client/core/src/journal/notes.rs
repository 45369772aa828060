//! Reads and writes a seat's notes.

use alloy::primitives::{Address, B256};
use url::Url;

use super::database::Journal;
use super::error::JournalError;
use super::note::{Note, Notes};
use super::rows::{self, Wanted};
use super::seats::{Entry, SeatKey};
use crate::chain::Wallet;
use crate::invitation::Invitation;

impl Journal {
    /// Enters a seat that `player` took with another journal. It then signs nothing in a channel, and plays
    /// on the chain. `relays` are asked for its backup.
    ///
    /// If the journal has the seat already, it no longer stands back for another copy's dispute.
    pub fn enter_rebuilt(
        &self,
        invitation: &Invitation,
        player: Address,
        attachment: &[u8],
        relays: &[Url],
    ) -> Result<Entry, JournalError> {
        let notes = relays.iter().cloned().map(Note::BackupRelay).chain([Note::Rebuilt]);
        self.enter_with(invitation, player, attachment, &notes.collect::<Vec<_>>())
    }

    /// Enters the seat of a friendly match, with the key that signs for it.
    pub(crate) fn enter_friendly(
        &self,
        invitation: &Invitation,
        signer: &Wallet,
        attachment: &[u8],
    ) -> Result<Entry, JournalError> {
        self.enter_with(
            invitation,
            signer.address(),
            attachment,
            &[Note::Signer(signer.to_bytes())],
        )
    }

    /// The key that signs for the seat of a friendly match, unless it is lost.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn friendly_signer(&self, entry: &Entry) -> Result<Option<Wallet>, JournalError> {
        let signer = self.notes(entry.key)?.signer.and_then(|key| Wallet::from_bytes(&key).ok());
        Ok(signer.filter(|signer| signer.address() == entry.player))
    }

    pub(crate) fn notes(&self, seat: SeatKey) -> Result<Notes, JournalError> {
        let mut notes = Notes::default();
        for row in self.read(|db| rows::read(db, &Wanted::of(seat.0)))? {
            notes.add(row.record());
        }
        Ok(notes)
    }

    /// Notes that the seat is about to dispute the epoch with this id.
    #[cfg_attr(feature = "testing", visibility::make(pub))]
    pub(crate) fn note_dispute(&self, seat: SeatKey, epoch: B256) -> Result<(), JournalError> {
        self.write(|db| rows::ensure(db, seat.0, Note::Disputed(epoch).record()))
    }
}
