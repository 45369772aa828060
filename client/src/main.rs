//! `fog`: plays Fogbound's games.

use std::process::ExitCode;

use fogbound::battleship::Battleship;
use fogbound::cli::{self, Listing};
use fogbound::{hangman, lasers, world};

fn main() -> ExitCode {
    let games = [Listing::of::<Battleship>(), hangman::listing(), lasers::listing()];
    cli::run(&[&games[..], &world::listings()].concat())
}
