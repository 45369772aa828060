//! Emits the verifier and the bytecode, or with `--check` fails if they are stale.

fn main() -> anyhow::Result<()> {
    let check = std::env::args().any(|argument| argument == "--check");
    let project = verifier_gen::Project::new(env!("CARGO_MANIFEST_DIR"), check);
    project.verifier("contracts/CountVerifier.sol", &(liars_dice::circuit::COUNT.r1cs)()?)?;
    project.bytecode("forge".as_ref(), &[], &["src/CountVerifier.hex", "src/LiarsRules.hex"])
}
