//! All of `fog`'s commands, for this game.

use fogbound::cli::{self, Listing};

fn main() -> std::process::ExitCode {
    cli::run(&[Listing::of::<bulls_and_cows::Bulls>()])
}
