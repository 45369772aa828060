//! Matrices times a vector of points, which is all the heavy work of a ceremony. Deriving a key takes
//! a sparse matrix, and checking one takes a few dense columns.
//!
//! A row is a point and its `(weight, column)` terms. The result has, for each column, the sum of
//! its weights times their rows' points. `done` is called with each number of finished terms.

use ark_bn254::{Fr, G1Affine, G1Projective, G2Affine, G2Projective, g1, g2};
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::PrimeField;
use rayon::prelude::*;

use crate::backend::{Backend, with_backend};
pub use crate::msm::Row;
use crate::msm::{Bases, Group, Scalar, sum_columns};

/// Multiplies a sparse matrix by points of G1, and returns the sum of each column.
pub fn sum_g1(
    rows: &[Row<'_, g1::Config>],
    columns: usize,
    done: &(dyn Fn(usize) + Sync),
) -> Vec<G1Affine> {
    sum(rows, columns, done)
}

/// Multiplies a sparse matrix by points of G2, and returns the sum of each column.
pub fn sum_g2(
    rows: &[Row<'_, g2::Config>],
    columns: usize,
    done: &(dyn Fn(usize) + Sync),
) -> Vec<G2Affine> {
    sum(rows, columns, done)
}

fn sum<G: Group>(
    rows: &[Row<'_, G>],
    columns: usize,
    done: &(dyn Fn(usize) + Sync),
) -> Vec<Affine<G>> {
    with_backend!(|backend| sum_columns(backend, rows, columns, done))
}

/// Multiplies dense columns by points of G1: for each column, it sums each point times its weight
/// there.
///
/// # Panics
///
/// If a column has not exactly one weight for each point.
pub fn dense_g1<const N: usize>(points: &[G1Affine], columns: [&[Fr]; N]) -> [G1Projective; N] {
    dense(points, columns)
}

/// Multiplies dense columns by points of G2, as [`dense_g1`] does in G1. Weights count as integers,
/// so points may lie outside the subgroup.
pub fn dense_g2<const N: usize>(points: &[G2Affine], columns: [&[Fr]; N]) -> [G2Projective; N] {
    dense(points, columns)
}

fn dense<G: Group, const N: usize>(
    points: &[Affine<G>],
    columns: [&[Fr]; N],
) -> [Projective<G>; N] {
    fn on<G: Group, const N: usize>(
        backend: impl Backend,
        points: &[Affine<G>],
        columns: [&[Fr]; N],
    ) -> [Projective<G>; N] {
        let bases = Bases::new(backend, points.iter());
        let sum = |weights: &[Fr]| {
            assert_eq!(weights.len(), points.len(), "each point needs one weight");
            let scalars: Vec<Scalar> = weights.iter().map(|weight| weight.into_bigint()).collect();
            bases.multiply(&scalars)
        };
        let sums: Vec<Projective<G>> = columns.into_par_iter().map(sum).collect();
        std::array::from_fn(|at| sums[at])
    }
    with_backend!(|backend| on(backend, points, columns))
}
