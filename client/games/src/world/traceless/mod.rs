//! The mode in which nothing shows where anybody is or has been.
//!
//! The journal keeps, for each stride, the step's number, the salt (32 bytes), the blinding (31) and
//! the share (31).

mod evidence;
mod follow;
mod mode;
mod state;

pub use mode::Traceless;
#[cfg(feature = "testing")]
pub use mode::{QUERY, STRIDE};
#[cfg(feature = "testing")]
pub use state::{Phase, State, StrideMove};
