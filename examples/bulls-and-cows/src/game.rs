//! The type that stands for the game, and its circuit.

use fogbound::game::Circuit;
use fogbound_circuits::Arkworks;
use verifier_gen::R1cs;

use crate::circuit::Score;

/// The one circuit.
pub const SCORE: Circuit = Circuit {
    name: "score",
    r1cs: || R1cs::of(Arkworks(&Score::default())),
    verifier_code: include_str!("ScoreVerifier.hex"),
};

/// The game of bulls and cows.
pub struct Bulls;
