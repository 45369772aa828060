//! Plays one seat of one match, for any game.
//!
//! Each step reads the chain afresh and sends at most one transaction. What it sends depends only
//! on the chain and the journal, so a step that fails or is killed can simply be taken again.
//!
//! Three rules keep a seat in a channel safe. Nothing is published before it is journaled. No move is
//! made before all have signed the state that it answers. Nothing is signed while a dispute could be
//! under way.

mod chain_time;
mod channel_call;
mod counting;
mod doubting;
mod gathering;
mod in_channel;
mod margins;
mod moving;
mod off_chain;
mod on_chain;
mod outcome;
mod rebuilding;
mod round_call;
mod sending;
mod signing;
mod state;
mod status;
mod step;
mod succession;
mod tally;
mod timing;
mod typed;
mod wait;

pub(crate) use margins::Pressure;
pub(crate) use moving::{Chooser, Occasion};
pub(crate) use outcome::Work;
pub use outcome::{Action, ChannelState, Sent, StallReason, StepResult};
pub use state::AnyDriver;
pub(crate) use state::{Resources, position};
pub use status::ResignError;
pub(crate) use tally::Tally;
pub use typed::Driver;
pub(crate) use wait::{Wait, noted_wait};
