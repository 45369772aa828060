//! The mode in which nothing shows where anybody is or has been.
//!
//! The world is an oblivious pseudorandom function. A fact's draw is the hash of its name and of the y of
//! `k * H(realm, name)`, where `k` is the sum of the living explorers' shares.

mod answer;
mod pending;
mod same_share;
mod stride;

pub use answer::Answer;
pub use pending::{AnsweredStep, OTHERS, PendingStep, Points, share_commitment};
pub use same_share::SameShare;
pub use stride::Stride;
