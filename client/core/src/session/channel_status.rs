//! Where a match is being played, and why, in words.

use schemars::JsonSchema;
use serde::Serialize;

use crate::arena::{Record, Seats};
use crate::channel::Fault;
use crate::driver::{AnyDriver, ChannelState, StallReason};
use crate::relay::{Complaint, joined};

/// Where a running match is being played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ChannelStatus {
    /// Whether it is in a channel, on the chain, or between the two.
    #[serde(flatten)]
    pub state: ChannelState,
    /// Why it is there, unless all is as the terms say.
    pub reason: Option<String>,
}

impl ChannelStatus {
    /// The status as a seat sees it, while the match runs. `list` names a set of seats within a sentence.
    pub(super) fn of(driver: &AnyDriver, list: impl Fn(Seats) -> String) -> Option<Self> {
        let state = driver.channel_state()?;
        let reason = match state {
            ChannelState::OnChain
            | ChannelState::Channel { relays: 1.. }
            | ChannelState::Settling => None,
            ChannelState::Channel { relays: 0 } => Some(unconnected(&driver.complaints())),
            ChannelState::Opening => Some("it needs its confirmations first".to_owned()),
            ChannelState::Stale => {
                Some("the node has no recent block, or this machine's clock is fast".to_owned())
            }
            ChannelState::Dispute | ChannelState::AfterDispute => {
                driver.stall_reason().map(|reason| explain(reason, driver, list))
            }
        };
        Some(Self { state, reason })
    }

    /// The status of a friendly seat, whose relays have these complaints.
    pub(super) fn of_friendly(state: ChannelState, complaints: &[Complaint]) -> Self {
        let is_cut_off = state == ChannelState::Channel { relays: 0 };
        Self { state, reason: is_cut_off.then(|| unconnected(complaints)) }
    }

    /// The status as somebody without a seat sees it, who is connected to so many relays.
    pub(super) fn of_record(record: &Record, is_friendly: bool, relays: usize) -> Option<Self> {
        record.current.as_ref()?;
        let state = match (record.is_in_channel() || is_friendly, record.window) {
            (true, Some(_)) => ChannelState::Dispute,
            (true, None) => ChannelState::Channel { relays },
            (false, _) if record.terms.has_channel() => ChannelState::AfterDispute,
            (false, _) => ChannelState::OnChain,
        };
        Some(Self { state, reason: None })
    }

    /// The state in a few words.
    pub fn title(&self) -> &'static str {
        match self.state {
            ChannelState::OnChain => "On chain",
            ChannelState::Channel { relays: 0 } if self.reason.is_some() => {
                "The channel is waiting"
            }
            ChannelState::Channel { .. } => "In a channel",
            ChannelState::Opening => "Opening a channel",
            ChannelState::Stale => "The channel is paused",
            ChannelState::Settling => "Settling the channel",
            ChannelState::Dispute => "In dispute",
            ChannelState::AfterDispute => "On chain, after a dispute",
        }
    }

    /// Whether no move can be made for now.
    pub fn is_on_hold(&self) -> bool {
        use ChannelState::{Channel, Dispute, Opening, Settling, Stale};
        matches!(self.state, Channel { relays: 0 } | Opening | Stale | Settling | Dispute)
    }

    /// What a dispute means for the player, given the time that its window has `left`.
    pub fn outlook(&self, left: &str) -> Option<String> {
        (self.state == ChannelState::Dispute).then(|| {
            format!(
                "Nothing is lost: the chain is taking the last position that all have signed. Stay \
                 online. The match goes on once all have confirmed it, in {left} at the latest."
            )
        })
    }

    /// The state and its reason, as a sentence.
    pub fn sentence(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{}: {reason}.", self.title()),
            None => format!("{}.", self.title()),
        }
    }
}

/// Says why a channel that has no relay waits.
fn unconnected(complaints: &[Complaint]) -> String {
    if complaints.is_empty() {
        "no relay is connected yet".to_owned()
    } else {
        no_relay(complaints)
    }
}

/// Says that no relay carries the match, with what each has said.
fn no_relay(complaints: &[Complaint]) -> String {
    match complaints {
        [] => "no relay is connected".to_owned(),
        _ => format!("no relay carries the match ({})", joined(complaints)),
    }
}

fn explain(reason: StallReason, driver: &AnyDriver, list: impl Fn(Seats) -> String) -> String {
    let disputer = driver.record().epochs.last().and_then(|epoch| epoch.disputed_by);
    let disputer = disputer.map(Seats::only).unwrap_or_default();
    match reason {
        StallReason::Resigned(seats) => format!("{} resigned", list(seats)),
        StallReason::Unmasking(seats) => format!("{} refused the anonymous answers", list(seats)),
        StallReason::Rebuilt => "this seat was rebuilt".to_owned(),
        StallReason::NoRelay => no_relay(&driver.complaints()),
        StallReason::Fault(Fault::InvalidMove(seat)) => {
            format!("{} sent an invalid move", list(Seats::only(seat)))
        }
        StallReason::Fault(Fault::OtherState(seat)) => {
            format!("{} signed another state", list(Seats::only(seat)))
        }
        StallReason::Fault(Fault::BrokenRules) => "the Rules gave no next state".to_owned(),
        StallReason::Move(seats) | StallReason::Signature(seats)
            if seats.without(disputer).is_empty() =>
        {
            format!("{} asked for it", list(disputer))
        }
        StallReason::Move(seats) => format!("no move came from {}", list(seats.without(disputer))),
        StallReason::Signature(seats) => {
            format!("no signature came from {}", list(seats.without(disputer)))
        }
    }
}
