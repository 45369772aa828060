//! What a player makes its moves with.

use alloy::primitives::{Bytes, keccak256};
use anyhow::{Result, bail};
use fogbound_circuits::Fr;
use fogbound_prover::Proof;
use rand::{CryptoRng, RngCore};
use verifier_gen::evm::{Word, proof_words};

use crate::keys::{Circuit, Keys};
use crate::relay::Credential;

/// Randomness fit for secrets.
pub trait SecretRng: RngCore + CryptoRng + Send {}
impl<R: RngCore + CryptoRng + Send> SecretRng for R {}

/// Makes proofs that travel beside a move, as those of a friendly match do.
pub(crate) trait ProvesBeside {
    fn prove(&self, circuit: &Circuit, witness: &[Fr], rng: &mut dyn SecretRng) -> Result<Bytes>;
}

/// The words that stand in a move for a proof beside it: its hash, and then zeros.
pub(crate) fn words_for(proof: &[u8]) -> [Word; 8] {
    let mut words = [Word::default(); 8];
    words[0] = keccak256(proof).0;
    words
}

/// What a player makes a move with.
pub struct Tools<'a> {
    /// The source of salts, keys and nonces.
    pub rng: &'a mut dyn SecretRng,
    prover: Prover<'a>,
    proofs: usize,
    proofs_beside: Vec<Bytes>,
}

#[derive(Clone, Copy)]
enum Prover<'a> {
    Within(&'a Keys),
    Beside(&'a dyn ProvesBeside),
}

impl<'a> Tools<'a> {
    /// Tools that prove with `keys`.
    pub fn new(keys: &'a Keys, rng: &'a mut dyn SecretRng) -> Self {
        Self { rng, prover: Prover::Within(keys), proofs: 0, proofs_beside: Vec::new() }
    }

    /// Tools whose proofs stay out of the move.
    pub(crate) fn beside(prover: &'a dyn ProvesBeside, rng: &'a mut dyn SecretRng) -> Self {
        Self { rng, prover: Prover::Beside(prover), proofs: 0, proofs_beside: Vec::new() }
    }

    /// Proves a witness of `circuit`. The driver verifies the whole move before it is sent.
    ///
    /// The words mean something only to the circuit's verifier, so pass them on as they are.
    pub fn prove(&mut self, circuit: &Circuit, witness: &[Fr]) -> Result<[Word; 8]> {
        match self.prover {
            Prover::Within(keys) => Ok(proof_words(&self.groth16(keys, circuit, witness)?)),
            Prover::Beside(prover) => {
                let proof = prover.prove(circuit, witness, self.rng)?;
                let words = words_for(&proof);
                self.proofs += 1;
                self.proofs_beside.push(proof);
                Ok(words)
            }
        }
    }

    /// Proves a witness of `circuit`, and also gives the proof in the form that a mixer checks. The first
    /// `own` inputs differ from one sender to the next, and the very first is the sender's nullifier.
    pub fn vouch(
        &mut self,
        circuit: &Circuit,
        witness: &[Fr],
        own: usize,
    ) -> Result<([Word; 8], Credential)> {
        let Prover::Within(keys) = self.prover else { bail!("a friendly match has no mixer") };
        let proof = self.groth16(keys, circuit, witness)?;
        let key = keys.verifying_key(circuit)?;
        let inputs = &witness[1..key.gamma_abc_g1.len()];
        Ok((proof_words(&proof), Credential::new(key, &proof, inputs, own)))
    }

    fn groth16(&mut self, keys: &Keys, circuit: &Circuit, witness: &[Fr]) -> Result<Proof> {
        let proof = keys.prover(circuit)?.prove_unchecked(witness, &mut self.rng)?;
        self.proofs += 1;
        Ok(proof)
    }

    /// How many proofs were made with these tools.
    pub fn proofs(&self) -> usize {
        self.proofs
    }

    /// The size of all those proofs.
    pub(crate) fn proof_bytes(&self) -> usize {
        match self.prover {
            Prover::Within(_) => self.proofs * size_of::<[Word; 8]>(),
            Prover::Beside(_) => self.proofs_beside.iter().map(|proof| proof.len()).sum(),
        }
    }

    /// The proofs that must travel beside the move.
    pub(crate) fn into_proofs_beside(self) -> Vec<Bytes> {
        self.proofs_beside
    }
}
