//! The mode in which positions are public and rooms are private.
//!
//! A room is made by the first explorer to enter it, and its record is its facts sealed under its
//! seed. Records hold doors as they were drawn: the Rules and [`super::Room::at`] overrule them at
//! the hall and the world's walls. Only a shrine's record has a content.

mod enrol;
mod seal;
mod settle;
mod tell;
mod walk;

pub use enrol::Enrol;
pub use seal::Sealed;
pub use settle::{Origin, Settle};
pub use tell::{Letter, SOURCES, Tell};
pub use walk::Walk;
