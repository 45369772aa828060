//! The values of the A and B side of every constraint.
//!
//! Each lane computes one linear combination. Those of about the same length share a vector.

use std::cmp::Reverse;

use ark_bn254::{Fr, FrConfig};
use ark_ff::{AdditiveGroup, Field};
use rayon::prelude::*;

use crate::Matrix;
use crate::backend::{Backend, Lanes, Line, MAX_WIDTH};

/// How far back to look for an equal combination. An S-box uses its input three times within three
/// constraints, and in a hash those long combinations are nearly all of the work.
const LOOK_BACK: usize = 6;
/// The number of combinations in one parallel task.
const BATCH: usize = 512;

/// The A and B matrices, laid out to be evaluated on one back end.
pub struct Rows<B: Backend> {
    backend: B,
    batches: Vec<Batch<B>>,
    /// For each row, where the values of its two sides are. The witness comes first, and then the
    /// batches' results.
    sides: Vec<[u32; 2]>,
}

/// The linear combinations that one parallel task evaluates.
struct Batch<B: Backend> {
    /// The number of terms of each vector of combinations.
    lengths: Vec<usize>,
    /// The coefficients of the terms. Their signs alternate, because what a product gives for free
    /// is a subtraction.
    coefficients: Vec<B::Lanes<FrConfig>>,
    variables: Vec<u32>,
}

impl<B: Backend> Rows<B> {
    pub fn new<'a>(backend: B, a: &'a Matrix, b: &'a Matrix, variables: usize) -> Self {
        let mut distinct: Vec<&[(Fr, usize)]> = Vec::new();
        let mut number = |terms: &'a [(Fr, usize)]| match terms {
            &[(coefficient, variable)] if coefficient == Fr::ONE => variable,
            _ => {
                let known =
                    (0..distinct.len()).rev().take(LOOK_BACK).find(|&at| distinct[at] == terms);
                variables
                    + known.unwrap_or_else(|| {
                        distinct.push(terms);
                        distinct.len() - 1
                    })
            }
        };
        let sides: Vec<[usize; 2]> = a.iter().zip(b).map(|(a, b)| [number(a), number(b)]).collect();

        let mut sorted: Vec<_> = distinct.into_iter().enumerate().collect();
        sorted.sort_by_key(|(_, terms)| Reverse(terms.len()));
        let mut places: Vec<u32> = (0..).take(variables + sorted.len()).collect();
        for (place, (at, _)) in (variables..).zip(&sorted) {
            places[variables + at] = place as u32;
        }
        Self {
            backend,
            batches: sorted.par_chunks(BATCH).map(|batch| Batch::new(backend, batch)).collect(),
            sides: sides.into_iter().map(|sides| sides.map(|side| places[side])).collect(),
        }
    }

    /// Evaluates both sides of every row, and returns a line for each, with arkworks' digits.
    pub fn evaluate(&self, witness: &[Fr]) -> Vec<Line> {
        let mut values = Vec::with_capacity(witness.len() + self.batches.len() * BATCH);
        values.extend(witness.iter().map(|value| Line([value.0.0; 2])));
        values.resize(witness.len() + self.batches.len() * BATCH, Line::default());
        let (witness, results) = values.split_at_mut(witness.len());
        self.batches.par_iter().zip(results.par_chunks_mut(BATCH)).for_each(|(batch, results)| {
            self.backend.run(
                #[inline(always)]
                || batch.evaluate(self.backend, witness, results),
            );
        });
        self.sides.iter().map(|sides| Line(sides.map(|at| values[at as usize].0[0]))).collect()
    }
}

impl<B: Backend> Batch<B> {
    fn new(backend: B, longest_first: &[(usize, &[(Fr, usize)])]) -> Self {
        let lengths: Vec<usize> =
            longest_first.chunks(B::WIDTH).map(|vector| vector[0].1.len()).collect();
        let total = lengths.iter().sum();
        let mut coefficients = Vec::with_capacity(total);
        let mut variables = Vec::with_capacity(total * B::WIDTH);
        backend.run(
            #[inline(always)]
            || {
                let ratio = backend.lanes::<FrConfig>(|_| B::RADIX_RATIO.into());
                let signed_ratios = [ratio, ratio.negate(u32::MAX)];
                for (vector, &length) in longest_first.chunks(B::WIDTH).zip(&lengths) {
                    for at in 0..length {
                        let mut lines = [Line::default(); MAX_WIDTH];
                        for (lane, line) in lines[..B::WIDTH].iter_mut().enumerate() {
                            let term = vector.get(lane).and_then(|(_, terms)| terms.get(at));
                            let (coefficient, variable) = term.copied().unwrap_or_default();
                            line.0[0] = coefficient.0.0;
                            variables.push(variable as u32);
                        }
                        let [digits, _] = backend.gather::<FrConfig>(|lane| &lines[lane]);
                        coefficients.push(digits.mul(signed_ratios[(length - 1 - at) % 2]));
                    }
                }
            },
        );
        Self { lengths, coefficients, variables }
    }

    #[inline(always)]
    fn evaluate(&self, backend: B, witness: &[Line], results: &mut [Line]) {
        let zero = backend.lanes::<FrConfig>(|_| Fr::ZERO);
        let mut terms = self.coefficients.iter().zip(self.variables.chunks_exact(B::WIDTH));
        for (&length, results) in self.lengths.iter().zip(results.chunks_exact_mut(B::WIDTH)) {
            let mut sum = zero;
            for (coefficient, variables) in terms.by_ref().take(length) {
                let [value, _] =
                    backend.gather::<FrConfig>(|lane| &witness[variables[lane] as usize]);
                sum = coefficient.mul_sub(value, [sum]);
            }
            Lanes::scatter([sum; 2], results);
        }
    }
}
