//! The two checks of a proof, with the letters of `docs/bulletproofs.md`.

use ark_bn254::{Fr, G1Projective};
use ark_ff::{Field, PrimeField};
use verifier_gen::R1cs;

use super::bytes::{Item, item, point, scalar};
use super::equations::Wiring;
use super::generators::generator;
use super::matrices::Matrices;
use super::transcript::Transcript;

pub struct Textbook {
    /// The number of rounds, `r`.
    pub rounds: usize,
    /// The length of the vectors after the last round, `m`.
    pub rest: usize,
    inputs: usize,
    digest: [u8; 32],
    matrices: Matrices,
    generators: Vec<G1Projective>,
}

/// Whether each check holds.
#[derive(Debug, PartialEq)]
pub struct Checks {
    pub polynomial: bool,
    pub inner_product: bool,
}

impl Textbook {
    pub fn new(r1cs: &R1cs) -> Self {
        let Wiring { gates, ties, .. } = Wiring::of(r1cs);
        let (rounds, rest) = (0..)
            .map(|r| (r, gates.div_ceil(1 << r).max(1)))
            .find(|&(r, m)| m <= 4 || r + m <= 17)
            .unwrap();
        let n = rest << rounds;
        Self {
            rounds,
            rest,
            inputs: r1cs.inputs,
            digest: r1cs.digest(),
            matrices: Matrices::new(&ties, n, r1cs.inputs),
            generators: (0..2 * n + 2).map(generator).collect(),
        }
    }

    /// The length of the vectors before the first round, `n`.
    pub fn length(&self) -> usize {
        self.rest << self.rounds
    }

    /// The number of points in a proof. Its scalars follow them.
    pub fn points(&self) -> usize {
        8 + 2 * self.rounds
    }

    pub fn proof_bytes(&self) -> usize {
        352 + 64 * (self.rounds + self.rest)
    }

    pub fn verify(&self, proof: &[u8], inputs: &[Fr]) -> bool {
        let checks = self.check(proof, inputs, Transcript::new(None));
        checks == Some(Checks { polynomial: true, inner_product: true })
    }

    /// Returns nothing if the proof is malformed, or if a challenge has no inverse.
    pub fn check(&self, proof: &[u8], inputs: &[Fr], mut transcript: Transcript) -> Option<Checks> {
        if proof.len() != self.proof_bytes() || inputs.len() != self.inputs {
            return None;
        }
        let (point_items, scalar_items) = proof.as_chunks().0.split_at(self.points());
        let points: Vec<_> = point_items.iter().map(point).collect::<Option<_>>()?;
        let scalars: Vec<_> = scalar_items.iter().map(scalar).collect::<Option<_>>()?;
        let [a_i, a_o, s, t_1, t_3, t_4, t_5, t_6] = *points.first_chunk().unwrap();
        let [t_hat, tau, mu] = *scalars.first_chunk().unwrap();
        let (a, b) = scalars[3..].split_at(self.rest);

        transcript.append(b"Fogbound Bulletproofs 1: transcript");
        transcript.append(&self.digest);
        for input in inputs {
            transcript.append(&item(input.into_bigint()));
        }
        let mut draw_after = |items: &[Item]| {
            items.iter().for_each(|item| transcript.append(item));
            transcript.challenge()
        };
        let y = draw_after(&point_items[..3]);
        let z = draw_after(&[]);
        let x = draw_after(&point_items[3..8]);
        let w = draw_after(&scalar_items[..3]);
        let each_u: Vec<Fr> = point_items[8..].chunks(2).map(draw_after).collect();

        let w_l = self.matrices.left.flatten(z);
        let w_r = self.matrices.right.flatten(z);
        let w_o = self.matrices.output.flatten(z);
        let c = -dot(&self.matrices.public.flatten(z), &[&[Fr::ONE], inputs].concat());

        let n = self.length();
        let y_n = powers(y, n);
        let y_minus_n = powers(y.inverse()?, n);
        let (g, h) = (self.generators[0], self.generators[1]);
        let mut big_g: Vec<_> = (0..n).map(|i| self.generators[2 * i + 2]).collect();
        let mut big_h: Vec<_> = (0..n).map(|i| self.generators[2 * i + 3] * y_minus_n[i]).collect();
        let big_u = g * w;

        // The first check shows that `t̂` is `t(x)`, and that `t` has the right term in `X²`.
        let delta: Fr = (0..n).map(|i| y_minus_n[i] * w_r[i] * w_l[i]).sum();
        let t_2 = g * (delta + c);
        let t_at_x = weighted(&powers(x, 7)[1..], &[t_1, t_2, t_3, t_4, t_5, t_6]);
        let polynomial = g * t_hat + h * tau == t_at_x;

        // The second check shows that `t̂` is the inner product of the vectors in `P`.
        let mut p = weighted(&powers(x, 4)[1..], &[a_i, a_o, s]) - h * mu + big_u * t_hat;
        for i in 0..n {
            p += big_g[i] * (x * y_minus_n[i] * w_r[i]);
            p += big_h[i] * (x * w_l[i] + w_o[i] - y_n[i]);
        }
        for (pair, u) in points[8..].chunks(2).zip(each_u) {
            let inverse = u.inverse()?;
            p += pair[0] * u.square() + pair[1] * inverse.square();
            big_g = fold(&big_g, inverse, u);
            big_h = fold(&big_h, u, inverse);
        }
        let inner_product = p == weighted(a, &big_g) + weighted(b, &big_h) + big_u * dot(a, b);

        Some(Checks { polynomial, inner_product })
    }
}

/// The first `count` powers of `base`, starting with one.
fn powers(base: Fr, count: usize) -> Vec<Fr> {
    (0..count).map(|exponent| base.pow([exponent as u64])).collect()
}

fn dot(first: &[Fr], second: &[Fr]) -> Fr {
    assert_eq!(first.len(), second.len());
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

fn weighted(weights: &[Fr], points: &[G1Projective]) -> G1Projective {
    assert_eq!(weights.len(), points.len());
    points.iter().zip(weights).map(|(&point, weight)| point * weight).sum()
}

/// Adds the low half of `points` times `low` to the high half times `high`.
fn fold(points: &[G1Projective], low: Fr, high: Fr) -> Vec<G1Projective> {
    let half = points.len() / 2;
    (0..half).map(|i| points[i] * low + points[half + i] * high).collect()
}
