use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use fogbound_prover::ProvingKey;
use rand::rngs::OsRng;

use crate::ceremony::{
    self, Beacon, CeremonyError, Contribution, Hash, Powers, Published, Transcript,
};
use crate::progress::{Report, with_bar};
use crate::{R1cs, files};

#[derive(Subcommand)]
pub enum Step {
    /// Say which powers-of-tau file a circuit needs, and where it is published
    Needs { r1cs: PathBuf },
    /// Derive the first key, which is unsafe until somebody contributes
    Start {
        #[command(flatten)]
        sources: Sources,
        /// Where to write the key
        #[arg(short, long, value_name = "ZKEY")]
        output: PathBuf,
    },
    /// Mix a fresh secret into a key
    Contribute(Target),
    /// Mix public randomness into a key, as its last step
    Beacon {
        #[command(flatten)]
        target: Target,
        /// The randomness, such as the hash of a block announced beforehand
        #[arg(value_name = "HEX")]
        value: String,
        /// Hash it 2^N times
        #[arg(long, value_name = "N", default_value_t = 10)]
        iterations: u8,
    },
    /// Check a whole key, and list its contributions
    Verify {
        #[command(flatten)]
        sources: Sources,
        zkey: PathBuf,
    },
}

#[derive(Args)]
pub struct Sources {
    r1cs: PathBuf,
    /// Powers of tau, prepared for phase 2
    ptau: PathBuf,
    /// Accept powers of tau with this BLAKE2b digest, besides the published Hermez files
    #[arg(long, value_name = "DIGEST", env = "VERIFIER_GEN_TRUST_PTAU")]
    trust_ptau: Option<Hash>,
}

#[derive(Args)]
pub struct Target {
    zkey: PathBuf,
    /// Write a new file, instead of replacing ZKEY
    #[arg(short, long, value_name = "ZKEY")]
    output: Option<PathBuf>,
    /// What the key's history calls this step
    #[arg(long, default_value = "")]
    name: String,
}

impl Step {
    /// Gives what to print.
    pub fn run(self) -> Result<String> {
        match self {
            Self::Needs { r1cs } => {
                let circuit = files::read_r1cs(r1cs)?;
                let (constraints, needed) =
                    (circuit.constraints(), Published::for_circuit(&circuit));
                Ok(format!("{constraints} constraints need {needed}"))
            }
            Self::Start { sources, output } => {
                check_new(&output)?;
                let (circuit, powers) = sources.open()?;
                let key = with_bar("start", |report| ceremony::start(&circuit, &powers, report))?;
                files::replace(&output, &key.to_zkey())?;
                Ok(format!(
                    "Wrote {output:?}. Circuit hash: {}\n\
                     Anyone can forge its proofs until you run `verifier-gen ceremony contribute`.",
                    Transcript::of(&key)?.circuit_hash
                ))
            }
            Self::Contribute(target) => target
                .change(|key, name, report| ceremony::contribute(key, name, &mut OsRng, report)),
            Self::Beacon { target, value, iterations } => {
                let value = const_hex::decode(value).context("the beacon is not hex")?;
                let beacon = Beacon { value, power: iterations };
                target.change(|key, name, report| ceremony::apply_beacon(key, name, beacon, report))
            }
            Self::Verify { sources, zkey } => {
                let (key, (circuit, powers)) = (files::read_zkey(&zkey)?, sources.open()?);
                let transcript =
                    with_bar("verify", |report| ceremony::verify(&key, &circuit, &powers, report))
                        .with_context(|| format!("{zkey:?} does not verify"))?;
                let mut lines = vec![format!("Circuit hash: {}", transcript.circuit_hash)];
                lines.extend((1..).zip(&transcript.contributions).map(|(n, c)| describe(n, c)));
                lines.push(
                    "The key is valid. It is safe if one contributor forgot their secret.".into(),
                );
                Ok(lines.join("\n"))
            }
        }
    }
}

impl Sources {
    fn open(&self) -> Result<(R1cs, Powers)> {
        let (circuit, trusted) = (files::read_r1cs(&self.r1cs)?, self.trust_ptau.as_slice());
        let powers = with_bar("ptau", |report| Powers::open(&self.ptau, trusted, report));
        let needed = Published::for_circuit(&circuit);
        let powers = powers.map_err(|error| match error {
            CeremonyError::UntrustedPowers(_) => anyhow!(
                "{error}\nIf you trust its makers, pass that to --trust-ptau. Otherwise use {needed}"
            ),
            _ => anyhow!("{error}\nThe circuit needs {needed}"),
        });
        Ok((circuit, powers.with_context(|| format!("cannot use {:?}", self.ptau))?))
    }
}

impl Target {
    fn change(
        &self,
        step: impl FnOnce(&mut ProvingKey, &str, Report<'_>) -> Result<Contribution, CeremonyError>,
    ) -> Result<String> {
        let output = self.output.as_ref().unwrap_or(&self.zkey);
        if *output != self.zkey {
            check_new(output)?;
        }
        let mut key = files::read_zkey(&self.zkey)?;
        let contribution = with_bar("key", |report| step(&mut key, &self.name, report))
            .with_context(|| format!("cannot add to {:?}", self.zkey))?;
        files::replace(output, &key.to_zkey())?;
        let number = Transcript::of(&key)?.contributions.len();
        Ok(format!(
            "{}\nWrote {output:?}. Keep that hash, to find it in the final key.",
            describe(number, &contribution)
        ))
    }
}

/// The contributions in a key cannot be made again.
fn check_new(output: &Path) -> Result<()> {
    ensure!(!output.exists(), "{output:?} exists: remove it, or choose another name");
    Ok(())
}

fn describe(number: usize, contribution: &Contribution) -> String {
    format!("Contribution {number}, {contribution}: {}", contribution.hash())
}
