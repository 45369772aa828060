//! The mode in which explorers are hidden, and leave footprints.
//!
//! Each remembers its latest facts. A mover learns which of its room's facts the others remember, by
//! oblivious transfer, and draws the rest.

mod answer;
mod arrive;
mod hidden;
mod memory;
mod step;
mod tags;
mod transfer;

pub use answer::{ANSWER_WORDS, Answer, Member, OTHERS, OWN_INPUTS};
pub use arrive::Arrive;
pub use hidden::{HiddenState, key_commitment};
pub use memory::{Fact, MEMORY, Memory};
pub use step::{PendingStep, StepProof};
pub use tags::{DecodedEcho, Echo, TAGS};
pub use transfer::{Blinding, Query};
