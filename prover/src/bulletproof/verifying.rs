//! The verifier's side. The letters are those of `docs/bulletproofs.md`.
//!
//! There are two checks: that `t(x)` fits the commitments to its coefficients, and that it is the
//! inner product of the committed vectors. A random weight joins them into one sum.

use ark_bn254::{Fr, G1Affine, G1Projective};
use ark_ff::{AdditiveGroup, Field, PrimeField, batch_inversion};

use super::Bulletproofs;
use super::folding::Weights;
use super::generators::Combination;
use super::layout::Flattened;
use super::proof::{COMMITTED_POWERS, Proof};
use super::transcript::Transcript;
use super::vectors::{inner_product, inverse, powers};

impl Bulletproofs {
    /// The sum that is zero if the proof holds. The proof's shape and the number of inputs must be right.
    pub(super) fn discrepancy(&self, proof: &Proof, inputs: &[Fr]) -> G1Projective {
        let mut transcript = Transcript::new(&self.digest, inputs);
        let [y, z] = transcript.wires(&proof.wires);
        let x = powers(transcript.coefficients(&proof.coefficients), 7);
        let w = transcript.openings(&proof.openings);
        let us: Vec<Fr> = proof.rounds.iter().map(|points| transcript.round(points)).collect();
        let first_check = transcript.tail(&proof.tail);

        let mut terms: Vec<(Fr, G1Affine)> = x[1..].iter().copied().zip(proof.wires).collect();
        let coefficient_weights = COMMITTED_POWERS.map(|power| first_check * x[power]);
        terms.extend(coefficient_weights.into_iter().zip(proof.coefficients));

        let length = self.shape.length();
        let y_inverses = powers(inverse(y), length);
        let mut u_inverses = us.clone();
        batch_inversion(&mut u_inverses);
        let mut weights = Weights::new(&y_inverses);
        for ((u, u_inverse), [l, r]) in us.into_iter().zip(u_inverses).zip(&proof.rounds) {
            weights.fold(u, u_inverse);
            terms.extend([(u.square(), *l), (u_inverse.square(), *r)]);
        }

        let over_generators = || {
            let Flattened { weights: ties, total } = self.layout.flatten(z, inputs, length);
            let [left, right] = weights.unfold(&proof.tail);
            let mut sum = Combination::zero(length);
            let mut delta = Fr::ZERO;
            for (at, tie) in ties.iter().enumerate() {
                let on_left = y_inverses[at] * tie.right;
                let on_right = y_inverses[at] * (x[1] * tie.left + tie.output) - Fr::ONE;
                delta += on_left * tie.left;
                sum.set_left(at, (x[1] * on_left - left[at]).into_bigint());
                sum.set_right(at, (on_right - right[at]).into_bigint());
            }
            let [t, t_blinding, wire_blinding] = proof.openings;
            let product = inner_product(&proof.tail[0], &proof.tail[1]);
            let on_g = w * (t - product) + first_check * (x[2] * (delta + total) - t);
            let on_h = -(wire_blinding + first_check * t_blinding);
            self.generators.sum(&sum.with(on_g, on_h))
        };
        let (fixed, sent) = rayon::join(over_generators, || self.generators.sum_of(&terms));
        fixed + sent
    }
}
