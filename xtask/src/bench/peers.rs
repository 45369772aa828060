//! ark-groth16 and taceo-groth16 behind `fog-prove`'s arguments. Neither is charged for building
//! constraints or for checking the key's points.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use ark_bn254::{Bn254, Fr};
use ark_ff::{PrimeField, UniformRand};
use ark_groth16::r1cs_to_qap::{R1CSToQAP, evaluate_constraint};
use ark_poly::EvaluationDomain;
use ark_relations::gr1cs::{ConstraintSystemRef, Matrix, SynthesisError};
use fogbound_prover::{Proof, json};
use rand::rngs::OsRng;
use rayon::prelude::*;
use taceo_circom_types::groth16::{Proof as JsonProof, PublicInput, Zkey};
use taceo_circom_types::{CheckElement, Witness};
use taceo_groth16::{CircomReduction, ConstraintMatrices};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Library {
    Ark,
    Taceo,
}

/// The arguments of one peer's process.
#[derive(clap::Args)]
pub struct Worker {
    library: Library,
    zkey: PathBuf,
    wtns: PathBuf,
    proof: PathBuf,
    public: PathBuf,
    #[arg(long, default_value_t = 1)]
    repeat: usize,
}

impl Worker {
    pub fn run(&self) -> Result<()> {
        let (mut matrices, key) = load(&self.zkey)?;
        let witness = Witness::<Fr>::from_reader(BufReader::new(File::open(&self.wtns)?))?.values;
        let public = matrices.num_instance_variables;
        let rows = matrices.num_constraints;
        let sides = match self.library {
            Library::Ark => vec![std::mem::take(&mut matrices.a), std::mem::take(&mut matrices.b)],
            Library::Taceo => Vec::new(),
        };
        let prove = |r, s| -> Result<Proof> {
            Ok(match self.library {
                Library::Ark => ark_groth16::Groth16::<Bn254, OnCoset>::create_proof_with_reduction_and_matrices(
                    &key, r, s, &sides, public, rows, &witness,
                )?,
                Library::Taceo => taceo_groth16::Groth16::prove::<CircomReduction>(&key, r, s, &matrices, &witness)
                    .map_err(|error| anyhow!("{error}"))?,
            })
        };
        let mut best = f64::INFINITY;
        let mut proof = Proof::default();
        for _ in 0..self.repeat {
            let started = Instant::now();
            proof = prove(Fr::rand(&mut OsRng), Fr::rand(&mut OsRng))?;
            best = best.min(started.elapsed().as_secs_f64() * 1e3);
        }
        println!("best {best} ms");
        fs::write(&self.public, json::public_inputs(&witness[1..public]).to_string())?;
        Ok(fs::write(&self.proof, json::proof(&proof).to_string())?)
    }
}

fn load(zkey: &Path) -> Result<(ConstraintMatrices<Fr>, ark_groth16::ProvingKey<Bn254>)> {
    Ok(Zkey::<Bn254>::from_reader(BufReader::new(File::open(zkey)?), CheckElement::No)?.into())
}

/// Checks and removes the proof that a contender wrote, so that no time counts for a wrong one.
pub fn verify([zkey, _, proof, public]: &[PathBuf; 4]) -> Result<()> {
    let mut written: serde_json::Value = serde_json::from_slice(&fs::read(proof)?)?;
    // rapidsnark leaves this out.
    written["curve"] = "bn128".into();
    let written: JsonProof<Bn254> = serde_json::from_value(written)?;
    let inputs: PublicInput<Fr> = serde_json::from_slice(&fs::read(public)?)?;
    fs::remove_file(proof)?;
    let verdict =
        taceo_groth16::Groth16::verify(&load(zkey)?.1.vk, &written.into(), &inputs.into_inner());
    verdict.ok().context("a prover wrote an invalid proof")
}

/// circom's reduction on arkworks' own FFT. It can prove, but not make keys.
struct OnCoset;

impl R1CSToQAP for OnCoset {
    fn witness_map_from_matrices<F: PrimeField, D: EvaluationDomain<F>>(
        sides: &[Matrix<F>],
        public: usize,
        rows: usize,
        witness: &[F],
    ) -> Result<Vec<F>, SynthesisError> {
        let domain = D::new(rows + public).ok_or(SynthesisError::PolynomialDegreeTooLarge)?;
        let coset = F::get_root_of_unity(2 * domain.size() as u64)
            .and_then(|shift| domain.get_coset(shift));
        let coset = coset.ok_or(SynthesisError::PolynomialDegreeTooLarge)?;
        let [mut a, b] = [0, 1].map(|side| -> Vec<F> {
            sides[side][..rows]
                .par_iter()
                .map(|terms| evaluate_constraint(terms, witness))
                .collect()
        });
        let c = a.iter().zip(&b).map(|(a, b)| *a * b).collect();
        a.extend(&witness[..public]);
        let [a, b, c] = [a, b, c].map(|mut values| {
            domain.ifft_in_place(&mut values);
            coset.fft_in_place(&mut values);
            values
        });
        Ok((a, b, c).into_par_iter().map(|(a, b, c)| a * b - c).collect())
    }

    fn instance_map_with_evaluation<F: PrimeField, D: EvaluationDomain<F>>(
        _: ConstraintSystemRef<F>,
        _: &F,
    ) -> Result<(Vec<F>, Vec<F>, Vec<F>, F, usize, usize), SynthesisError> {
        Err(SynthesisError::MissingCS)
    }

    fn h_query_scalars<F: PrimeField, D: EvaluationDomain<F>>(
        _: usize,
        _: F,
        _: F,
        _: F,
    ) -> Result<Vec<F>, SynthesisError> {
        Err(SynthesisError::MissingCS)
    }
}
