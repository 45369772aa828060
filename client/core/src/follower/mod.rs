//! Follows one match on the chain.

mod checkpoint;
mod following;
mod pages;

pub use following::Follower;
