//! The proofs that travel beside a move. In the move, a proof's eight words are their hash.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use alloy::primitives::Bytes;
use anyhow::Result;
use fogbound_circuits::Fr;
use fogbound_prover::Bulletproofs;
use verifier_gen::evm::proof_words;

use crate::game::{ProvesBeside, SecretRng};
use crate::keys::{Circuit, KeyError, Keys};

/// A circuit's Bulletproofs. They hold no secret, so one process prepares them once.
pub(super) fn bulletproofs_of(circuit: &Circuit) -> Result<Arc<Bulletproofs>, KeyError> {
    type Prepared = Arc<OnceLock<Arc<Bulletproofs>>>;
    static BY_BUILDER: Mutex<BTreeMap<usize, Prepared>> = Mutex::new(BTreeMap::new());
    let mut known = BY_BUILDER.lock().unwrap_or_else(PoisonError::into_inner);
    let prepared = known.entry(circuit.r1cs as usize).or_default().clone();
    drop(known);
    if let Some(system) = prepared.get() {
        return Ok(system.clone());
    }
    let r1cs = (circuit.r1cs)()?;
    Ok(prepared.get_or_init(|| Arc::new(Bulletproofs::new(&r1cs))).clone())
}

/// How one move is proven.
pub(super) enum Prover<'a> {
    /// One Bulletproof, for one of these circuits.
    Bulletproofs(&'static [Circuit]),
    /// One Groth16 proof under each of these keys, which are those of the other live seats in order.
    Personal(Vec<&'a Keys>),
}

impl ProvesBeside for Prover<'_> {
    fn prove(
        &self,
        circuit: &Circuit,
        witness: &[Fr],
        mut rng: &mut dyn SecretRng,
    ) -> Result<Bytes> {
        let all_keys = match self {
            Self::Personal(all_keys) => all_keys,
            Self::Bulletproofs(circuits) => {
                // The player's copy of a constant may have another builder's address than the game's list.
                let listed = circuits.iter().find(|listed| listed.name == circuit.name);
                let system =
                    bulletproofs_of(listed.ok_or(KeyError::UnknownCircuit(circuit.name))?)?;
                return Ok(system.prove_unchecked(witness, &mut rng)?.into());
            }
        };
        let mut proofs = Vec::new();
        for keys in all_keys {
            let proof = keys.prover(circuit)?.prove_unchecked(witness, &mut rng)?;
            proofs.extend(proof_words(&proof).as_flattened());
        }
        Ok(proofs.into())
    }
}
