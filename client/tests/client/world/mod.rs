//! The hidden world, on its real Rules.

mod controls;
mod games;
pub mod harness;
mod interfaces;
mod lengths;
mod matches;
mod open;
mod resigning;
mod shown_paths;
mod shown_rooms;
mod speed;
mod traceless;
mod tracks;
