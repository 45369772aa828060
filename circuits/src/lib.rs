//! The plain rules of Fogbound's games, and the arkworks circuits that enforce them.
//!
//! A [`Statement`] is written once against a [`Builder`]. The same code gives the constraints,
//! through [`Arkworks`], and a witness, through [`witness`], which builds no constraints.

pub mod battleship;
mod builder;
pub mod gadgets;
pub mod hangman;
pub mod lasers;
#[cfg(feature = "mutants")]
mod mutants;
mod wire;
pub mod world;

pub use ark_bn254::Fr;
pub use builder::{Arkworks, Builder, Statement, Trace, Unsatisfied, trace, witness};
pub use wire::Wire;
