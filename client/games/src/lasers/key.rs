//! The key that guards a bounty, as a puzzle names it.

use alloy::primitives::{B256, keccak256};
use fogbound_core::chain::{Network, Url};
use fogbound_core::relay::{
    MOST_RELAYS, Parcel, is_safe_to_reach, joined_addresses, parse_addresses,
};
use fogbound_core::{Keys, OwnKeys, VerifyingKeys};

use super::bindings::PuzzleBoard;
use super::error::BoardError;

/// The most bytes of relays' addresses that the contract takes.
const LONGEST_RELAYS: usize = 256;

/// Which key a puzzle's solutions are proved under, and where solvers get it.
///
/// Whoever can forge proofs under it can take the bounty, so an author uses only one that it has made or trusts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleKey {
    /// The hash of the verifying key.
    pub(super) hash: B256,
    pub(super) parcel: Option<B256>,
    pub(super) relays: Vec<Url>,
}

impl PuzzleKey {
    /// Where a personal key is from, as its author is told.
    pub const PERSONAL: &str = "your own, which solvers fetch and check";

    /// The author's personal key, which is in `parcel`. It names as many of the `relays` as a puzzle can hold.
    pub fn personal(keys: &OwnKeys, parcel: &Parcel, relays: &[Url]) -> Self {
        let mut relays: Vec<Url> = relays.iter().take(MOST_RELAYS).cloned().collect();
        while joined_addresses(&relays).len() > LONGEST_RELAYS {
            relays.pop();
        }
        Self { hash: hash_of(keys.verifying()), parcel: Some(parcel.digest()), relays }
    }

    /// A ceremony's key, which solvers get as a folder. It fails unless it is fit for staking on this network.
    pub fn shared(keys: &Keys, network: Network) -> Result<Self, BoardError> {
        keys.permit(network).map_err(|error| BoardError::Proving(error.into()))?;
        if !keys.may_stake() {
            return Err(BoardError::UncheckedKeys);
        }
        Ok(Self { hash: hash_of(keys.others()), parcel: None, relays: Vec::new() })
    }

    /// The key that a published puzzle names.
    pub(super) fn of(terms: &PuzzleBoard::Puzzle) -> Self {
        Self {
            hash: terms.key,
            parcel: Some(terms.parcel).filter(|parcel| !parcel.is_zero()),
            relays: parse_addresses(&String::from_utf8_lossy(&terms.relays)).unwrap_or_default(),
        }
    }

    /// The name under which a keyring has it.
    pub fn commitment(&self) -> B256 {
        keccak256(self.hash)
    }

    /// The digest of the parcel that holds it, unless it is a ceremony's.
    pub fn parcel(&self) -> Option<B256> {
        self.parcel
    }

    /// The relays that were sent that parcel. The author chose them, so they may not be safe to reach.
    pub fn relays(&self) -> &[Url] {
        &self.relays
    }

    /// Those of its relays that cannot be inside a solver's own network.
    pub fn safe_relays(&self, network: Network) -> Vec<Url> {
        self.relays.iter().filter(|relay| is_safe_to_reach(relay, network)).cloned().collect()
    }
}

/// What the contract knows of the game's one verifying key.
pub(super) fn hash_of(keys: &VerifyingKeys) -> B256 {
    keys.0.first().map(keccak256).unwrap_or_default()
}
