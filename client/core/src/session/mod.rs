//! Runs a seat for any front end. A [`Session`] gives out [`Snapshot`]s and takes [`Command`]s.

mod aftermath;
mod channel_status;
mod choices;
mod command;
mod commentator;
mod concluding;
mod epilogue;
mod friendly;
mod glance;
mod guard;
mod looking_back;
mod observing;
mod pacing;
mod practice;
mod presenter;
mod rematch;
mod results;
mod roster;
mod running;
mod seat_driver;
mod seat_status;
mod snapshot;
mod spectator;
mod stand_in;
mod state;
mod trouble;
mod view;

pub use aftermath::{Aftermath, RematchStatus, Revelation};
pub use channel_status::ChannelStatus;
pub use command::{Choice, Command, Commands};
pub use commentator::{Commentary, Commentator};
pub use glance::glance;
pub use guard::{Guard, GuardHost, GuardNews};
pub use practice::Sandbox;
pub use presenter::Presenter;
pub use rematch::{Rematch, StakedRematch};
pub use results::{GameResult, Outcome, Score, Setting, scores};
pub use seat_status::{Risk, SeatStatus};
pub use snapshot::{
    Countdown, MoveMade, Question, SeatSummary, SentBy, Snapshot, Timer, list_names,
};
pub use spectator::Spectator;
pub use stand_in::StandInStatus;
pub use state::{Bots, Control, Session, StepLock};
pub use trouble::{GasNeeded, Trouble};
pub use view::View;
