//! What keys and deployments need to know of a game.

use verifier_gen::{CircuitError, R1cs};

use super::error::KeyError;
use crate::text::quoted;

/// One of a game's circuits.
#[derive(Clone, Copy)]
pub struct Circuit {
    /// The name of its key, which is unique within the game.
    pub name: &'static str,
    /// Builds its constraints.
    pub r1cs: fn() -> Result<R1cs, CircuitError>,
    /// Its verifier's creation code in hex.
    pub verifier_code: &'static str,
}

/// A game's name, circuits and contract.
#[derive(Clone, Copy)]
pub struct Blueprint {
    /// The game's name in commands and invitations.
    pub name: &'static str,
    /// Its circuits, in the order in which its contract takes their verifiers.
    pub circuits: &'static [Circuit],
    /// The contract's creation code in hex. The constructor takes the verifiers' addresses.
    pub rules_code: &'static str,
}

impl Blueprint {
    /// Finds the one among `games` with this name, which may be somebody else's text.
    pub fn find(games: &[Self], name: &str) -> Result<Self, KeyError> {
        let unknown = || KeyError::UnknownGame {
            name: quoted(name),
            known: games.iter().map(|game| game.name).collect(),
        };
        games.iter().copied().find(|game| game.name == name).ok_or_else(unknown)
    }
}
