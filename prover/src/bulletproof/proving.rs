//! The prover's side. The letters are those of `docs/bulletproofs.md`.

use std::array;

use ark_bn254::{Fr, G1Affine};
use ark_ff::{AdditiveGroup, PrimeField, UniformRand};
use rand::rngs::StdRng;

use super::folding::{Weights, normalized, play_round};
use super::generators::Combination;
use super::proof::{COMMITTED_POWERS, Proof};
use super::transcript::Transcript;
use super::vectors::{inner_product, inverse, powers};
use super::{Bulletproofs, Gate};

/// The random vectors `s_L` and `s_R` that hide the wires, element by element.
type Masks = Vec<[Fr; 2]>;

/// One element of the vector polynomials `l(X)` and `r(X)`.
struct Element {
    /// The coefficients of `X`, `X²` and `X³` in `l`.
    left: [Fr; 3],
    /// The coefficients of one, `X` and `X³` in `r`.
    right: [Fr; 3],
}

impl Bulletproofs {
    /// Proves that these gates, which include the padding, satisfy the circuit.
    pub(super) fn prove_gates(
        &self,
        inputs: &[Fr],
        gates: &[Gate],
        rng: &mut StdRng,
        report: &dyn Fn(usize, usize),
    ) -> Proof {
        // Committing to the wires takes about as long as one round.
        let steps = 1 + self.shape.rounds;
        report(0, steps);
        let length = gates.len();
        let mut transcript = Transcript::new(&self.digest, inputs);

        let masks: Masks = (0..length).map(|_| [Fr::rand(rng), Fr::rand(rng)]).collect();
        let wire_blindings: [Fr; 3] = array::from_fn(|_| Fr::rand(rng));
        let wires = self.commit_to_wires(gates, &masks, wire_blindings);
        let [y, z] = transcript.wires(&wires);

        let y_powers = powers(y, length);
        let y_inverses = powers(inverse(y), length);
        let ties = self.layout.flatten(z, inputs, length).weights;
        let element = |at: usize| {
            let (gate, tie, [left_mask, right_mask]) = (gates[at], ties[at], masks[at]);
            let y = y_powers[at];
            Element {
                left: [gate.left + y_inverses[at] * tie.right, gate.output, left_mask],
                right: [tie.output - y, y * gate.right + tie.left, y * right_mask],
            }
        };
        let elements: Vec<Element> = (0..length).map(element).collect();
        let t = committed_coefficients(&elements);
        let t_blindings: [Fr; 5] = array::from_fn(|_| Fr::rand(rng));
        let coefficients =
            normalized(array::from_fn(|at| self.generators.commit(t[at], t_blindings[at])));
        let x = powers(transcript.coefficients(&coefficients), 7);

        let left_powers = [x[1], x[2], x[3]];
        let mut vectors: [Vec<Fr>; 2] = [
            elements.iter().map(|it| inner_product(&it.left, &left_powers)).collect(),
            elements
                .iter()
                .map(|it| it.right[0] + it.right[1] * x[1] + it.right[2] * x[3])
                .collect(),
        ];
        let openings = [
            inner_product(&vectors[0], &vectors[1]),
            inner_product(&t_blindings, &COMMITTED_POWERS.map(|power| x[power])),
            inner_product(&wire_blindings, &left_powers),
        ];
        let w = transcript.openings(&openings);

        let mut weights = Weights::new(&y_inverses);
        let round = |done: usize| {
            report(done, steps);
            play_round(&*self.generators, &mut transcript, &mut weights, &mut vectors, w)
        };
        let rounds = (1..steps).map(round).collect();
        report(steps, steps);
        Proof { wires, coefficients, rounds, openings, tail: vectors }
    }

    /// Returns `A_I`, `A_O` and `S`.
    pub(super) fn commit_to_wires(
        &self,
        gates: &[Gate],
        masks: &Masks,
        blindings: [Fr; 3],
    ) -> [G1Affine; 3] {
        let commit = |blinding: Fr, pair: &(dyn Fn(usize) -> [Fr; 2] + Sync)| {
            let mut sum = Combination::zero(gates.len()).with(Fr::ZERO, blinding);
            for at in 0..gates.len() {
                let [left, right] = pair(at);
                sum.set_left(at, left.into_bigint());
                sum.set_right(at, right.into_bigint());
            }
            self.generators.sum(&sum)
        };
        let ((factors, outputs), masks) = rayon::join(
            || {
                let factors = commit(blindings[0], &|at| [gates[at].left, gates[at].right]);
                (factors, commit(blindings[1], &|at| [gates[at].output, Fr::ZERO]))
            },
            || commit(blindings[2], &|at| masks[at]),
        );
        normalized([factors, outputs, masks])
    }
}

/// The coefficients of [`COMMITTED_POWERS`] in `t(X)`, the inner product of `l(X)` and `r(X)`.
fn committed_coefficients(elements: &[Element]) -> [Fr; 5] {
    let mut t = [Fr::ZERO; 5];
    for &Element { left: [l1, l2, l3], right: [r0, r1, r3] } in elements {
        t[0] += l1 * r0;
        t[1] += l2 * r1 + l3 * r0;
        t[2] += l1 * r3 + l3 * r1;
        t[3] += l2 * r3;
        t[4] += l3 * r3;
    }
    t
}
