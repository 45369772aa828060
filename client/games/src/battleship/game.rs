//! Battleship's circuits and terms.

use alloy::primitives::Bytes;
use fogbound_circuits::Arkworks;
use fogbound_circuits::battleship::{FleetKind, SHOTS_EACH, Setup, Turn};
use fogbound_core::game::Circuit;
use verifier_gen::R1cs;

/// The game of battleship.
pub struct Battleship;

/// One line about the game.
pub const ABOUT: &str = "Sink a hidden fleet, with every answer proved";
/// The rules for a newcomer.
pub(super) const HOW_TO_PLAY: &str = "\
Hide five ships on your grid. They lie straight, and may touch but not overlap.
Take turns to fire at the other grid. Each shot is a miss, a hit, or sinks a ship, and you are then told that \
ship's length. Sink all five to win.
Both players get the same number of shots, so whoever fires second can still draw with the last.
Every answer comes with a proof, so nobody can move a ship or lie about a hit.";
/// The number of seats in a match.
pub const SEATS: u8 = 2;
/// The most moves of one seat: its fleet, every shot, and seat 0's last answer.
pub const MOST_TURNS: u32 = SHOTS_EACH as u32 + 2;
/// The most gas that one seat can need: every shot, and a million for the deposit, the fleet, the last
/// answer and the payout. A shot is dearest under Amsterdam's rules, which charge more for its bytes.
pub const MOST_GAS: u64 = SHOTS_EACH as u64 * 105_000 + 1_000_000;

/// The fleet proof.
pub const SETUP: Circuit = Circuit {
    name: "setup",
    r1cs: || R1cs::of(Arkworks(&Setup::example())),
    verifier_code: include_str!("SetupVerifier.hex"),
};

/// The turn proof.
pub const TURN: Circuit = Circuit {
    name: "turn",
    r1cs: || R1cs::of(Arkworks(&Turn::example())),
    verifier_code: include_str!("TurnVerifier.hex"),
};

/// Makes the config of a match with this fleet.
pub fn config(fleet: FleetKind) -> Bytes {
    Bytes::from([fleet as u8])
}

/// Names the game and its terms in a few words, for a config that its Rules accept.
pub fn describe(config: &[u8]) -> String {
    let fleet = if config == [FleetKind::Ladder as u8] { "ladder" } else { "classic" };
    format!("battleship with the {fleet} fleet")
}
