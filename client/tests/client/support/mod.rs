//! What the tests share.

mod command;
mod fixtures;

pub use command::{Run, assert_in_order, fog, fog_command};
pub use fixtures::{
    BOND, CLOCK, STAKE, error, funded_chain, guests, invitation, keys, rng, stakes,
};
