use ark_bn254::{Bn254, Fr};
use ark_ff::UniformRand;
use ark_groth16::{Groth16, PreparedVerifyingKey};
use rand::CryptoRng;
use rand::RngCore;
use taceo_groth16::{CircomReduction, ConstraintMatrices};

use crate::{Proof, ProveError, ProvingKey, VerifyingKey};

/// Makes and checks proofs with one key.
pub struct Prover {
    points: ark_groth16::ProvingKey<Bn254>,
    matrices: ConstraintMatrices<Fr>,
    verifier: PreparedVerifyingKey<Bn254>,
}

impl Prover {
    /// Prepares `key` for proving.
    pub fn new(key: ProvingKey) -> Self {
        let public = key.inputs() + 1;
        // The library appends the rows that bind the inputs by itself.
        let rows = key.a.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1);
        let matrices = ConstraintMatrices {
            num_instance_variables: public,
            num_witness_variables: key.variables() - public,
            num_constraints: rows.saturating_sub(public),
            a_num_non_zero: key.a.iter().map(Vec::len).sum(),
            b_num_non_zero: key.b.iter().map(Vec::len).sum(),
            c_num_non_zero: 0,
            a: key.a,
            b: key.b,
            c: Vec::new(),
        };
        let verifier = ark_groth16::prepare_verifying_key(&key.points.vk);
        Self { points: key.points, matrices, verifier }
    }

    /// The key that checks this prover's proofs.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifier.vk
    }

    /// Proves, and verifies the result. `witness` is a one, the public inputs, then the rest.
    pub fn prove(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Proof, ProveError> {
        let proof = self.prove_unchecked(witness, rng)?;
        let inputs = &witness[1..self.matrices.num_instance_variables];
        self.verify(&proof, inputs).then_some(proof).ok_or(ProveError::Unsatisfied)
    }

    /// Proves without verifying, so a bad witness gives a proof that no verifier accepts.
    pub fn prove_unchecked(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Proof, ProveError> {
        self.prove_blinded(witness, Fr::rand(rng), Fr::rand(rng))
    }

    // Not generic, so that the arithmetic compiles here with this crate's optimisation.
    fn prove_blinded(&self, witness: &[Fr], r: Fr, s: Fr) -> Result<Proof, ProveError> {
        let expected = self.points.a_query.len();
        if witness.len() != expected {
            return Err(ProveError::WitnessLength { expected, found: witness.len() });
        }
        taceo_groth16::Groth16::prove::<CircomReduction>(
            &self.points,
            r,
            s,
            &self.matrices,
            witness,
        )
        .map_err(|_| ProveError::Unsatisfied)
    }

    /// Whether `proof` is valid for these public inputs.
    pub fn verify(&self, proof: &Proof, inputs: &[Fr]) -> bool {
        inputs.len() + 1 == self.verifier.vk.gamma_abc_g1.len()
            && Groth16::<Bn254>::verify_proof(&self.verifier, proof, inputs) == Ok(true)
    }
}
