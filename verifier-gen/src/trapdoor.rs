//! The secrets of a whole key, and the logarithms of its points that follow from them.
//!
//! Each of these values gives the secrets away. So they are wiped when dropped, and no vector of them
//! ever grows, which would leave a copy behind.

use std::iter;

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, FftField, Field};
use fogbound_prover::Matrix;
use zeroize::{Zeroize, Zeroizing};

use crate::R1cs;

type Secrets = Zeroizing<Vec<Fr>>;

/// What lets its holder forge proofs. Gamma is one.
pub struct Trapdoor {
    pub tau: Fr,
    pub alpha: Fr,
    pub beta: Fr,
    pub delta: Fr,
}

impl Drop for Trapdoor {
    fn drop(&mut self) {
        for secret in [&mut self.tau, &mut self.alpha, &mut self.beta, &mut self.delta] {
            secret.zeroize();
        }
    }
}

/// The logarithms of a key's sections.
pub struct Logarithms {
    /// One for each public variable.
    pub inputs: Secrets,
    /// Each variable's polynomial in the left factors, at tau.
    pub a: Secrets,
    /// Each variable's polynomial in the right factors, at tau.
    pub b: Secrets,
    /// One for each private variable.
    pub l: Secrets,
    /// One for each row of the domain.
    pub h: Secrets,
    /// The domain's Lagrange basis, at tau.
    pub basis: Secrets,
}

impl Trapdoor {
    /// Derives the logarithms of a circuit's key.
    ///
    /// # Panics
    ///
    /// If delta is zero.
    pub fn logarithms(&self, r1cs: &R1cs) -> Logarithms {
        let over_delta = self.delta.inverse().expect("delta is not zero");
        let size = r1cs.domain_size();
        let basis = lagrange_basis(size, self.tau);
        let [mut a, b, c] =
            [&r1cs.a, &r1cs.b, &r1cs.c].map(|matrix| columns_at(matrix, &basis, r1cs.variables));
        // After the constraints, each public variable has a row with itself as the left factor.
        let public = r1cs.inputs + 1;
        for (column, weight) in a[..public].iter_mut().zip(&basis[r1cs.constraints()..]) {
            *column += weight;
        }
        let mixed = |at: usize| self.beta * a[at] + self.alpha * b[at] + c[at];
        let inputs = secrets(public, mixed);
        let l = secrets(r1cs.variables - public, |at| mixed(public + at) * over_delta);
        // circom's reduction: A·B − C is zero on the even points of the doubled domain, so its values
        // on the odd ones are all that a proof needs.
        let doubled = lagrange_basis(2 * size, self.tau);
        let h = secrets(size, |at| doubled[2 * at + 1] * over_delta);
        Logarithms { inputs, a, b, l, h, basis }
    }
}

fn secrets(count: usize, value: impl Fn(usize) -> Fr) -> Secrets {
    let mut values = Vec::with_capacity(count);
    values.extend((0..count).map(value));
    Zeroizing::new(values)
}

/// Evaluates the Lagrange basis of the domain of `n` points: `(τ^n − 1)/n · ω^j/(τ − ω^j)`.
/// arkworks' own function leaves such values in freed memory.
fn lagrange_basis(n: usize, tau: Fr) -> Secrets {
    let root = Fr::get_root_of_unity(n as u64).expect("R1cs::of bounds the domain");
    let powers: Vec<Fr> =
        iter::successors(Some(Fr::ONE), |power| Some(*power * root)).take(n).collect();
    // The product of all differences is τ^n − 1. So each value is ω^j/n times all the others.
    let mut basis = secrets(n, |at| powers[at]);
    let mut before = Fr::from(n as u64).inverse().expect("a size is not zero");
    let mut after = Fr::ONE;
    for (up, down) in (0..n).zip((0..n).rev()) {
        basis[up] *= before;
        before *= tau - powers[up];
        basis[down] *= after;
        after *= tau - powers[down];
    }
    basis
}

/// Each variable's polynomial at the point where `basis` was evaluated.
fn columns_at(matrix: &Matrix, basis: &[Fr], variables: usize) -> Secrets {
    let mut columns = secrets(variables, |_| Fr::ZERO);
    for (terms, weight) in matrix.iter().zip(basis) {
        for &(coefficient, variable) in terms {
            columns[variable] += coefficient * weight;
        }
    }
    columns
}
