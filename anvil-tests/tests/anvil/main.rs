//! Whole games, cheats and faults, against anvils that these tests start on loopback.

mod cheats;
mod command;
mod faults;
mod guides;
mod many_seats;
mod privacy;
mod support;
mod trust;
mod verifiers;
