//! Checks that somebody else's key gives a valid proof for every witness.
//!
//! The prover has no third matrix. It takes each row's product `a·b` for C, while an honest key's IC
//! and L points hold the circuit's own `c`. So for any assignment `z`, true or not, a proof under an
//! honest key satisfies
//!
//! ```text
//! e(A, B) = e(α, β) · e(IC(z) + Σ (a·b − c)(z)·E, G2) · e(C, δ)
//! ```
//!
//! where the sum is over the constraints. The rows that a key adds have no B and no C, and add nothing.
//!
//! Whatever the points are, the logarithms of both sides are polynomials of degree two in `z`, and the
//! blinding cancels. If they agree at one private random `z`, they agree everywhere, but for odds of
//! 2^-252. At a true witness the sum vanishes, and what is left is the verifier's equation.

use ark_bn254::{Bn254, Fr, G1Affine};
use ark_ec::pairing::Pairing;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{Field, UniformRand, Zero};
use blake2::{Blake2s256, Digest};
use fogbound_prover::columns::dense_g1;
use fogbound_prover::{Options, Prover, ProvingKey, TableBudget, VerifyingKey};

use super::error::BadKey;
use super::knowledge::has_proof;
use super::wire::{Layout, Points};
use crate::R1cs;
use crate::progress::{self, Report};
use crate::r1cs::times;
use crate::subgroup::all_in_subgroup;

/// A hash that says that one key has passed the check for one circuit. Anybody can compute it, so it
/// counts only if it comes from the checker's own storage.
pub type Receipt = [u8; 32];

/// Somebody else's key, under which every true witness has a valid proof that shows nothing.
pub struct CheckedKey {
    key: ProvingKey,
    receipt: Receipt,
}

/// Checks the bytes of a personal key against the checker's own circuit. The cheap refusals come first.
pub fn check(r1cs: &R1cs, key: &[u8], report: Report<'_>) -> Result<CheckedKey, BadKey> {
    let layout = Layout::of(r1cs);
    if !has_proof(key, layout.verifying_key(key)?.delta_g2) {
        return Err(BadKey::UnknownDelta);
    }
    // Reading the points takes about as long as all that follows.
    let count = progress::counter(report, "checking a personal key", 2 * key.len());
    let (proving_key, e) = assemble(r1cs, layout.read(key, &count)?);
    if !all_in_subgroup(&proving_key.points.b_g2_query) {
        return Err(BadKey::OutsideSubgroup);
    }
    let (is_complete, receipt) =
        rayon::join(|| holds_at_random(r1cs, &proving_key, &e), || receipt_of(r1cs, key));
    count(key.len());
    is_complete.then_some(CheckedKey { key: proving_key, receipt }).ok_or(BadKey::Incomplete)
}

impl CheckedKey {
    /// Reads a key again that has passed the check before. It returns `None` unless `receipt` is
    /// for these very bytes and this very circuit.
    pub fn restore(r1cs: &R1cs, key: &[u8], receipt: Receipt) -> Option<Self> {
        let (points, expected) =
            rayon::join(|| Layout::of(r1cs).read(key, &|_| ()), || receipt_of(r1cs, key));
        let points = points.ok().filter(|_| receipt == expected)?;
        Some(Self { key: assemble(r1cs, points).0, receipt })
    }

    /// What to store beside the key's bytes, in order to [restore](Self::restore) it.
    pub fn receipt(&self) -> Receipt {
        self.receipt
    }

    /// The part that checks proofs. It passes [`check_key`](crate::check_key).
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.key.points.vk
    }

    /// Sets up a prover that is [hardened](Prover::hardened) against the key's maker.
    pub fn into_prover(self, options: Options) -> Prover {
        Prover::hardened(self.key, options)
    }
}

/// Joins the maker's points and the checker's matrices, and returns the E points apart. The points
/// that our prover does not use stay empty.
fn assemble(r1cs: &R1cs, points: Points) -> (ProvingKey, Vec<G1Affine>) {
    let e = points.e;
    let points = ark_groth16::ProvingKey {
        vk: points.verifying_key,
        beta_g1: G1Affine::zero(),
        delta_g1: G1Affine::zero(),
        a_query: points.a,
        b_g1_query: Vec::new(),
        b_g2_query: points.b,
        h_query: points.h,
        l_query: points.l,
    };
    let [a, b] = r1cs.key_matrices();
    (ProvingKey { points, a, b, transcript: Vec::new() }, e)
}

/// Whether the module's equation holds for a random assignment. That holds no secret, so the prover
/// needs no masks.
fn holds_at_random(r1cs: &R1cs, key: &ProvingKey, e: &[G1Affine]) -> bool {
    let rng = &mut rand::thread_rng();
    let mut z: Vec<Fr> = (0..r1cs.variables).map(|_| Fr::rand(rng)).collect();
    z[0] = Fr::ONE;
    let without_tables = Options { budget: TableBudget::new(0), ..Options::default() };
    let prover = Prover::with_options(key.clone(), without_tables);
    let proof = prover.prove_unchecked(&z, rng).expect("z has a value for each variable");

    let [a, b, c] = [&r1cs.a, &r1cs.b, &r1cs.c].map(|matrix| times(matrix, &z, e.len()));
    let errors = (0..e.len()).map(|row| a[row] * b[row] - c[row]);
    let weights: Vec<Fr> = z[..=r1cs.inputs].iter().copied().chain(errors).collect();
    let vk = &key.points.vk;
    let [public] = dense_g1(&[&vk.gamma_abc_g1, e].concat(), [&weights]);
    let left = [-proof.a, vk.alpha_g1, public.into_affine(), proof.c];
    Bn254::multi_pairing(left, [proof.b, vk.beta_g2, vk.gamma_g2, vk.delta_g2]).is_zero()
}

fn receipt_of(r1cs: &R1cs, key: &[u8]) -> Receipt {
    let hash = Blake2s256::new_with_prefix("fogbound personal key: passed check 1");
    hash.chain_update(r1cs.digest()).chain_update(key).finalize().into()
}
