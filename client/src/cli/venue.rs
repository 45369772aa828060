//! Where a match is being played, and why, in words.

use crate::arena::{Record, Seats};
use crate::channel::Fault;
use crate::game::Game;
use crate::{Driver, Hindrance, Mode};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Venue {
    pub mode: Mode,
    /// None where all is as the terms say.
    pub reason: Option<String>,
}

impl Venue {
    /// None unless the match is running.
    pub fn of<G: Game>(driver: &Driver<G>, names: &[String]) -> Option<Self> {
        let mode = driver.mode()?;
        let reason = match mode {
            Mode::OnChain | Mode::Channel { relays: 1.. } | Mode::Settling => None,
            Mode::Channel { relays: 0 } => Some("no relay is connected yet".to_owned()),
            Mode::Opening => Some("it needs its confirmations first".to_owned()),
            Mode::Stale => Some("the node has no recent block".to_owned()),
            Mode::Dispute | Mode::AfterDispute => {
                driver.hindrance().map(|hindrance| explain(hindrance, driver.record(), names))
            }
        };
        Some(Self { mode, reason })
    }

    pub fn title(&self) -> &'static str {
        match self.mode {
            Mode::OnChain => "On chain",
            Mode::Channel { .. } => "In a channel",
            Mode::Opening => "Opening a channel",
            Mode::Stale => "The channel is paused",
            Mode::Settling => "Settling the channel",
            Mode::Dispute => "In dispute",
            Mode::AfterDispute => "On chain, after a dispute",
        }
    }

    /// Whether no move can be made for now.
    pub fn is_on_hold(&self) -> bool {
        matches!(self.mode, Mode::Opening | Mode::Stale | Mode::Settling | Mode::Dispute)
    }

    pub fn sentence(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{}: {reason}.", self.title()),
            None => format!("{}.", self.title()),
        }
    }
}

fn explain(hindrance: Hindrance, record: &Record, names: &[String]) -> String {
    let list = |seats: Seats| super::report::list(seats, names).to_lowercase();
    let by = record.epochs.last().and_then(|epoch| epoch.disputed_by).map(Seats::only);
    let by = by.unwrap_or_default();
    match hindrance {
        Hindrance::Resigned(seats) => format!("{} resigned", list(seats)),
        Hindrance::Unmasking(seats) => format!("{} refused the anonymous answers", list(seats)),
        Hindrance::NoRelay => "no relay is connected".to_owned(),
        Hindrance::Fault(Fault::InvalidMove(seat)) => {
            format!("{} sent an invalid move", list(Seats::only(seat)))
        }
        Hindrance::Fault(Fault::OtherState(seat)) => {
            format!("{} signed another state", list(Seats::only(seat)))
        }
        Hindrance::Fault(Fault::BrokenRules) => "the Rules gave no next state".to_owned(),
        Hindrance::Move(seats) | Hindrance::Signature(seats) if seats.without(by).is_empty() => {
            format!("{} asked for it", list(by))
        }
        Hindrance::Move(seats) => format!("no move came from {}", list(seats.without(by))),
        Hindrance::Signature(seats) => {
            format!("no signature came from {}", list(seats.without(by)))
        }
    }
}
