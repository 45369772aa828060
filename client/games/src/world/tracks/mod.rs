//! The mode in which explorers are unseen, and leave footprints.
//!
//! The journal keeps the key (32 bytes) for the enrolment, the step's number and the blinding (124) for
//! a step, and the two salts (32 each) for an arrival. An answer has no secret to keep.

mod follow;
mod mode;
mod state;

pub use mode::Tracks;
#[cfg(feature = "testing")]
pub use mode::{ARRIVE, ECHO, STEP};
#[cfg(feature = "testing")]
pub use state::{ANSWER_BYTES, ArriveMove, Phase, State};
