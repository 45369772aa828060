//! Personal keys: whole Groth16 keys that one person makes alone, for somebody else to prove under.
//!
//! A proof under such a key convinces only its maker, who knows that the secrets are gone. The prover
//! has more to fear, since a crafted key could fail for some witnesses, or leak them. So [`make`]
//! gives bytes, and only [`check`] turns them into a [`CheckedKey`], which proves.
//!
//! Under a checked key every true witness gives a valid proof, and that proof tells the maker nothing.
//! The check says nothing of whether proofs can be forged: that is the maker's own concern.
//!
//! # Examples
//!
//! ```
//! # use ark_bn254::Fr;
//! use rand::rngs::OsRng;
//! use verifier_gen::{R1cs, personal};
//!
//! // "I know a square root of the public input."
//! let [root, square] = [2, 1].map(|variable| vec![vec![(Fr::from(1), variable)]]);
//! let r1cs = R1cs { inputs: 1, variables: 3, a: root.clone(), b: root, c: square };
//!
//! let made = personal::make(&r1cs, &mut OsRng, &|_| ());
//! let checked = personal::check(&r1cs, &made.bytes, &|_| ())?;
//! assert_eq!(checked.verifying_key(), &made.verifying_key);
//!
//! let prover = checked.into_prover(Default::default());
//! let proof = prover.prove(&[1, 9, 3].map(Fr::from), &mut OsRng)?;
//! assert!(prover.verify(&proof, &[Fr::from(9)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod error;
mod knowledge;
mod make;
mod wire;

pub use check::{CheckedKey, Receipt, check};
pub use error::BadKey;
pub use make::{MadeKey, make};
pub use wire::Layout;
