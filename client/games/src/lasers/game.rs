//! The circuit and the contract of laser puzzles.

use fogbound_circuits::Arkworks;
use fogbound_circuits::lasers::Solution;
use fogbound_core::game::{Blueprint, Circuit};
use verifier_gen::R1cs;

/// One line about the game.
pub const ABOUT: &str = "Light every target, and prove it without showing how";
/// The most gas that one call can need. Publishing is the dearest, and takes less even under
/// Amsterdam's rules.
pub const MOST_GAS: u64 = 2_600_000;

/// The one circuit of all puzzles.
pub const SOLUTION: Circuit = Circuit {
    name: "solution",
    r1cs: || R1cs::of(Arkworks(&Solution::example())),
    verifier_code: include_str!("SolutionVerifier.hex"),
};

/// The game's name, circuit and contract. The puzzle board takes the place of a Rules contract.
pub const LASERS: Blueprint = Blueprint {
    name: "lasers",
    circuits: &[SOLUTION],
    rules_code: include_str!("PuzzleBoard.hex"),
};
