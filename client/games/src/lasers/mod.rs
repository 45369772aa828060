//! Laser puzzles: their files, a solver, two user interfaces, and the contract that holds bounties.

mod board;
mod bot;
#[path = "../../../src/games/lasers/commands.rs"]
mod commands;
mod desk;
mod drawing;
mod file;
#[path = "../../../src/games/lasers/lines.rs"]
mod lines;
mod notation;
#[path = "../../../src/games/lasers/practice.rs"]
mod practice;
#[path = "../../../src/games/lasers/screen.rs"]
mod screen;

pub use board::{Board, Bounty, IPuzzleBoard, Posting, Role};
pub use bot::{Search, search};
pub use desk::Desk;
pub use file::{Level, LevelError};
use fogbound_circuits::Arkworks;
use fogbound_circuits::lasers::Solution;
pub use screen::Bench;
use verifier_gen::R1cs;

use crate::cli::Listing;
use crate::game::{Blueprint, Circuit};

/// The one circuit of all puzzles.
pub const SOLUTION: Circuit = Circuit {
    name: "solution",
    r1cs: || R1cs::of(Arkworks(&Solution::example())),
    verifier_code: include_str!("SolutionVerifier.hex"),
};

/// The puzzle board takes the place of a Rules contract.
pub const LASERS: Blueprint = Blueprint {
    name: "lasers",
    circuits: &[SOLUTION],
    rules_code: include_str!("PuzzleBoard.hex"),
};

/// The game, for the `fog` command.
pub fn listing() -> Listing {
    Listing {
        blueprint: LASERS,
        about: "Light every target, and prove it without showing how",
        most_gas: board::MOST_GAS,
        variant: None,
        is_usual: false,
        play: practice::PLAY,
        demo: practice::DEMO,
        own: Some(commands::LASERS),
        matches: None,
    }
}
