//! Where a match stands for one player, and what leaving it would risk.

use alloy::primitives::Address;
use schemars::JsonSchema;
use serde::Serialize;

use crate::arena::Record;
use crate::units::Wei;

/// Where a match stands for one player. Times are in Unix seconds, by the chain's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's comment covers its one field")]
pub enum SeatStatus {
    /// The player's deposit is not on the chain, and may yet get there.
    DepositPending,
    /// The match was called off before its start, and the player was paid back.
    Cancelled { paid: Wei },
    /// The player has no seat, and paid nothing.
    NoSeat,
    /// The match waits for more deposits until this time.
    OnOffer { until: u64 },
    /// The other deposits are overdue, and the player's is still in the Arena.
    OfferExpired,
    /// The player has been dropped, and the others play on.
    Out,
    /// The match is in a channel.
    InChannel,
    /// The player owes a move or a signature in a channel, and may be disputed after so many seconds.
    YourTurn { seconds_left: u64 },
    /// Others owe a move or a signature in a channel.
    TheirTurn { seconds_left: u64 },
    /// The channel's dispute takes states for so many more seconds.
    InDispute { seconds_left: u64 },
    /// The player has resigned in a dispute, which counts when that closes.
    Resigning { seconds_left: u64 },
    /// The dispute's time is up, and it has yet to be closed.
    DisputeOver,
    /// The player owes a move on the chain.
    YourMove { seconds_left: u64 },
    /// The player's clock has run out.
    YouAreLate,
    /// Others owe a move on the chain.
    TheirMove { seconds_left: u64 },
    /// The others' clock has run out.
    TheyAreLate,
    /// The player alone has won.
    Won { paid: Wei },
    /// The player shares the pot.
    Drew { paid: Wei },
    /// Others have won.
    Lost { paid: Wei },
    /// Others have won, after the player's clock ran out.
    LostOnTime { paid: Wei },
    /// Nobody has won, and the stakes went back.
    Refunded { paid: Wei },
}

impl SeatStatus {
    /// The status in a channel whose turn is known.
    pub(super) fn in_channel(owes: bool, seconds_left: u64) -> Self {
        if owes { Self::YourTurn { seconds_left } } else { Self::TheirTurn { seconds_left } }
    }

    /// Where a match stands for `player` at the chain's `time`.
    pub fn of(record: &Record, player: Address, time: u64) -> Self {
        let paid = Wei(record.paid(player));
        let until = record.due;
        let is_open = record.ending.is_none() && record.current.is_none() && time <= until;
        let Some(seat) = record.seat_of(player) else {
            return if !paid.0.is_zero() {
                Self::Cancelled { paid }
            } else if is_open {
                Self::DepositPending
            } else {
                Self::NoSeat
            };
        };
        if let Some(ending) = record.ending {
            return match (ending.winners.count(), ending.winners.has(seat)) {
                (0, _) => Self::Refunded { paid },
                (1, true) => Self::Won { paid },
                (_, true) => Self::Drew { paid },
                _ if record.slashed.has(seat) && record.challenged.is_none() => {
                    Self::LostOnTime { paid }
                }
                (_, false) => Self::Lost { paid },
            };
        }
        let Some(current) = &record.current else {
            return if is_open { Self::OnOffer { until } } else { Self::OfferExpired };
        };
        if !current.round.live.has(seat) {
            return Self::Out;
        }
        if record.is_in_channel() {
            let has_resigned = record.epochs.last().is_some_and(|epoch| epoch.resigning.has(seat));
            return match record.window.map(|window| window.checked_sub(time)) {
                None => Self::InChannel,
                Some(None) => Self::DisputeOver,
                Some(Some(seconds_left)) if has_resigned => Self::Resigning { seconds_left },
                Some(Some(seconds_left)) => Self::InDispute { seconds_left },
            };
        }
        let left = record.deadline(Some(seat)).and_then(|deadline| deadline.checked_sub(time));
        match (current.waiting_for().has(seat), left) {
            (true, Some(seconds_left)) => Self::YourMove { seconds_left },
            (true, None) => Self::YouAreLate,
            (false, Some(seconds_left)) => Self::TheirMove { seconds_left },
            (false, None) => Self::TheyAreLate,
        }
    }
}

/// How a player who leaves now can lose the deposit. Times are in Unix seconds, by the chain's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "risk", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's comment covers its one field")]
pub enum Risk {
    /// The others can dispute the channel with an old state, unless the player is back by this time.
    Dispute { back_by: u64 },
    /// The player owes a move by this time.
    MoveOwed { back_by: u64 },
    /// The others can move at any moment, so a move can be owed by this time.
    MoveMayCome { back_by: u64 },
    /// The match can start at any moment until this time.
    MayStart { until: u64 },
}

impl Risk {
    /// What `player` risks by leaving at the chain's `time`, if that is anything.
    pub(super) fn of(record: &Record, player: Address, time: u64) -> Option<Self> {
        if record.is_in_channel() {
            let back_by = record.window.unwrap_or(time + record.terms.window());
            return Some(Self::Dispute { back_by });
        }
        if let (Some(seat), Some(current)) = (record.seat_of(player), &record.current)
            && current.waiting_for().has(seat)
        {
            let back_by = current.round.last_moment(seat);
            return (time <= back_by).then_some(Self::MoveOwed { back_by });
        }
        let until = record.due;
        if record.ending.is_some() {
            None
        } else if record.has_started() {
            let current = record.current.as_ref().zip(record.seat_of(player));
            let reserve =
                current.map_or(0, |(current, seat)| current.round.reserves[usize::from(seat)]);
            let back_by = time + u64::from(record.terms.clock) + u64::from(reserve);
            Some(Self::MoveMayCome { back_by })
        } else {
            (time <= until).then_some(Self::MayStart { until })
        }
    }
}
