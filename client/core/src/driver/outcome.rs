//! What a driver tells its caller.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::arena::Seats;
use crate::chain::Receipt;
use crate::channel::Fault;
use crate::clock::Clock;
use crate::game::{Illegal, Tools};

/// What was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The host's deposit was paid.
    Offer,
    /// A guest's deposit was paid.
    Join,
    /// The match was called off before its start, and the deposits came back.
    Leave,
    /// A move was made on the chain.
    Move,
    /// A round whose moves were all in gave way to the next.
    Advance,
    /// The seat gave up.
    Resign,
    /// The seats whose clock had run out were dropped.
    Slash,
    /// A payout that the account had not accepted was collected.
    Withdraw,
    /// A move went over the relays.
    Relay,
    /// A side message went to the mixer.
    Mix,
    /// A channel's final state or resignation was paid out.
    Settle,
    /// A channel was taken to a dispute.
    Dispute,
    /// A dispute was shown a later state.
    Answer,
    /// A dispute was closed, and play went on on the chain.
    Close,
    /// The match went back to a channel.
    Return,
    /// A dispute was told that the seat has no later state.
    Confirm,
    /// Another seat's move was called false.
    Challenge,
    /// A move that was called false was shown to be valid.
    Justify,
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
    /// The size of those proofs.
    pub proof_bytes: usize,
}

impl Sent {
    pub(crate) fn of(action: Action, receipt: Receipt, work: Work) -> Self {
        let Work { proofs, proving, proof_bytes } = work;
        Self { action, receipt, proofs, proving, proof_bytes }
    }
}

/// The proofs of one move or side message.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    proofs: usize,
    proving: Duration,
    proof_bytes: usize,
}

impl Work {
    /// Runs `work` with tools that have not been used.
    pub fn measure<T>(
        clock: &dyn Clock,
        tools: &mut Tools<'_>,
        work: impl FnOnce(&mut Tools<'_>) -> T,
    ) -> (T, Self) {
        let started = clock.uptime();
        let result = work(tools);
        let proving = clock.uptime().saturating_sub(started);
        (result, Self { proofs: tools.proofs(), proving, proof_bytes: tools.proof_bytes() })
    }
}

/// What a step did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepResult {
    /// The next thing to happen is up to others, or to the chain.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum ChannelState {
    /// The match is on the chain, as its terms say.
    OnChain,
    /// The match is in a channel.
    Channel {
        /// How many relays are connected, and take its events.
        relays: usize,
    },
    /// The channel's opening lacks confirmations.
    Opening,
    /// The seat signs nothing until it has recent news of the chain.
    Stale,
    /// The channel's end is signed, and not yet paid out.
    Settling,
    /// The Arena is taking signed states, and no moves.
    Dispute,
    /// The match is on the chain, where a dispute took it.
    AfterDispute,
}

/// What a channel got stuck on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StallReason {
    /// These seats' moves did not come.
    Move(Seats),
    /// These seats' signatures did not come.
    Signature(Seats),
    /// These seats resigned.
    Resigned(Seats),
    /// This seat went without the anonymous messages, although they were all there.
    Unmasking(Seats),
    /// This seat was rebuilt from its wallet, so it signs nothing.
    Rebuilt,
    /// No relay is connected.
    NoRelay,
    /// What came was wrong.
    Fault(Fault),
}
