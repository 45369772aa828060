//! Building blocks for circuits, each beside the plain computation that it enforces.

pub mod bits;
pub mod curve;
pub mod elligator;
mod permutation;
pub mod poseidon;
