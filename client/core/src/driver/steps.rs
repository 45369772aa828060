//! What a driver tells its caller.

use std::time::Duration;

use crate::arena::Seats;
use crate::chain::Receipt;
use crate::channel::Fault;
use crate::game::Illegal;

/// What was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the others are named after the Arena's functions")]
pub enum Action {
    Offer,
    Join,
    Leave,
    Move,
    Advance,
    Resign,
    Slash,
    Withdraw,
    /// A move went over the relays.
    Relay,
    /// A side message went to the mixer.
    Mix,
    /// A channel's final state or resignation was paid out.
    Settle,
    Dispute,
    /// A dispute was shown a later state.
    Answer,
    Close,
    /// The match went back to a channel.
    Return,
}

impl Action {
    /// Whether it is sent to the chain.
    pub fn is_transaction(self) -> bool {
        !matches!(self, Self::Relay | Self::Mix)
    }
}

/// A transaction that this driver got mined, or a move that it relayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sent {
    /// What it was for.
    pub action: Action,
    /// What it cost.
    pub receipt: Receipt,
    /// The proofs made for it.
    pub proofs: usize,
    /// The time from the choice to the finished proofs.
    pub proving: Duration,
}

/// What a step did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// It is up to others, or to the chain.
    Waiting,
    /// A choice is owed, and none was given.
    Asking,
    /// The choice was refused, and another is owed.
    Refused(Illegal),
    /// A transaction was mined, or a move was relayed.
    Sent(Sent),
    /// The match is over for this seat, and its money is collected.
    Finished,
}

/// Where a running match is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// On the chain, as its terms say.
    OnChain,
    /// In a channel.
    Channel {
        /// How many relays are connected.
        relays: usize,
    },
    /// In a channel whose opening lacks confirmations.
    Opening,
    /// In a channel, where the seat keeps quiet until it has recent news of the chain.
    Stale,
    /// In a channel whose end is signed, and not yet paid out.
    Settling,
    /// The Arena is taking signed states, and no moves.
    Dispute,
    /// On the chain, where a dispute took it.
    AfterDispute,
}

/// What a channel got stuck on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// These seats' moves did not come.
    Move(Seats),
    /// These seats' signatures did not come.
    Signature(Seats),
    /// These seats resigned.
    Resigned(Seats),
    /// This seat went without the anonymous messages, although they were all there.
    Unmasking(Seats),
    /// No relay is connected.
    NoRelay,
    /// What came was wrong.
    Fault(Fault),
}
