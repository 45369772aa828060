//! The plain rules of Fogbound's games, and the arkworks circuits that enforce them.
//!
//! A [`Statement`] is written once against a [`Builder`]. The same code gives the constraints,
//! through [`Arkworks`], and a witness, through [`witness`], which builds no constraints.
//!
//! # Examples
//!
//! ```
//! use fogbound_circuits::gadgets::bits::enforce_at_most;
//! use fogbound_circuits::{Builder, Fr, Statement, Unsatisfied, witness};
//!
//! /// "The public input is the square of a digit that I know."
//! struct SquareOfDigit(u64);
//!
//! impl Statement for SquareOfDigit {
//!     fn build(&self, cs: &mut Builder<'_>) {
//!         let digit = cs.private("the digit", self.0.into());
//!         enforce_at_most(cs, "a digit is at most 9", &digit, 9);
//!         let square = cs.product("the digit is squared", &digit, &digit);
//!         cs.output("the input is the square", &square);
//!     }
//! }
//!
//! assert_eq!(witness(&SquareOfDigit(7))?[1], Fr::from(49));
//! assert_eq!(witness(&SquareOfDigit(10)), Err(Unsatisfied("a digit is at most 9")));
//! # Ok::<(), Unsatisfied>(())
//! ```

pub mod battleship;
mod builder;
pub mod draw;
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
