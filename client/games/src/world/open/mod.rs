//! The mode in which positions are public and rooms are private.
//!
//! The journal keeps the secret key (31 bytes) and the start of the hash chain (32) for the
//! enrolment, and the salt of the sealed keys (32) for each walk and each settling.

mod atlas;
mod follow;
mod mode;
mod moves;
mod secrets;
mod state;

#[cfg(feature = "testing")]
pub use moves::{ENROL, SETTLE, TELL, WALK};
pub use secrets::Open;
#[cfg(feature = "testing")]
pub use state::{EnrolMove, Leaf, LetterMove, Phase, SettleMove, State, WalkMove};
