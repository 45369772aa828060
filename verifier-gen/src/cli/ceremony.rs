use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand};
use rand::rngs::OsRng;

use crate::ceremony::{
    self, Beacon, CeremonyError, Contribution, Hash, Powers, Published, Tolerance, Transcript,
    VerifiedKey,
};
use crate::progress::{Report, with_bar};
use crate::{R1cs, files};

const BELLMAN_NOTE: &str = "A part of its H section is zero, as after bellman's format. That would also hide a point \
    planted there earlier, so count only on contributors who verified the very file that they added to.";

const UNVERIFIED_NOTE: &str = "Nothing was verified: this is only what the file says of itself. To check it, run \
    `verifier-gen ceremony verify R1CS PTAU ZKEY`.";

#[derive(Subcommand)]
pub enum CeremonyCommand {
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
    /// Verify a key, and mix a fresh secret into it
    Contribute(KeyToChange),
    /// Verify a key, and mix public randomness into it as its last step
    Beacon {
        #[command(flatten)]
        target: KeyToChange,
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
    /// Show the contributions that a key claims, without verifying anything
    List { zkey: PathBuf },
}

#[derive(Args)]
pub struct Sources {
    r1cs: PathBuf,
    /// Powers of tau, prepared for phase 2
    ptau: PathBuf,
    #[command(flatten)]
    trust: TrustedPowers,
}

#[derive(Args, Clone)]
struct TrustedPowers {
    /// Accept powers of tau with this BLAKE2b digest, besides the published Hermez files
    #[arg(long, value_name = "DIGEST", env = "VERIFIER_GEN_TRUST_PTAU")]
    trust_ptau: Option<Hash>,
}

#[derive(Args)]
pub struct KeyToChange {
    zkey: PathBuf,
    /// The circuit, against which ZKEY is verified first
    #[arg(long, value_name = "FILE")]
    r1cs: PathBuf,
    /// The powers of tau that the key was started from
    #[arg(long, value_name = "FILE")]
    ptau: PathBuf,
    #[command(flatten)]
    trust: TrustedPowers,
    /// Write a new file, instead of replacing ZKEY
    #[arg(short, long, value_name = "ZKEY")]
    output: Option<PathBuf>,
    /// What the key's history calls this step
    #[arg(long, default_value = "")]
    name: String,
}

impl CeremonyCommand {
    /// Runs the subcommand, and returns what to print.
    pub fn run(self) -> Result<String> {
        match self {
            Self::Needs { r1cs } => {
                let circuit = files::read_r1cs(r1cs)?;
                let constraints = circuit.constraints();
                let needed = Published::for_circuit(&circuit);
                Ok(format!("{constraints} constraints need {needed}"))
            }
            Self::Start { sources, output } => {
                check_new(&output)?;
                let (circuit, powers) = sources.open()?;
                let key = with_bar("start", |report| ceremony::start(&circuit, &powers, report))?;
                files::replace(&output, &key.key().to_zkey())?;
                Ok(format!(
                    "Wrote {output:?}. Circuit hash: {}\n\
                     Anyone can forge its proofs until you run `verifier-gen ceremony contribute`.",
                    key.transcript().circuit_hash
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
                let key = sources.verify(&zkey, Tolerance::default())?;
                let mut lines = history(key.transcript());
                lines.push(
                    "The key is valid. It is safe if one contributor verified it first, and forgot their secret."
                        .into(),
                );
                if key.is_in_bellman_form() {
                    lines.push(BELLMAN_NOTE.to_owned());
                }
                Ok(lines.join("\n"))
            }
            Self::List { zkey } => {
                let transcript = files::read_transcript(zkey)?;
                let mut lines = history(&transcript);
                if transcript.contributions.is_empty() {
                    lines.push(
                        "The key lists no contribution. Anyone can forge proofs for such a key."
                            .into(),
                    );
                } else if transcript.has_only_beacons() {
                    lines.push(
                        "The key lists only beacons. Anyone can forge proofs for such a key."
                            .into(),
                    );
                }
                lines.push(UNVERIFIED_NOTE.to_owned());
                Ok(lines.join("\n"))
            }
        }
    }
}

impl Sources {
    /// Reads a key and verifies it. Other tools take part in ceremonies, so bellman's form passes.
    fn verify(&self, zkey: &Path, tolerance: Tolerance) -> Result<VerifiedKey> {
        let tolerance = Tolerance { bellman_form: true, ..tolerance };
        let (key, sources) = rayon::join(|| files::read_zkey(zkey), || self.open());
        let key = key?;
        let (circuit, powers) = sources?;
        with_bar("verify", |report| {
            ceremony::verify_with(tolerance, key, &circuit, &powers, report)
        })
        .with_context(|| format!("{zkey:?} does not verify"))
    }

    fn open(&self) -> Result<(R1cs, Powers)> {
        let circuit = files::read_r1cs(&self.r1cs)?;
        let trusted = self.trust.trust_ptau.as_slice();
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

impl KeyToChange {
    fn change(
        &self,
        step: impl FnOnce(&mut VerifiedKey, &str, Report<'_>) -> Result<Contribution, CeremonyError>,
    ) -> Result<String> {
        let output = self.output.as_ref().unwrap_or(&self.zkey);
        if *output != self.zkey {
            check_new(output)?;
        }
        let sources =
            Sources { r1cs: self.r1cs.clone(), ptau: self.ptau.clone(), trust: self.trust.clone() };
        let tolerance = Tolerance { no_secret_yet: true, ..Tolerance::default() };
        let mut key = sources.verify(&self.zkey, tolerance)?;
        let contribution = with_bar("key", |report| step(&mut key, &self.name, report))
            .with_context(|| format!("cannot add to {:?}", self.zkey))?;
        files::replace(output, &key.key().to_zkey())?;
        let number = key.transcript().contributions.len();
        Ok(format!(
            "{}\nWrote {output:?}. Keep that hash, to find it in the final key.",
            describe(number, &contribution)
        ))
    }
}

/// Refuses an output that exists, since the contributions in a key cannot be made again.
fn check_new(output: &Path) -> Result<()> {
    ensure!(!output.exists(), "{output:?} exists: remove it, or choose another name");
    Ok(())
}

/// Gives a line for the circuit hash, and one for each contribution.
fn history(transcript: &Transcript) -> Vec<String> {
    let mut lines = vec![format!("Circuit hash: {}", transcript.circuit_hash)];
    lines.extend((1..).zip(&transcript.contributions).map(|(n, c)| describe(n, c)));
    lines
}

fn describe(number: usize, contribution: &Contribution) -> String {
    format!("Contribution {number}, {contribution}: {}", contribution.hash())
}
