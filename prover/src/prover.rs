use std::io::{Read, Seek};
use std::sync::{Arc, OnceLock};

use ark_bn254::Fr;
use ark_ff::{UniformRand, Zero};
use rand::{CryptoRng, RngCore};

use crate::backend::{Backend, Portable, with_backend};
use crate::layout::{Layout, Maker};
use crate::pipeline::{AnyPipeline, Pipeline};
use crate::tables::Tables;
use crate::zkey::{Source, ZkeyFile};
use crate::{FormatError, Proof, ProveError, ProvingKey, TableBudget, Verifier, VerifyingKey};

/// The settings of a [`Prover`]. The default is the fastest way that the machine has.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to use no vector instructions, even if the CPU has them.
    pub portable: bool,
    /// Where the memory for tables comes from.
    pub budget: TableBudget,
}

/// Makes and checks proofs with one key, on the current rayon pool.
///
/// After its first proof it builds tables on a thread of its own. No proof waits for them, and
/// those that find them ready are faster. WebAssembly has no such thread, so there
/// [`Self::warm_up`] or [`Self::warm_up_slice`] builds them. Proving is not constant-time.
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
    maker: Maker,
    tables: Tables,
    verifier: OnceLock<Verifier>,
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

    /// Prepares the key of a `.zkey` file. That is faster than [`ProvingKey::from_zkey`], and takes
    /// far less memory, since it reads only what a proof needs, piece by piece.
    pub fn read_zkey(
        mut file: impl Read + Seek + Send,
        options: Options,
    ) -> Result<Self, FormatError> {
        Self::read(&mut file, options)
    }

    /// This is not generic, so that the arithmetic is compiled in this crate, and only once.
    fn read(file: &mut dyn Source, options: Options) -> Result<Self, FormatError> {
        let file = ZkeyFile::open(file)?;
        with_backend!(portable: options.portable, |backend| {
            Ok(Self::on(backend, file.lay_out(backend)?, Maker::Trusted, options.budget))
        })
    }

    fn prepare(key: ProvingKey, options: Options, maker: Maker) -> Self {
        with_backend!(portable: options.portable, |backend| {
            Self::on(backend, Layout::of(backend, &key, maker), maker, options.budget)
        })
    }

    fn on<B: Backend>(backend: B, key: Layout<B>, maker: Maker, budget: TableBudget) -> Self {
        let pipeline = Arc::new(Pipeline::new(backend, key));
        let tables = Tables::new(pipeline.clone(), budget);
        Self { pipeline, maker, tables, verifier: OnceLock::new() }
    }

    /// The key that checks this prover's proofs.
    pub fn verifying_key(&self) -> &VerifyingKey {
        self.pipeline.verifying_key()
    }

    /// The length of a witness, with its leading one.
    pub fn variables(&self) -> usize {
        self.pipeline.variables()
    }

    /// The name of the instructions that this prover uses, such as `AVX2`, or else `portable`.
    pub fn instructions(&self) -> &'static str {
        self.pipeline.backend()
    }

    /// Whether this prover uses vector instructions.
    pub fn is_vectorised(&self) -> bool {
        self.instructions() != Portable::NAME
    }

    /// Whether this prover is [hardened](Self::hardened) against its key's maker.
    pub fn is_hardened(&self) -> bool {
        self.maker == Maker::Opponent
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

    /// Proves, and verifies the result. `witness` is a one, the public inputs, then the rest.
    pub fn prove(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Proof, ProveError> {
        let [s, t] = self.blinding(witness, rng)?;
        let (proof, _) = rayon::join(|| self.prove_blinded(witness, s, t), || self.verifier());
        let inputs = &witness[1..self.verifying_key().gamma_abc_g1.len()];
        self.verify(&proof, inputs).then_some(proof).ok_or(ProveError::Unsatisfied)
    }

    /// Proves without verifying, so a bad witness gives a proof that no verifier accepts.
    pub fn prove_unchecked(
        &self,
        witness: &[Fr],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> Result<Proof, ProveError> {
        let [s, t] = self.blinding(witness, rng)?;
        Ok(self.prove_blinded(witness, s, t))
    }

    /// Checks the length of a witness, and draws the two numbers that blind its proof.
    fn blinding(&self, witness: &[Fr], rng: &mut dyn RngCore) -> Result<[Fr; 2], ProveError> {
        let expected = self.variables();
        if witness.len() != expected {
            return Err(ProveError::WitnessLength { expected, found: witness.len() });
        }
        let mut nonzero = || loop {
            let value = Fr::rand(rng);
            if !value.is_zero() {
                break value;
            }
        };
        Ok([nonzero(), nonzero()])
    }

    fn prove_blinded(&self, witness: &[Fr], s: Fr, t: Fr) -> Proof {
        let proof = self.pipeline.prove(witness, s, t);
        self.tables.begin_in_background();
        proof
    }

    /// Whether `proof` is valid for these public inputs.
    pub fn verify(&self, proof: &Proof, inputs: &[Fr]) -> bool {
        self.verifier().verify(proof, inputs)
    }

    /// Preparing a verifier runs on the pool, so it must not hold the cell's lock: a thread that
    /// waits there could pick up another proof, which would wait for the lock.
    fn verifier(&self) -> &Verifier {
        self.verifier.get().unwrap_or_else(|| {
            let verifier = Verifier::new(self.verifying_key().clone());
            self.verifier.get_or_init(|| verifier)
        })
    }
}
