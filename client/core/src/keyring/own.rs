//! The keys that a player makes, for opponents to prove under.
//!
//! The journal holds their verifying keys too, so a match goes on even if their file is lost.

use alloy::primitives::{B256, keccak256};
use alloy_rlp::{RlpDecodable, RlpEncodable};
use verifier_gen::progress::Report;

use super::ring::{KeyListing, Keyring, Maker};
use crate::error::Error;
use crate::journal::Fact;
use crate::keys::{Blueprint, OwnKeys, VerifyingKeys, circuits_digest, verifying_keys_in};

/// The journal's note that the player made some keys. The kind of the fact is its version.
#[derive(RlpEncodable, RlpDecodable)]
struct Made {
    game: String,
    /// The hash of the digests of the circuits that they were made for.
    circuits: B256,
    commitment: B256,
    /// The hash of their file.
    checksum: B256,
}

impl Keyring {
    /// Returns the player's keys for a game. They are made if there are none yet, or none that are
    /// whole and for this program's circuits. Older ones stay.
    ///
    /// Two processes that find none each make their own. Both are good, and the first serves from then on.
    pub fn own(&self, game: &Blueprint, report: Report<'_>) -> Result<OwnKeys, Error> {
        if let Some(keys) = self.find_made(game, |_| true)? {
            return Ok(keys);
        }
        let keys = OwnKeys::make(game, report)?;
        let made = Made {
            game: game.name.to_owned(),
            circuits: circuits_digest(game)?,
            commitment: keys.commitment(),
            checksum: keccak256(keys.bytes()),
        };
        self.store.write(&Maker::Player.file_name(game.name, made.commitment), keys.bytes())?;
        self.keep_verifying(keys.verifying())?;
        self.journal.note(Fact::MadeKeys, &alloy_rlp::encode(made))?;
        Ok(keys)
    }

    /// Returns the keys with this commitment, if the player made them for this program's circuits and
    /// their file is whole.
    pub fn made(&self, game: &Blueprint, commitment: B256) -> Result<Option<OwnKeys>, Error> {
        self.find_made(game, |made| made.commitment == commitment)
    }

    /// Lists the files of the keys that the player made, beginning with the one that was last used.
    pub fn list_made(&self) -> Result<Vec<KeyListing>, Error> {
        let notes = self.notes()?;
        let mut files = self.files_of(Maker::Player)?;
        files.retain(|file| notes.iter().any(|made| made.commitment == file.commitment));
        Ok(files)
    }

    /// Keeps verifying keys, so that a match whose terms name them can go on. That makes them no more trusted.
    pub fn keep_verifying(&self, keys: &VerifyingKeys) -> Result<(), Error> {
        Ok(self.journal.note(Fact::VerifyingKeys, &alloy_rlp::encode(keys))?)
    }

    /// Finds the verifying keys with this commitment: in the journal, or else in the player's own file.
    pub(crate) fn verifying(
        &self,
        game: &Blueprint,
        commitment: B256,
    ) -> Result<Option<VerifyingKeys>, Error> {
        let is_wanted = |keys: &VerifyingKeys| keys.commitment() == commitment;
        let facts = self.journal.facts(Fact::VerifyingKeys)?;
        let mut noted = facts.iter().filter_map(|fact| alloy_rlp::decode_exact(fact).ok());
        if let Some(keys) = noted.find(is_wanted) {
            return Ok(Some(keys));
        }
        let file = self.store.read(&Maker::Player.file_name(game.name, commitment))?;
        Ok(file.and_then(|bytes| verifying_keys_in(game, &bytes).ok()).filter(is_wanted))
    }

    /// Finds the oldest wanted keys that are whole, and are for the game's circuits.
    fn find_made(
        &self,
        game: &Blueprint,
        is_wanted: impl Fn(&Made) -> bool,
    ) -> Result<Option<OwnKeys>, Error> {
        for made in self.notes()?.iter().filter(|made| made.game == game.name && is_wanted(made)) {
            if made.circuits != circuits_digest(game)? {
                continue;
            }
            let file = self.store.read(&Maker::Player.file_name(game.name, made.commitment))?;
            if let Some(bytes) = file.filter(|bytes| keccak256(bytes) == made.checksum)
                && let Some(verifying) = self.verifying(game, made.commitment)?
            {
                return Ok(Some(OwnKeys { game: *game, verifying, bytes: bytes.into() }));
            }
        }
        Ok(None)
    }

    fn notes(&self) -> Result<Vec<Made>, Error> {
        let facts = self.journal.facts(Fact::MadeKeys)?;
        Ok(facts.iter().filter_map(|fact| alloy_rlp::decode_exact(fact).ok()).collect())
    }
}
