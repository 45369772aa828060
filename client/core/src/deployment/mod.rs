//! A game's contracts: where they are, putting them there, and checking them.

mod addresses;
mod checking;
mod code;
mod creating;
mod error;

pub use addresses::Deployment;
pub use error::DeploymentError;
