//! The values of the A and B side of every constraint.
//!
//! Terms come in batches, in any order. A run of terms of one side is a linear combination, whose
//! value is added to that side. Each lane computes one combination, and those of about the same
//! length share a vector.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use ark_bn254::{Fr, FrConfig};
use ark_ff::{AdditiveGroup, Field};
use rayon::prelude::*;

use crate::Matrix;
use crate::backend::{Backend, Lanes, Line, MAX_WIDTH, as_element, inverse};

/// How far back to look for an equal combination. An S-box uses its input three times within three
/// constraints, and in a hash those long combinations are nearly all of the work.
const LOOK_BACK: usize = 6;
/// The number of terms in a batch, which is one parallel task.
pub const TERMS_AT_ONCE: usize = 4096;

/// An entry of the A or B matrix.
#[derive(Clone, Copy, Default)]
pub struct Term {
    /// Twice the row, plus one for B.
    pub side: u32,
    pub variable: u32,
    /// The coefficient's digits, in a form that the batch is told.
    pub coefficient: [u64; 4],
}

/// The A and B matrices, laid out to be evaluated on one back end.
pub struct Rows<B: Backend> {
    backend: B,
    batches: Vec<Batch<B>>,
    count: usize,
}

/// Some linear combinations, and the sides that they belong to.
pub struct Batch<B: Backend> {
    /// The number of terms of each vector of combinations.
    lengths: Vec<usize>,
    /// The coefficients of the terms. Their signs alternate, because what a product gives for free
    /// is a subtraction.
    coefficients: Vec<B::Lanes<FrConfig>>,
    variables: Vec<u32>,
    /// Each side that gets a combination, with that combination's place.
    sums: Vec<[u32; 2]>,
    /// Each side that gets a variable as it is, with that variable.
    copies: Vec<[u32; 2]>,
}

impl<B: Backend> Rows<B> {
    /// Joins the batches of a matrix of `count` rows.
    pub fn new(backend: B, batches: Vec<Batch<B>>, count: usize) -> Self {
        Self { backend, batches, count }
    }

    /// Lays out matrices that are in memory.
    pub fn of_matrices(backend: B, a: &Matrix, b: &Matrix, count: usize) -> Self {
        const ROWS_AT_ONCE: usize = 256;
        let batch = |(number, (a, b)): (usize, (&[Vec<_>], &[Vec<_>]))| {
            let sides = a.iter().zip(b).flat_map(|(a, b)| [a, b]);
            let mut terms = Vec::new();
            for (side, own) in ((2 * number * ROWS_AT_ONCE) as u32..).zip(sides) {
                terms.extend(own.iter().map(|&(coefficient, variable): &(Fr, usize)| Term {
                    side,
                    variable: variable as u32,
                    coefficient: coefficient.0.0,
                }));
            }
            Batch::new(backend, &terms, Fr::ONE)
        };
        let chunks = a.par_chunks(ROWS_AT_ONCE).zip(b.par_chunks(ROWS_AT_ONCE));
        Self::new(backend, chunks.enumerate().map(batch).collect(), count)
    }

    /// The number of rows, which is the size of the domain.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Evaluates both sides of every row, and returns a line for each, with arkworks' digits.
    pub fn evaluate(&self, witness: &[Fr]) -> Vec<Line> {
        let witness: Vec<Line> = witness.iter().map(|value| Line([value.0.0; 2])).collect();
        let rows = Mutex::new(vec![Line::default(); self.count]);
        self.batches.par_iter().for_each(|batch| {
            let results = self.backend.run(
                #[inline(always)]
                || batch.evaluate(self.backend, &witness),
            );
            let mut rows = rows.lock().unwrap_or_else(PoisonError::into_inner);
            for (sides, values) in [(&batch.sums, &results), (&batch.copies, &witness)] {
                for &[side, place] in sides {
                    add(
                        &mut rows[side as usize / 2].0[side as usize % 2],
                        values[place as usize].0[0],
                    );
                }
            }
        });
        rows.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Adds a value to a side, which is nearly always still empty.
#[inline]
fn add(side: &mut [u64; 4], value: [u64; 4]) {
    let is_empty = side[0] | side[1] | side[2] | side[3] == 0;
    *side = if is_empty { value } else { (as_element::<FrConfig>(*side) + as_element(value)).0.0 };
}

fn are_equal(left: &[Term], right: &[Term]) -> bool {
    let same = |(left, right): (&Term, &Term)| {
        let [a, b] = [left.coefficient, right.coefficient];
        left.variable == right.variable && (0..4).all(|at| a[at] == b[at])
    };
    left.len() == right.len() && left.iter().zip(right).all(same)
}

impl<B: Backend> Batch<B> {
    /// Lays out some terms. The digits of `one` are those of a coefficient of one.
    pub fn new(backend: B, terms: &[Term], one: Fr) -> Self {
        let mut distinct: Vec<(usize, &[Term])> = Vec::new();
        let mut sums = Vec::new();
        let mut copies = Vec::new();
        for run in terms.chunk_by(|left, right| left.side == right.side) {
            let Term { side, variable, .. } = run[0];
            if are_equal(run, &[Term { coefficient: one.0.0, ..run[0] }]) {
                copies.push([side, variable]);
                continue;
            }
            let known = distinct.iter().rev().take(LOOK_BACK).find(|known| are_equal(known.1, run));
            let number = known.map_or(distinct.len(), |known| known.0);
            if number == distinct.len() {
                distinct.push((number, run));
            }
            sums.push([side, number as u32]);
        }
        distinct.sort_by_key(|(_, run)| Reverse(run.len()));
        let mut places = vec![0; distinct.len()];
        for (place, (number, _)) in (0..).zip(&distinct) {
            places[*number] = place;
        }
        for [_, number] in &mut sums {
            *number = places[*number as usize];
        }
        sums.shrink_to_fit();
        copies.shrink_to_fit();

        let lengths: Vec<usize> =
            distinct.chunks(B::WIDTH).map(|vector| vector[0].1.len()).collect();
        let total = lengths.iter().sum();
        let mut batch = Self {
            lengths,
            coefficients: Vec::with_capacity(total),
            variables: Vec::with_capacity(total * B::WIDTH),
            sums,
            copies,
        };
        let factor = Fr::from(B::RADIX_RATIO) * inverse(one).expect("one is not zero");
        backend.run(
            #[inline(always)]
            || batch.fill(backend, &distinct, factor),
        );
        batch
    }

    /// Stores the terms of some combinations, with each coefficient times `factor`.
    #[inline(always)]
    fn fill(&mut self, backend: B, longest_first: &[(usize, &[Term])], factor: Fr) {
        let factor = backend.splat::<FrConfig>(factor);
        let signed_factors = [factor, factor.negate(u32::MAX)];
        let mut lines = [Line::default(); MAX_WIDTH];
        for (vector, &length) in longest_first.chunks(B::WIDTH).zip(&self.lengths) {
            for at in 0..length {
                for (lane, line) in lines[..B::WIDTH].iter_mut().enumerate() {
                    let term = vector.get(lane).and_then(|(_, terms)| terms.get(at));
                    let term = term.copied().unwrap_or_default();
                    line.0[0] = term.coefficient;
                    self.variables.push(term.variable);
                }
                let [digits, _] = &backend.gather::<FrConfig>(|lane| &lines[lane]);
                self.coefficients.push(digits.mul(&signed_factors[(length - 1 - at) % 2]).copied());
            }
        }
    }

    /// Returns the value of each combination.
    #[inline(always)]
    fn evaluate(&self, backend: B, witness: &[Line]) -> Vec<Line> {
        let mut results = vec![Line::default(); self.lengths.len() * B::WIDTH];
        let zero = backend.splat::<FrConfig>(Fr::ZERO);
        let mut terms = self.coefficients.iter().zip(self.variables.chunks_exact(B::WIDTH));
        for (&length, results) in self.lengths.iter().zip(results.chunks_exact_mut(B::WIDTH)) {
            let mut sum = zero.copied();
            for (coefficient, variables) in terms.by_ref().take(length) {
                let [value, _] =
                    &backend.gather::<FrConfig>(|lane| &witness[variables[lane] as usize]);
                sum = coefficient.mul_sub(value, [&sum]).copied();
            }
            Lanes::scatter([&sum; 2], results);
        }
        results
    }
}
