//! The keyring itself, and the names of its files.

use std::sync::Arc;

use alloy::primitives::B256;

use super::store::KeyFileStore;
use crate::error::Error;
use crate::journal::Journal;

/// The most bytes of opponents' keys that are kept although no open match needs them.
const SPARE_BYTES: u64 = 256 << 20;
/// The end of each file's name, with the format's version. Files of another version are left alone.
const ENDING: &str = ".keys1";

/// A player's personal keys. It alone gives out the two halves with which a client will stake.
#[derive(Clone)]
pub struct Keyring {
    pub(super) store: Arc<dyn KeyFileStore>,
    pub(super) journal: Arc<Journal>,
    pub(super) spare_bytes: u64,
}

/// One game's keys in a keyring.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyListing {
    /// The game's name.
    pub game: String,
    /// What terms say of the keys.
    pub commitment: B256,
    /// The size of their file in bytes.
    pub size: u64,
}

/// Who made the keys in a file.
#[derive(Clone, Copy)]
pub(super) enum Maker {
    Player,
    Opponent,
}

impl Maker {
    fn prefix(self) -> &'static str {
        match self {
            Self::Player => "made-",
            Self::Opponent => "checked-",
        }
    }

    /// Names the file of some keys. An opponent could give two games' keys one commitment, so the name
    /// holds the game too.
    pub fn file_name(self, game: &str, commitment: B256) -> String {
        format!("{}{game}-{commitment:x}{ENDING}", self.prefix())
    }
}

impl Keyring {
    /// A keyring whose keys are in `store`, and whose notes are in `journal`.
    pub fn new(store: Arc<dyn KeyFileStore>, journal: Arc<Journal>) -> Self {
        Self { store, journal, spare_bytes: SPARE_BYTES }
    }

    /// Sets how many bytes of opponents' keys are kept although no open match needs them.
    pub fn with_spare_bytes(self, spare_bytes: u64) -> Self {
        Self { spare_bytes, ..self }
    }

    /// Lists one maker's files, beginning with the one that was last used.
    pub(super) fn files_of(&self, maker: Maker) -> Result<Vec<KeyListing>, Error> {
        let listings = self.store.list()?.into_iter().filter_map(|file| {
            let stem = file.name.strip_prefix(maker.prefix())?.strip_suffix(ENDING)?;
            let (game, commitment) = stem.rsplit_once('-')?;
            let commitment = commitment.parse().ok()?;
            Some(KeyListing { game: game.to_owned(), commitment, size: file.size })
        });
        Ok(listings.collect())
    }
}
