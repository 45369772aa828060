//! Building blocks for circuits, each beside the plain computation that it enforces.

pub mod bits;
pub mod curve;
pub mod elligator;
pub mod fixed_base;
pub mod fold;
mod permutation;
pub mod poseidon;
pub mod subset_sums;
