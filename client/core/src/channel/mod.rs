//! Play off the chain: seats pass their moves over relays, and all sign the state after each round.
//!
//! A [`Channel`] only receives, and so serves a spectator too. What a seat signs, and when it goes to
//! the Arena, is up to its [`crate::Driver`]. `docs/channels.md` gives the protocol.

mod message;
mod referee;
mod reopening;
mod rounds;
mod stage;
mod transcript;

pub(crate) use message::{Domain, MOST_IN_A_PACKET, ROUNDS_PER_TOPIC, topic};
pub use message::{Kind, Message, SessionKey};
pub(crate) use referee::{Referee, round_after};
pub use rounds::Channel;
pub(crate) use stage::Stage;
pub use transcript::Fault;
pub(crate) use transcript::Transcript;
