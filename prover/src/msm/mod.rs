//! Multi-scalar multiplication with fixed bases.
//!
//! A scalar is cut into signed digits, and each digit puts a point into the bucket of its size.
//! A table holds every base times the weight of every digit, so that all digits share one set of
//! buckets and nothing is doubled. A smaller table holds every k-th weight and needs k sets. With no
//! table at all, that is Pippenger's method.

mod bases;
mod block;
mod columns;
mod coordinate;
mod digits;
mod generator;
mod grid;
mod group;
mod lists;
mod merge;
mod points;
mod sums;
#[cfg(test)]
pub mod tests;

pub use bases::{Bases, RawBases};
pub use columns::{Row, sum_columns};
pub use digits::Scalar;
pub use generator::GeneratorTable;
pub use group::Group;
