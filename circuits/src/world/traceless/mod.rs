//! The mode in which nothing shows where anybody is or has been.
//!
//! The world is an oblivious pseudorandom function. A fact's draw is the hash of its name and of
//! `k * H(realm, name)`, where `k` is the sum of the living explorers' shares.

mod answer;
mod same_share;
mod stance;
mod stride;

pub use answer::Answer;
pub use same_share::SameShare;
pub use stance::{Points, Sight, Stance, share_commitment};
pub use stride::{OTHERS, Stride};
