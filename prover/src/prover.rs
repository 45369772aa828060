use std::sync::{Arc, LazyLock, Once};

use ark_bn254::{Bn254, Fr};
use ark_ff::{UniformRand, Zero};
use ark_groth16::{Groth16, PreparedVerifyingKey};
use rand::{CryptoRng, RngCore};

use crate::backend::{Backend, with_backend};
use crate::pipeline::{AnyPipeline, Maker, Pipeline};
use crate::{Proof, ProveError, ProvingKey, TableBudget, VerifyingKey};

/// The settings of a [`Prover`]. The default is the fastest way that the machine has.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to use no vector instructions, even if the CPU has them.
    pub portable: bool,
    /// Where the memory for tables comes from.
    pub budget: TableBudget,
}

type Prepare = Box<dyn FnOnce() -> PreparedVerifyingKey<Bn254> + Send>;

/// Makes and checks proofs with one key, on the current rayon pool.
///
/// After its first proof it builds tables on a thread of its own. No proof waits for them, and
/// those that find them ready are faster. WebAssembly has no such thread, so there only
/// [`Self::warm_up`] builds them. Proving is not constant-time.
///
/// # Examples
///
/// ```no_run
/// use fogbound_prover::{Prover, ProvingKey, json, wtns};
/// use rand::rngs::OsRng;
///
/// let key = ProvingKey::from_zkey(&std::fs::read("circuit.zkey")?)?;
/// let witness = wtns::read(&std::fs::read("witness.wtns")?)?;
/// let inputs = &witness[1..=key.inputs()];
///
/// let prover = Prover::new(key);
/// let proof = prover.prove(&witness, &mut OsRng)?;
/// assert!(prover.verify(&proof, inputs));
/// println!("{}", json::proof(&proof));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prover {
    pipeline: Arc<dyn AnyPipeline>,
    vectorised: bool,
    maker: Maker,
    variables: usize,
    budget: TableBudget,
    tables_begun: Once,
    key: VerifyingKey,
    prepared: LazyLock<PreparedVerifyingKey<Bn254>, Prepare>,
}

impl Prover {
    /// Prepares `key` with the default options.
    pub fn new(key: ProvingKey) -> Self {
        Self::with_options(key, Options::default())
    }

    /// Prepares `key` with these options.
    pub fn with_options(key: ProvingKey, options: Options) -> Self {
        Self::prepare(key, options, Maker::Trusted)
    }

    /// Prepares a key whose points an opponent chose. Each gets a private random mask, so that no
    /// choice of points makes one witness slower to prove than another. The proofs are the same.
    ///
    /// The caller must have checked that the key gives a valid proof for every witness.
    pub fn hardened(key: ProvingKey, options: Options) -> Self {
        Self::prepare(key, options, Maker::Opponent)
    }

    fn prepare(key: ProvingKey, options: Options, maker: Maker) -> Self {
        let variables = key.variables();
        let verifying_key = key.points.vk.clone();
        let (pipeline, vectorised) = pipeline(&key, maker, options.portable);
        let key = verifying_key.clone();
        Self {
            pipeline,
            vectorised,
            maker,
            variables,
            budget: options.budget,
            tables_begun: Once::new(),
            key,
            prepared: LazyLock::new(Box::new(move || verifying_key.into())),
        }
    }

    /// The key that checks this prover's proofs.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.key
    }

    /// Whether this prover uses AVX-512 IFMA.
    pub fn is_vectorised(&self) -> bool {
        self.vectorised
    }

    /// Whether this prover is [hardened](Self::hardened) against its key's maker.
    pub fn is_hardened(&self) -> bool {
        self.maker == Maker::Opponent
    }

    /// Builds the tables now, or waits for them, and returns their size in bytes.
    pub fn warm_up(&self) -> usize {
        self.tables_begun.call_once(|| ());
        self.pipeline.build_tables(&self.budget)
    }

    /// Proves, and verifies the result. `witness` is a one, the public inputs, then the rest.
    pub fn prove(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Proof, ProveError> {
        let proof = self.prove_unchecked(witness, rng)?;
        let inputs = &witness[1..self.key.gamma_abc_g1.len()];
        self.verify(&proof, inputs).then_some(proof).ok_or(ProveError::Unsatisfied)
    }

    /// Proves without verifying, so a bad witness gives a proof that no verifier accepts.
    pub fn prove_unchecked(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Proof, ProveError> {
        if witness.len() != self.variables {
            return Err(ProveError::WitnessLength {
                expected: self.variables,
                found: witness.len(),
            });
        }
        let mut nonzero = || loop {
            let value = Fr::rand(rng);
            if !value.is_zero() {
                break value;
            }
        };
        let proof = self.pipeline.prove(witness, nonzero(), nonzero());
        self.tables_begun.call_once(|| {
            let pipeline = self.pipeline.clone();
            self.budget.build_in_background(move |budget| _ = pipeline.build_tables(budget));
        });
        Ok(proof)
    }

    /// Whether `proof` is valid for these public inputs.
    pub fn verify(&self, proof: &Proof, inputs: &[Fr]) -> bool {
        inputs.len() + 1 == self.key.gamma_abc_g1.len()
            && Groth16::<Bn254>::verify_proof(&self.prepared, proof, inputs) == Ok(true)
    }
}

/// Builds the fastest pipeline that is allowed, and tells whether it is the vector one.
fn pipeline(key: &ProvingKey, maker: Maker, portable: bool) -> (Arc<dyn AnyPipeline>, bool) {
    fn on<B: Backend>(backend: B, key: &ProvingKey, maker: Maker) -> (Arc<dyn AnyPipeline>, bool) {
        (Arc::new(Pipeline::new(backend, key, maker)), B::WIDTH > 1)
    }
    with_backend!(portable: portable, |backend| on(backend, key, maker))
}
