//! Bulletproofs for rank-1 circuits, on G1. `docs/bulletproofs.md` specifies them to the byte.
//!
//! The protocol is that of Bünz, Bootle, Boneh, Poelstra, Wuille and Maxwell (2018), section 5.

mod folding;
mod generators;
mod homes;
mod layout;
mod proof;
mod proving;
mod shape;
#[cfg(test)]
pub mod tests;
mod transcript;
mod vectors;
mod verifying;

use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::{UniformRand, Zero};
use blake2::{Blake2s256, Digest};
use generators::{AnyGenerators, Generators};
use layout::{Gate, Layout};
use proof::{Proof, encode};
use rand::rngs::StdRng;
use rand::{CryptoRng, Rng, RngCore, SeedableRng};
use shape::Shape;

use crate::backend::{Backend, with_backend};
use crate::tables::Tables;
use crate::{Constraints, Options, ProveError, TableBudget};

/// Makes and checks Bulletproofs for one circuit, on the current rayon pool. It needs no keys.
///
/// After its first use it builds tables on a thread of its own, as a [`Prover`](crate::Prover)
/// does. Proving is not constant-time.
///
/// # Examples
///
/// ```
/// use fogbound_prover::{Bulletproofs, Constraints, Fr};
/// use rand::rngs::OsRng;
///
/// // The prover knows a square root of the public input.
/// let variable = |at| vec![vec![(Fr::from(1), at)]];
/// let (root, square) = (variable(2), variable(1));
/// let circuit = Constraints { inputs: 1, variables: 3, a: &root, b: &root, c: &square };
///
/// let system = Bulletproofs::new(circuit);
/// let proof = system.prove(&[1, 49, 7].map(Fr::from), &mut OsRng)?;
/// assert!(system.verify(&proof, &[Fr::from(49)]));
/// assert!(!system.verify(&proof, &[Fr::from(50)]));
/// # Ok::<(), fogbound_prover::ProveError>(())
/// ```
pub struct Bulletproofs {
    digest: [u8; 32],
    layout: Layout,
    shape: Shape,
    generators: Arc<dyn AnyGenerators>,
    tables: Tables,
}

impl Bulletproofs {
    /// Prepares a circuit, such as an `&R1cs`, with the default options.
    ///
    /// # Panics
    ///
    /// It panics if the matrices differ in length, or if they or the inputs need a variable that the
    /// circuit lacks.
    pub fn new<'a>(circuit: impl Into<Constraints<'a>>) -> Self {
        Self::with_options(circuit, Options::default())
    }

    /// Prepares a circuit with these options.
    pub fn with_options<'a>(circuit: impl Into<Constraints<'a>>, options: Options) -> Self {
        Self::prepare(circuit.into(), options)
    }

    /// This is not generic, so that the arithmetic is compiled in this crate, and only once.
    fn prepare(circuit: Constraints<'_>, options: Options) -> Self {
        with_backend!(portable: options.portable, |backend| Self::on(backend, circuit, options.budget))
    }

    fn on(backend: impl Backend, circuit: Constraints<'_>, budget: TableBudget) -> Self {
        let (digest, layout) = rayon::join(|| circuit.digest(), || Layout::of(circuit));
        let shape = Shape::holding(layout.gates());
        let generators = Arc::new(Generators::new(backend, shape.length()));
        let tables = Tables::new(generators.clone(), budget);
        Self { digest, layout, shape, generators, tables }
    }

    /// The number of multipliers that the circuit takes, before padding.
    pub fn multipliers(&self) -> usize {
        self.layout.gates()
    }

    /// The number of multipliers that a proof pays for, which includes padding.
    pub fn padded_multipliers(&self) -> usize {
        self.shape.length()
    }

    /// The size of every proof, in bytes.
    pub fn proof_bytes(&self) -> usize {
        Proof::bytes(self.shape)
    }

    /// Builds the tables now, or waits for them, and returns their size in bytes.
    pub fn warm_up(&self) -> usize {
        self.tables.finish()
    }

    /// Builds a slice of the tables on the calling thread, and tells whether more remain. A slice
    /// takes some tens of milliseconds at most, and proofs can be made between two. Once this has
    /// been called, no thread builds the rest.
    pub fn warm_up_slice(&self) -> bool {
        self.tables.build_slice()
    }

    /// Checks the witness, and proves it. `witness` is a one, the public inputs, then the rest.
    pub fn prove(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Vec<u8>, ProveError> {
        self.prove_reporting(witness, rng, &|_, _| ())
    }

    /// Proves as [`Self::prove`] does, and tells `report` how many of how many steps are done. The steps
    /// take about equally long.
    pub fn prove_reporting(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
        report: &dyn Fn(usize, usize),
    ) -> Result<Vec<u8>, ProveError> {
        let values = self.layout.values(witness)?;
        if !self.layout.is_satisfied(&values) {
            return Err(ProveError::Unsatisfied);
        }
        Ok(self.prove_values(&values, rng, report))
    }

    /// Tells whether a proof of this witness would verify, in far less time than the proof takes.
    /// It serves to try many false witnesses on a circuit.
    pub fn would_verify(&self, witness: &[Fr], rng: &mut impl RngCore) -> bool {
        let values = self.layout.values(witness);
        values.is_ok_and(|values| self.layout.would_verify(&values, Fr::rand(rng)))
    }

    /// Proves without checking. The proof verifies only if some witness for these inputs is true.
    ///
    /// A proof that does not verify may reveal its witness, so it must never be sent.
    pub fn prove_unchecked(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Vec<u8>, ProveError> {
        Ok(self.prove_values(&self.layout.values(witness)?, rng, &|_, _| ()))
    }

    fn prove_values(
        &self,
        values: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
        report: &dyn Fn(usize, usize),
    ) -> Vec<u8> {
        let inputs = &values[1..=self.layout.inputs()];
        let gates = self.layout.gates_of(values, self.shape.length());
        let rng = &mut self.blinding_source(values, rng.r#gen());
        let proof = self.prove_gates(inputs, &gates, rng, report).to_bytes();
        self.tables.begin_in_background();
        proof
    }

    /// A quick source of randomness. It depends on the witness too, so that a caller who repeats
    /// `entropy` for another witness does not reveal their difference.
    fn blinding_source(&self, values: &[Fr], entropy: [u8; 32]) -> StdRng {
        let mut hash = Blake2s256::new_with_prefix(entropy).chain_update(self.digest);
        values[..self.layout.variables()].iter().for_each(|value| hash.update(encode(value)));
        StdRng::from_seed(hash.finalize().into())
    }

    /// Whether `proof` is valid for these public inputs. A proof has only one encoding.
    pub fn verify(&self, proof: &[u8], inputs: &[Fr]) -> bool {
        if inputs.len() != self.layout.inputs() {
            return false;
        }
        let Some(proof) = Proof::from_bytes(proof, self.shape) else { return false };
        let holds = self.discrepancy(&proof, inputs).is_zero();
        self.tables.begin_in_background();
        holds
    }
}
