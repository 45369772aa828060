//! `fog`: plays Fogbound's games.

use std::process::ExitCode;

use fogbound::battleship::Battleship;
use fogbound::cli::{self, Listing};
use fogbound::hangman::Hangman;
use fogbound::lasers;

fn main() -> ExitCode {
    cli::run(&[Listing::of::<Battleship>(), Listing::of::<Hangman>(), lasers::listing()])
}
