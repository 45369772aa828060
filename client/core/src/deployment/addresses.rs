//! Where a game's contracts are.

use alloy::primitives::Address;

use super::code::{self, canonical_address};
use super::error::DeploymentError;
use crate::keys::Blueprint;

/// Where the Arena and one game's contracts are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deployment {
    /// The chain that they are on.
    pub chain_id: u64,
    /// The Arena.
    pub arena: Address,
    /// The game's Rules.
    pub rules: Address,
    /// A verifier for each of the game's circuits.
    pub verifiers: Vec<Address>,
}

impl Deployment {
    /// Where a game's contracts are, on any chain and whoever deploys them.
    pub fn canonical(chain_id: u64, game: &Blueprint) -> Result<Self, DeploymentError> {
        let verifiers: Vec<Address> =
            code::verifiers(game)?.iter().map(canonical_address).collect();
        let rules = canonical_address(&code::rules(game, &verifiers)?);
        Ok(Self { chain_id, arena: Self::canonical_arena(), rules, verifiers })
    }

    /// Where this release's Arena is on every public chain.
    pub fn canonical_arena() -> Address {
        canonical_address(&code::arena())
    }
}
