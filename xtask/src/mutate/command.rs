//! The flags of `cargo xtask mutate`, and what it runs.

use anyhow::Result;

use super::tally::Tally;
use super::{circuits, contracts};

#[derive(clap::Args)]
pub struct Options {
    what: Target,
    /// Try only the mutants whose names start with one of these
    only: Vec<String>,
}

#[derive(Clone, clap::ValueEnum)]
enum Target {
    /// Each named group of constraints of each circuit
    Circuits,
    /// Each jump to an error in each contract's bytecode, and the Arena's other decisions
    Contracts,
}

pub fn run(options: &Options) -> Result<()> {
    let mut tally = Tally::new(&options.only);
    match options.what {
        Target::Circuits => circuits::run(&mut tally)?,
        Target::Contracts => contracts::run(&mut tally)?,
    }
    tally.finish()
}
