//! The `verifier-gen` command.

mod ceremony;
mod check;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use ark_bn254::{Bn254, Fr};
use ark_groth16::Groth16;
use clap::{Args, Parser};
use fogbound_prover::{Proof, VerifyingKey};

use crate::{evm, files, solidity};

/// Takes a Groth16 circuit on BN254 through a ceremony to a Solidity verifier.
///
/// KEY is a .zkey, a verification_key.json or a serialised arkworks key.
#[derive(Parser)]
#[command(name = "verifier-gen", version)]
enum Command {
    /// Write a Solidity verifier for a key
    Solidity(Solidity),
    /// Print a proof as the arguments of verifyProof
    Calldata {
        #[command(flatten)]
        proof: ProofFiles,
        /// Print the whole call ABI-encoded, as `cast call` takes it
        #[arg(long)]
        encoded: bool,
    },
    /// Check a proof
    Verify {
        key: PathBuf,
        #[command(flatten)]
        proof: ProofFiles,
    },
    /// Write a key as snarkjs's verification_key.json
    ExportKey {
        key: PathBuf,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Find a broken constraint, or values that no constraint fixes
    ///
    /// The helper of a whole zero test, such as `inv` in circomlib's IsZero, is no finding. Any
    /// finding that --allow does not list makes the command fail.
    Check(check::Check),
    /// Make and check proving keys
    #[command(subcommand)]
    Ceremony(ceremony::CeremonyCommand),
}

#[derive(Args)]
struct Solidity {
    key: PathBuf,
    /// Where to write the contract
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The contract's name
    #[arg(long, default_value = "Groth16Verifier")]
    name: String,
    /// Also write a forge test, around the proof that --proof gives
    #[arg(long, value_name = "FILE", requires = "proof")]
    test: Option<PathBuf>,
    /// A valid proof, for the test
    #[arg(long, value_name = "PROOF.json", requires = "test")]
    proof: Option<PathBuf>,
    /// Its public inputs, if it has any
    #[arg(long, value_name = "PUBLIC.json", requires = "proof")]
    public: Option<PathBuf>,
}

#[derive(Args)]
struct ProofFiles {
    #[arg(value_name = "PROOF.json")]
    proof: PathBuf,
    #[arg(value_name = "PUBLIC.json")]
    public: PathBuf,
}

impl ProofFiles {
    fn read(&self) -> Result<(Proof, Vec<Fr>)> {
        Ok((files::read_proof(&self.proof)?, files::read_inputs(&self.public)?))
    }
}

/// Runs the command with this process's arguments.
pub fn run() -> ExitCode {
    match execute(Command::parse()).and_then(|report| Ok(writeln!(stdout(), "{report}")?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Runs the command, and returns what to print.
fn execute(command: Command) -> Result<String> {
    match command {
        Command::Solidity(arguments) => emit(&arguments),
        Command::Calldata { proof, encoded } => {
            let (proof, inputs) = proof.read()?;
            Ok(if encoded {
                const_hex::encode_prefixed(evm::calldata(&proof, &inputs))
            } else {
                evm::arguments(&proof, &inputs)
            })
        }
        Command::Verify { key, proof } => {
            let (key, weakness) = files::read_any_verifying_key(key)?;
            let (proof, inputs) = proof.read()?;
            if let Some(weakness) = weakness {
                eprintln!("warning: {weakness}");
            }
            verify(key, &proof, &inputs).map(|()| "The proof is valid.".to_owned())
        }
        Command::ExportKey { key, output } => {
            let json = fogbound_prover::json::verifying_key(&files::read_verifying_key(&key)?);
            check_outputs(&[&key], &[&output])?;
            files::replace(&output, format!("{json:#}\n").as_bytes())?;
            Ok(format!("Wrote {output:?}."))
        }
        Command::Check(arguments) => arguments.run(),
        Command::Ceremony(command) => command.run(),
    }
}

fn emit(arguments: &Solidity) -> Result<String> {
    let Solidity { key: key_path, output, name, test, proof, public } = arguments;
    let key = files::read_verifying_key(key_path)?;
    let mut sources = vec![(output, solidity::verifier(name, &key)?)];
    if let (Some(test), Some(proof)) = (test, proof) {
        let inputs = public.as_ref().map_or(Ok(Vec::new()), files::read_inputs)?;
        let proof = files::read_proof(proof)?;
        verify(key, &proof, &inputs).context("the test needs a valid proof and its --public")?;
        let import = import_path(output, test)?;
        sources.push((test, solidity::forge_test(name, &import, &proof, &inputs)?));
    }
    let inputs: Vec<_> = proof.iter().chain(public).chain([key_path]).collect();
    check_outputs(&inputs, &sources.iter().map(|source| source.0).collect::<Vec<_>>())?;
    let mut report = Vec::new();
    for (path, source) in sources {
        files::replace(path, source.as_bytes())?;
        report.push(format!("Wrote {path:?}."));
    }
    Ok(report.join("\n"))
}

fn import_path(contract: &Path, test: &Path) -> Result<String> {
    let [contract, test] = [std::path::absolute(contract)?, std::path::absolute(test)?];
    let relative = test.parent().and_then(|folder| pathdiff::diff_paths(contract, folder));
    let relative = relative.context("cannot find the way from the test to the contract")?;
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    Ok(format!("{}{}", if relative.starts_with("..") { "" } else { "./" }, parts.join("/")))
}

/// Refuses an output that is named twice, or has a key's extension. A slip in the arguments must
/// not cost anybody a key.
fn check_outputs(inputs: &[&PathBuf], outputs: &[&PathBuf]) -> Result<()> {
    let resolve = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path));
    let mut taken = inputs.iter().map(|path| resolve(path)).collect::<Result<Vec<_>, _>>()?;
    for output in outputs {
        let resolved = resolve(output)?;
        ensure!(!taken.contains(&resolved), "{output:?} is named twice, and would be overwritten");
        let precious =
            output.extension().is_some_and(|ending| ending == "zkey" || ending == "ptau");
        ensure!(!precious, "{output:?} is a name for a key, not for this output");
        taken.push(resolved);
    }
    Ok(())
}

fn verify(key: VerifyingKey, proof: &Proof, inputs: &[Fr]) -> Result<()> {
    let (expected, found) = (key.gamma_abc_g1.len() - 1, inputs.len());
    ensure!(expected == found, "the key takes {expected} public inputs, not {found}");
    let valid = Groth16::<Bn254>::verify_proof(&key.into(), proof, inputs)?;
    ensure!(valid, "the proof is invalid for this key and these inputs");
    Ok(())
}
