//! A maker of personal keys who keeps the secrets, and so can craft any key.
//!
//! It follows docs/keys.md with stock arkworks, and shares no code with the real maker.

use ark_bn254::{Fq2, Fr, G1Affine, G1Projective, G2Affine, G2Projective, g2};
use ark_ec::{AffineRepr, CurveConfig, CurveGroup, PrimeGroup, ScalarMul};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use ark_serialize::CanonicalSerialize;
use blake2::{Blake2b512, Digest};
use fogbound_prover::Matrix;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use ruint::aliases::U256;

/// The least prime in the cofactor of G2.
pub const SMALL_ORDER: u64 = 10_069;

/// Finds a point of G2's curve whose order is [`SMALL_ORDER`].
pub fn point_of_small_order() -> G2Affine {
    let other_factors = U256::from_limbs_slice(g2::Config::COFACTOR) / U256::from(SMALL_ORDER);
    let on_curve = (1..).find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), true));
    let torsion = on_curve.expect("half of all x have a point").mul_bigint(Fr::MODULUS);
    let torsion = torsion.mul_bigint(other_factors.as_limbs()).into_affine();
    assert!(!torsion.is_zero() && torsion.mul_bigint([SMALL_ORDER]).into_affine().is_zero());
    torsion
}

/// The logarithm of every point of a key. `a` and `b` have one for each variable.
#[derive(Clone)]
#[allow(missing_docs, reason = "the names are those of the sections")]
pub struct Maker {
    pub alpha: Fr,
    pub beta: Fr,
    pub delta: Fr,
    pub ic: Vec<Fr>,
    pub a: Vec<Fr>,
    pub b: Vec<Fr>,
    pub l: Vec<Fr>,
    pub h: Vec<Fr>,
    pub e: Vec<Fr>,
    /// The variables whose A points are sent.
    pub in_a: Vec<usize>,
    /// The variables whose B points are sent.
    pub in_b: Vec<usize>,
}

impl Maker {
    /// Derives an honest key for a circuit's matrices A, B and C.
    pub fn honest(matrices: [&Matrix; 3], inputs: usize, variables: usize, seed: u64) -> Self {
        let rng = &mut ChaCha20Rng::seed_from_u64(seed);
        let [tau, alpha, beta, delta] = [(); 4].map(|()| Fr::rand(rng));
        let constraints = matrices[0].len();
        let size = (constraints + inputs + 1).next_power_of_two().max(2);
        let basis = |size| {
            let domain = Radix2EvaluationDomain::<Fr>::new(size).expect("the circuit is small");
            domain.evaluate_all_lagrange_coefficients(tau)
        };
        let weights = basis(size);
        let mut left = matrices[0].clone();
        left.extend((0..=inputs).map(|variable| vec![(Fr::ONE, variable)]));
        let [(a, in_a), (b, in_b), (c, _)] = [&left, matrices[1], matrices[2]].map(|matrix| {
            let mut columns = vec![None; variables];
            for (terms, weight) in matrix.iter().zip(&weights) {
                for &(coefficient, variable) in terms {
                    *columns[variable].get_or_insert(Fr::ZERO) += coefficient * weight;
                }
            }
            let used: Vec<usize> = (0..variables).filter(|&at| columns[at].is_some()).collect();
            (columns.into_iter().map(Option::unwrap_or_default).collect::<Vec<Fr>>(), used)
        });
        let over_delta = delta.inverse().expect("delta is random");
        let mut ic: Vec<Fr> = (0..variables).map(|i| beta * a[i] + alpha * b[i] + c[i]).collect();
        let l = ic.drain(inputs + 1..).map(|value| value * over_delta).collect();
        let h = basis(2 * size).iter().skip(1).step_by(2).map(|value| over_delta * value).collect();
        Self { alpha, beta, delta, ic, a, b, l, h, e: weights[..constraints].to_vec(), in_a, in_b }
    }

    /// Turns this into a key whose B, H and E points are all zero, and whose A points are `a` of each
    /// variable. It gives a valid proof for any assignment at all.
    pub fn degenerate(mut self, a: impl Fn(usize) -> Fr) -> Self {
        for section in [&mut self.b, &mut self.h, &mut self.e] {
            section.fill(Fr::ZERO);
        }
        for &variable in &self.in_a {
            self.a[variable] = a(variable);
        }
        let over_delta = self.delta.inverse().expect("delta is not zero");
        let (public, private) = self.a.split_at(self.ic.len());
        self.ic = public.iter().map(|a| self.beta * a).collect();
        self.l = private.iter().map(|a| self.beta * a * over_delta).collect();
        self
    }

    /// Writes the key, with a valid proof of knowledge.
    pub fn bytes(&self) -> Vec<u8> {
        self.sign(self.points())
    }

    /// Writes all of the key but its proof of knowledge.
    pub fn points(&self) -> Vec<u8> {
        let g1 = |scalars: &[Fr]| encode(&G1Projective::generator().batch_mul(scalars));
        let g2 = |scalars: &[Fr]| encode(&G2Projective::generator().batch_mul(scalars));
        let a: Vec<Fr> = self.in_a.iter().map(|&at| self.a[at]).collect();
        let b: Vec<Fr> = self.in_b.iter().map(|&at| self.b[at]).collect();
        let sections = [
            b"fogk\x01".to_vec(),
            encode(&[(G1Affine::generator() * self.alpha).into_affine()]),
            g2(&[self.beta, self.delta]),
            g1(&[&self.ic[..], &a].concat()),
            g2(&b),
            g1(&[&self.l[..], &self.h, &self.e].concat()),
        ];
        sections.concat()
    }

    /// Appends a valid proof of knowledge to any bytes.
    pub fn sign(&self, points: Vec<u8>) -> Vec<u8> {
        let nonce = Fr::from(7);
        let commitment = encode(&[(G2Affine::generator() * nonce).into_affine()]);
        let domain = b"fogbound personal key: knowledge of delta";
        let hash = Blake2b512::digest([domain, &points[..], &commitment].concat());
        let challenge = Fr::from_le_bytes_mod_order(&hash);
        [points, encode(&[challenge, nonce + challenge * self.delta])].concat()
    }

    /// Each section's name, the offset of its first point, and the size of a point.
    pub fn sections(&self) -> [(&'static str, usize, usize); 9] {
        let counts = [
            ("alpha", 1, 32),
            ("beta", 1, 64),
            ("delta", 1, 64),
            ("IC", self.ic.len(), 32),
            ("A", self.in_a.len(), 32),
            ("B", self.in_b.len(), 64),
            ("L", self.l.len(), 32),
            ("H", self.h.len(), 32),
            ("E", self.e.len(), 32),
        ];
        let mut next = 5;
        counts.map(|(name, count, size)| {
            next += count * size;
            (name, next - count * size, size)
        })
    }
}

/// Writes points or scalars one after another, compressed.
pub fn encode(items: &[impl CanonicalSerialize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for item in items {
        item.serialize_compressed(&mut bytes).expect("a vector takes any bytes");
    }
    bytes
}
