//! Hands every cheating witness of these tests to Bulletproofs.
//!
//! Each must fail the equations that a verifier checks, which is quick. The first few of each
//! circuit are also proven in full, and their proofs must be refused. With `PROVE_EVERY_CHEAT` set,
//! all are, which takes hours.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fogbound_circuits::Fr;
use fogbound_prover::{Bulletproofs, Options, TableBudget};
use verifier_gen::R1cs;

use crate::rng;

/// The number of multipliers that a circuit's full proofs may come to.
const BUDGET: usize = 32_768;

/// A circuit's Bulletproofs, which all tests of that circuit share.
pub struct Refuser {
    r1cs: R1cs,
    system: Bulletproofs,
    spent: AtomicUsize,
}

impl Refuser {
    pub fn of(r1cs: &R1cs) -> Arc<Self> {
        static KNOWN: Mutex<Vec<Arc<Refuser>>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap();
        if let Some(refuser) = known.iter().find(|refuser| refuser.r1cs == *r1cs) {
            return refuser.clone();
        }
        let options = Options { budget: TableBudget::new(0), ..Options::default() };
        let system = Bulletproofs::with_options(r1cs, options);
        let refuser = Arc::new(Self { r1cs: r1cs.clone(), system, spent: AtomicUsize::new(0) });
        known.push(refuser.clone());
        refuser
    }

    pub fn refuse(&self, witness: &[Fr]) {
        assert!(!self.system.would_verify(witness, &mut rng(0)));
        // The smallest proofs still cost as much as this many multipliers.
        let cost = self.system.padded_multipliers().max(4096);
        let spent = self.spent.fetch_add(cost, Ordering::Relaxed) + cost;
        if spent <= BUDGET || std::env::var_os("PROVE_EVERY_CHEAT").is_some() {
            let proof = self.system.prove_unchecked(witness, &mut rng(0)).unwrap();
            assert!(!self.system.verify(&proof, &witness[1..=self.r1cs.inputs]));
        }
    }
}
