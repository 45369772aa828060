//! One Groth16 proof, on one back end.
//!
//! The textbook prover blinds A by r·delta and B by s·delta, and then needs B in G1 too. This one
//! takes r = 0, which drops that multiplication, and blinds A by sending (A/t, t·B, C) for a random
//! t. A/t is then uniform, t·B is uniform and independent of it because of s, and the verifier's
//! equation leaves only one C. That is the distribution of the textbook's proofs.
//!
//! No t blinds the identity, and a key's maker can make A vanish for one value of a secret bit. Then
//! the generator takes A's place, and s·delta takes B's. That proof is valid too, and has the same
//! distribution.

use ark_bn254::{Fr, FrConfig, G1Projective, g1, g2};
use ark_ec::scalar_mul::glv::GLVConfig;
use ark_ec::{CurveGroup, PrimeGroup};
use ark_ff::{Field, PrimeField, Zero};

use crate::backend::{Backend, Line, Portable, as_element};
use crate::layout::Layout;
use crate::msm::Scalar;
use crate::quotient::Quotient;
use crate::tables::Tabled;
use crate::{Proof, VerifyingKey};

/// A [`Pipeline`] with its back end's type erased.
pub trait AnyPipeline: Tabled {
    /// Makes the proof that `s` and `t` blind. `t` must not be zero.
    fn prove(&self, witness: &[Fr], s: Fr, t: Fr) -> Proof;

    fn verifying_key(&self) -> &VerifyingKey;

    /// The length of a witness.
    fn variables(&self) -> usize;

    /// The name of the back end.
    fn backend(&self) -> &'static str;
}

/// [`Quotient::append`], on whichever back end suits the size of the domain.
type AppendQuotient = Box<dyn Fn(Vec<Line>, &mut Vec<Scalar>) + Send + Sync>;

/// All that a proof needs on one back end.
pub struct Pipeline<B: Backend> {
    key: Layout<B>,
    append_quotient: AppendQuotient,
}

impl<B: Backend> Pipeline<B> {
    pub fn new(backend: B, key: Layout<B>) -> Self {
        Self { append_quotient: quotient(backend, key.rows.count()), key }
    }

    fn queries(&self) -> [&dyn Tabled; 3] {
        [self.key.c.tabled(), self.key.b.tabled(), self.key.a.tabled()]
    }
}

/// Prepares the quotient on `backend`, or on the portable one if the domain is too small for lanes.
fn quotient<B: Backend>(backend: B, size: usize) -> AppendQuotient {
    if size >= B::WIDTH * B::WIDTH {
        let quotient = Quotient::new(backend, size);
        return Box::new(move |rows, scalars| quotient.append(rows, scalars));
    }
    let quotient = Quotient::new(Portable, size);
    Box::new(move |rows, scalars| {
        // The rows come from `backend` and may reach 3p, but the portable one takes at most 2p.
        let reduce = |line: Line| Line(line.0.map(|value| as_element::<FrConfig>(value).0.0));
        quotient.append(rows.into_iter().map(reduce).collect(), scalars);
    })
}

impl<B: Backend> AnyPipeline for Pipeline<B> {
    fn prove(&self, witness: &[Fr], s: Fr, t: Fr) -> Proof {
        let key = &self.key;
        let VerifyingKey { alpha_g1, beta_g2, delta_g2, ref gamma_abc_g1, .. } = key.verifying_key;
        let s_and_witness: Vec<Scalar> =
            [&s].into_iter().chain(witness).map(|value| value.into_bigint()).collect();
        let scalars = &s_and_witness[1..];

        let a_and_b = || {
            let (a, b) = rayon::join(
                || key.a.multiply(scalars) + alpha_g1,
                || key.b.multiply(&s_and_witness) + beta_g2,
            );
            // Both cases take the same three multiplications, so the time does not tell them apart.
            let (a, b, b_factor) = if a.is_zero() {
                (G1Projective::generator(), delta_g2.into(), t * s)
            } else {
                (a, b, t)
            };
            let a_times = |factor| g1::Config::glv_mul_projective(a, factor);
            rayon::join(
                || (a_times(t.inverse().expect("t is not zero")).into_affine(), a_times(s)),
                || g2::Config::glv_mul_projective(b, b_factor).into_affine(),
            )
        };
        let c = || {
            let private = &scalars[gamma_abc_g1.len()..];
            let rows = key.rows.evaluate(witness);
            let mut scalars = Vec::with_capacity(private.len() + rows.len());
            scalars.extend_from_slice(private);
            (self.append_quotient)(rows, &mut scalars);
            key.c.multiply(&scalars)
        };
        let (c, ((a, a_times_s), b)) = rayon::join(c, a_and_b);
        Proof { a, b, c: (c + a_times_s).into_affine() }
    }

    fn verifying_key(&self) -> &VerifyingKey {
        &self.key.verifying_key
    }

    fn variables(&self) -> usize {
        self.key.variables
    }

    fn backend(&self) -> &'static str {
        B::NAME
    }
}

impl<B: Backend> Tabled for Pipeline<B> {
    fn table_bytes(&self, rows: usize) -> usize {
        self.queries().iter().map(|query| query.table_bytes(rows)).fold(0, usize::saturating_add)
    }

    fn grow_tables(&self, rows: usize, bases: usize) -> bool {
        self.queries().iter().any(|query| query.grow_tables(rows, bases))
    }
}
