//! What a player makes its moves with.

use anyhow::Result;
use fogbound_circuits::Fr;
use rand::{CryptoRng, RngCore};
use verifier_gen::evm::{Word, proof_words};

use crate::keys::{Circuit, Keys};
use crate::relay::Credential;

/// Randomness fit for secrets.
pub trait SecretRng: RngCore + CryptoRng + Send {}
impl<R: RngCore + CryptoRng + Send> SecretRng for R {}

/// What a player makes a move with.
pub struct Tools<'a> {
    /// The source of salts, keys and nonces.
    pub rng: &'a mut dyn SecretRng,
    keys: &'a Keys,
    proofs: usize,
}

impl<'a> Tools<'a> {
    /// Tools that prove with `keys`.
    pub fn new(keys: &'a Keys, rng: &'a mut dyn SecretRng) -> Self {
        Self { rng, keys, proofs: 0 }
    }

    /// Proves a witness of `circuit`. The driver verifies the whole move before it is sent.
    pub fn prove(&mut self, circuit: &Circuit, witness: &[Fr]) -> Result<[Word; 8]> {
        self.proof(circuit, witness).map(|proof| proof_words(&proof))
    }

    /// Proves a witness of `circuit`, and also gives the proof in the form that a mixer checks. The first
    /// `own` inputs differ from one sender to the next, and the very first is the sender's nullifier.
    pub fn vouch(
        &mut self,
        circuit: &Circuit,
        witness: &[Fr],
        own: usize,
    ) -> Result<([Word; 8], Credential)> {
        let proof = self.proof(circuit, witness)?;
        let key = self.keys.verifying_key(circuit)?;
        let inputs = &witness[1..key.gamma_abc_g1.len()];
        Ok((proof_words(&proof), Credential::new(key, &proof, inputs, own)))
    }

    fn proof(&mut self, circuit: &Circuit, witness: &[Fr]) -> Result<fogbound_prover::Proof> {
        let proof = self.keys.prover(circuit)?.prove_unchecked(witness, &mut self.rng)?;
        self.proofs += 1;
        Ok(proof)
    }

    /// How many proofs were made with these tools.
    pub fn proofs(&self) -> usize {
        self.proofs
    }
}
