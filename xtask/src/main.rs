//! `cargo xtask generate` emits everything that derives from the circuits and the contracts.
//! `cargo xtask mutate` checks that the tests notice a missing constraint or check.
//! `cargo bench-provers` and `cargo bench-ceremony` time our tools against their peers.

mod battleship;
mod bench;
mod generate;
mod mutate;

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
    /// Remove each constraint group or check in turn, and require that a test fails
    Mutate(mutate::Options),
    /// Write powers of tau from a public seed, to try ceremonies on a local chain
    Ptau { power: u32, file: std::path::PathBuf },
    /// Time our prover and its peers on the same keys
    Bench(bench::provers::Options),
    /// Time each step of a ceremony against snarkjs
    BenchCeremony(bench::ceremony::Options),
    /// Time making and checking personal keys
    BenchKeys(bench::keys::Options),
    /// Time Bulletproofs against dalek's, and on every circuit of the games
    BenchBulletproofs(bench::bulletproofs::Options),
    /// Time every game and mode through the fog command
    BenchGames(bench::games::Options),
    #[command(hide = true)]
    Peer(bench::Worker),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Generate { check } => generate::run(check),
        Task::Mutate(options) => mutate::run(&options),
        Task::Ptau { power, file } => {
            verifier_gen::files::replace(file, &testkit::powers::ptau(power, 0))
        }
        Task::Bench(options) => bench::provers::run(&options),
        Task::BenchCeremony(options) => bench::ceremony::run(&options),
        Task::BenchKeys(options) => bench::keys::run(&options),
        Task::BenchBulletproofs(options) => bench::bulletproofs::run(&options),
        Task::BenchGames(options) => bench::games::run(&options),
        Task::Peer(worker) => worker.run(),
    }
}
