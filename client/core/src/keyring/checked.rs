//! Opponents' keys, which the player has checked and proves under.

use std::collections::BTreeSet;

use alloy::primitives::{B256, Bytes};
use alloy_rlp::{RlpDecodable, RlpEncodable};
use verifier_gen::progress::Report;

use super::ring::{KeyListing, Keyring, Maker};
use crate::error::Error;
use crate::keys::{Blueprint, CheckedKeys, KeyError};

/// The contents of a file.
#[derive(RlpEncodable, RlpDecodable)]
struct Stored {
    /// For each circuit, what shows that these very bytes passed the check for it.
    receipts: Vec<B256>,
    bytes: Bytes,
}

impl Keyring {
    /// Checks an opponent's keys against the commitment that they should have, and keeps them.
    pub fn admit(
        &self,
        game: &Blueprint,
        commitment: B256,
        bytes: Bytes,
        report: Report<'_>,
    ) -> Result<CheckedKeys, Error> {
        let keys = CheckedKeys::new(game, commitment, bytes, &[], report)?;
        let stored = Stored { receipts: keys.receipts(), bytes: keys.bytes().clone() };
        let name = Maker::Opponent.file_name(game.name, commitment);
        self.store.write(&name, &alloy_rlp::encode(stored))?;
        // A failure to tidy up costs only room, and the next admission tries again.
        _ = self.drop_spare_keys(commitment);
        Ok(keys)
    }

    /// Returns the keys with this commitment, if they were admitted and are still whole. They are not
    /// checked again, unless their file or the circuits have changed.
    pub fn checked(
        &self,
        game: &Blueprint,
        commitment: B256,
        report: Report<'_>,
    ) -> Result<Option<CheckedKeys>, Error> {
        let file = self.store.read(&Maker::Opponent.file_name(game.name, commitment))?;
        let Some(Ok(Stored { receipts, bytes })) = file.map(alloy_rlp::decode_exact) else {
            return Ok(None);
        };
        match CheckedKeys::new(game, commitment, bytes, &receipts, report) {
            Ok(keys) => Ok(Some(keys)),
            Err(KeyError::Refused(..) | KeyError::OtherCommitment(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Lists the opponents' keys that are kept, beginning with those that were last used.
    pub fn list_checked(&self) -> Result<Vec<KeyListing>, Error> {
        self.files_of(Maker::Opponent)
    }

    /// Removes the keys that were used longest ago, until those that no open match needs fit their room.
    fn drop_spare_keys(&self, just_admitted: B256) -> Result<(), Error> {
        let entries = self.journal.all_entries()?;
        let open = entries.iter().filter(|entry| !entry.closed);
        let seats = open.flat_map(|entry| &entry.invitation.terms.sitters);
        let needed: BTreeSet<B256> = seats.map(|seat| seat.keys).chain([just_admitted]).collect();
        let mut spare_bytes = 0;
        for file in self.list_checked()?.iter().filter(|file| !needed.contains(&file.commitment)) {
            spare_bytes += file.size;
            if spare_bytes > self.spare_bytes {
                self.store.remove(&Maker::Opponent.file_name(&file.game, file.commitment))?;
            }
        }
        Ok(())
    }
}
