//! The values of the A and B side of every constraint.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use rayon::prelude::*;

use crate::Matrix;
use crate::backend::Line;

/// How far back to look for an equal combination. An S-box uses its input three times within three
/// constraints, and in a hash those long combinations are nearly all of the work.
const LOOK_BACK: usize = 6;

pub struct Rows {
    combinations: Matrix,
    /// For each row, which combinations its two sides are.
    sides: Vec<[u32; 2]>,
}

impl Rows {
    pub fn new(a: Matrix, b: Matrix) -> Self {
        let mut combinations: Matrix = Vec::new();
        let mut number = |terms: Vec<(Fr, usize)>| {
            let mut recent = (0..combinations.len()).rev().take(LOOK_BACK);
            recent.find(|&at| combinations[at] == terms).unwrap_or_else(|| {
                combinations.push(terms);
                combinations.len() - 1
            }) as u32
        };
        let sides = a.into_iter().zip(b).map(|(a, b)| [number(a), number(b)]).collect();
        Self { combinations, sides }
    }

    /// A line for each row, with arkworks' digits.
    pub fn evaluate(&self, witness: &[Fr]) -> Vec<Line> {
        let combinations = self.combinations.par_iter().with_min_len(256);
        let values: Vec<Fr> = combinations.map(|terms| combine(terms, witness)).collect();
        self.sides.iter().map(|sides| Line(sides.map(|at| values[at as usize].0.0))).collect()
    }
}

fn combine(terms: &[(Fr, usize)], witness: &[Fr]) -> Fr {
    // Three products can share one reduction.
    let (triples, rest) = terms.as_chunks::<3>();
    let mut sum = Fr::ZERO;
    for triple in triples {
        sum += Fr::sum_of_products(&triple.map(|term| term.0), &triple.map(|term| witness[term.1]));
    }
    for &(coefficient, variable) in rest {
        sum += if coefficient == Fr::ONE { witness[variable] } else { coefficient * witness[variable] };
    }
    sum
}
