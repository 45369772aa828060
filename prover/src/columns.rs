//! A sparse matrix times a vector of points, which is all the heavy work of a ceremony.
//!
//! A row is a point and its `(weight, column)` terms. The result has, for each column, the sum of
//! its weights times their rows' points. `done` hears how many terms were just finished.

use ark_bn254::{G1Affine, G2Affine, g1, g2};
use ark_ec::short_weierstrass::Affine;

use crate::backend::Portable;
pub use crate::msm::Row;
use crate::msm::{Group, sum_columns};

/// The sums in G1.
pub fn sum_g1(
    rows: &[Row<'_, g1::Config>],
    columns: usize,
    done: &(dyn Fn(usize) + Sync),
) -> Vec<G1Affine> {
    sum(rows, columns, done)
}

/// The sums in G2.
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
    #[cfg(target_arch = "x86_64")]
    if let Some(ifma) = crate::backend::Ifma::detect() {
        return sum_columns(ifma, rows, columns, done);
    }
    sum_columns(Portable, rows, columns, done)
}
