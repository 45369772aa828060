//! The mode with footprints: against a model that knows everything, and against cheaters.

mod cheats;
mod faulty_relays;
mod harness;
mod mixing;
mod model;
mod two_seats;
