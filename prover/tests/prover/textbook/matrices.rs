//! The ties as the paper writes them: `W_L·a_L + W_R·a_R + W_O·a_O = c`, with every zero stored.

use ark_bn254::Fr;

use super::equations::{Name, Sum};

/// Each matrix has a row for each tie.
pub struct Matrices {
    pub left: Matrix,
    pub right: Matrix,
    pub output: Matrix,
    /// This times the public variables is `−c`.
    pub public: Matrix,
}

impl Matrices {
    pub fn new(ties: &[Sum], gates: usize, inputs: usize) -> Self {
        Self {
            left: Matrix::new(ties, gates, Name::Left),
            right: Matrix::new(ties, gates, Name::Right),
            output: Matrix::new(ties, gates, Name::Output),
            public: Matrix::new(ties, 1 + inputs, Name::Public),
        }
    }
}

pub struct Matrix {
    columns: usize,
    rows: Vec<Vec<Fr>>,
}

impl Matrix {
    fn new(ties: &[Sum], columns: usize, name: fn(usize) -> Name) -> Self {
        let row = |tie: &Sum| {
            (0..columns).map(|at| tie.get(&name(at)).copied().unwrap_or_default()).collect()
        };
        Self { columns, rows: ties.iter().map(row).collect() }
    }

    /// Adds up the rows, the first times `z`, the second times `z²`, and so on.
    pub fn flatten(&self, z: Fr) -> Vec<Fr> {
        let mut total = vec![Fr::from(0); self.columns];
        let mut power = z;
        for row in &self.rows {
            for (total, entry) in total.iter_mut().zip(row) {
                *total += power * entry;
            }
            power *= z;
        }
        total
    }
}
