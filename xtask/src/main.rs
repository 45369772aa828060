//! `cargo xtask generate` emits everything that derives from the circuits and the contracts.

mod battleship;
mod generate;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Emit the games' verifiers, the forge fixtures and the bytecode that the client embeds
    Generate {
        /// Write nothing, and fail if a committed file is stale
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Generate { check } => generate::run(check),
    }
}
