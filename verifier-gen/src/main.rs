//! `verifier-gen`: ceremonies and Solidity verifiers for Groth16 circuits.

fn main() -> std::process::ExitCode {
    verifier_gen::cli::run()
}
