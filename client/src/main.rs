//! `fog`: plays Fogbound's games.

use std::process::ExitCode;

use fogbound::battleship::Battleship;
use fogbound::cli::{self, Listing};

fn main() -> ExitCode {
    cli::run(&[Listing::of::<Battleship>()])
}
