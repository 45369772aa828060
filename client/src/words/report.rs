//! A match's terms, transactions and standing in words.

use std::time::Duration;

use alloy::primitives::{B256, U256};
use fogbound_core::Action;
use fogbound_core::chain::Profile;
use fogbound_core::clock;
use fogbound_core::session::{ChannelStatus, Risk, SeatStatus, SentBy, Snapshot};
use fogbound_core::units::{clock_face, counted, date, ether, span, thousands};

use super::warnings;
use crate::terminal::FOG;

/// The start of a match's id, which is enough to name it in a command.
pub fn short_id(id: B256) -> String {
    format!("{:.12}", format!("{id:x}"))
}

/// The game, the chain and the terms.
pub fn heading(snapshot: &Snapshot) -> String {
    let Snapshot { game, chain, stake, bond, .. } = snapshot;
    let clock = match snapshot.has_clock {
        true => format!("clock {}", span(snapshot.clock.into())),
        false => "no clock".to_owned(),
    };
    let channel = if snapshot.has_channel { ", in a channel" } else { "" };
    let reserve = match snapshot.reserve {
        0 => String::new(),
        seconds => format!(", reserve {}", span(seconds.into())),
    };
    if snapshot.is_friendly {
        return format!("{game}, a friendly match on {}: {clock}{reserve}", snapshot.proof_system);
    }
    format!("{game} on {chain}: stake {stake}, bond {bond}, {clock}{reserve}{channel}")
}

/// What a seat did, as a verb in the past.
pub fn action(action: Action) -> &'static str {
    match action {
        Action::Offer => "offered",
        Action::Join => "joined",
        Action::Leave => "left",
        Action::Move | Action::Relay => "moved",
        Action::Advance => "advanced",
        Action::Resign => "resigned",
        Action::Slash => "slashed",
        Action::Withdraw => "withdrew",
        Action::Mix => "answered anonymously",
        Action::Settle => "settled",
        Action::Dispute => "disputed",
        Action::Answer => "showed a later state",
        Action::Close => "closed the dispute",
        Action::Return => "reopened the channel",
        Action::Confirm => "confirmed the state",
        Action::Challenge => "challenged a move",
        Action::Justify => "justified a move",
    }
}

/// What was sent in this match: its proving time, and its gas or its proofs' size. The width is fixed.
pub fn cost(sent: &SentBy, snapshot: &Snapshot) -> String {
    let proof =
        if sent.proofs > 0 { format!("proof {:5.1} ms", sent.proving_ms) } else { String::new() };
    match sent.action {
        _ if snapshot.is_friendly && sent.proofs > 0 => {
            format!("{proof:>14} {:>6} bytes", thousands(sent.proof_bytes as u64))
        }
        Action::Relay => format!("{proof:>14} {:>12}", "by relay"),
        Action::Mix => format!("{proof:>14} {:>12}", "by mixer"),
        _ => format!("{proof:>14} {:>8} gas", thousands(sent.gas)),
    }
}

/// What [`cost`] gives, with single spaces.
pub fn short_cost(sent: &SentBy, snapshot: &Snapshot) -> String {
    cost(sent, snapshot).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What was done, and where to look it up.
pub fn receipt(sent: &SentBy, profile: &Profile) -> String {
    match sent.action {
        Action::Relay => "moved by relay".to_owned(),
        Action::Mix => action(sent.action).to_owned(),
        done => format!("{}: {}", action(done), profile.link("tx", sent.hash)),
    }
}

pub fn total_transactions(sent: &[SentBy]) -> usize {
    sent.iter().filter(|sent| sent.action.is_transaction()).count()
}

pub fn total_gas(sent: &[SentBy]) -> u64 {
    sent.iter().map(|sent| sent.gas).sum()
}

pub fn total_proofs(sent: &[SentBy]) -> usize {
    sent.iter().map(|sent| sent.proofs).sum()
}

/// The size of all proofs, in words.
pub fn total_bytes(sent: &[SentBy]) -> String {
    format!("{} bytes", thousands(sent.iter().map(|sent| sent.proof_bytes as u64).sum()))
}

/// The proofs, transactions and gas of all that was sent, as a sentence.
pub fn totals(snapshot: &Snapshot) -> String {
    let sent = &snapshot.sent;
    let proofs = counted(total_proofs(sent), "proof");
    if snapshot.is_friendly {
        return format!("{proofs}, of {} in all.", total_bytes(sent));
    }
    let transactions = counted(total_transactions(sent), "transaction");
    format!("{proofs}, {transactions}, {} gas.", thousands(total_gas(sent)))
}

/// The time that the running clock has left, such as `9:41`.
pub fn time_left(snapshot: &Snapshot) -> String {
    let ends_at = snapshot.countdown.map_or(0, |countdown| countdown.ends_at);
    clock_face(Duration::from_millis(ends_at).saturating_sub(clock::system().now()))
}

/// Where a match stands for a player, in a phrase.
pub fn status(status: SeatStatus) -> String {
    match status {
        SeatStatus::Cancelled { paid } => format!("cancelled, and {paid} came back"),
        SeatStatus::DepositPending => "your deposit is not on the chain".to_owned(),
        SeatStatus::NoSeat => "you have no seat, and paid nothing".to_owned(),
        SeatStatus::Refunded { paid } => format!("nobody won, and {paid} came back"),
        SeatStatus::Won { paid } => format!("you won, and got {paid}"),
        SeatStatus::Drew { paid } => format!("a draw, and you got {paid}"),
        SeatStatus::Lost { paid } => format!("you lost, and got {paid}"),
        SeatStatus::LostOnTime { paid } => format!("you lost, and got {paid}: your clock ran out"),
        SeatStatus::OnOffer { until } => {
            format!("waiting for the other deposits until {}", date(until))
        }
        SeatStatus::OfferExpired => {
            format!("the other deposits did not come: `{FOG} cancel` brings back your deposit")
        }
        SeatStatus::Out => "you are out".to_owned(),
        SeatStatus::InChannel => {
            format!("in a channel: keep `{FOG} resume` or `{FOG} guard` running")
        }
        SeatStatus::YourTurn { seconds_left: 0 } => {
            format!("your move, in a channel, and it may be overdue: `{FOG} resume` now")
        }
        SeatStatus::YourTurn { seconds_left } => {
            format!("your move, in a channel, within {}", span(seconds_left))
        }
        SeatStatus::TheirTurn { .. } => {
            format!("their move, in a channel: keep `{FOG} resume` or `{FOG} guard` running")
        }
        SeatStatus::DisputeOver => format!("its dispute is over: `{FOG} resume` goes on"),
        SeatStatus::Resigning { seconds_left } => {
            format!("you resigned, which counts when the dispute closes in {}", span(seconds_left))
        }
        SeatStatus::InDispute { seconds_left } => {
            let left = span(seconds_left);
            format!("in dispute for {left}: `{FOG} resume` answers it, and then nothing is lost")
        }
        SeatStatus::YourMove { seconds_left } => {
            format!("your move, within {}", span(seconds_left))
        }
        SeatStatus::YouAreLate => "your clock has run out".to_owned(),
        SeatStatus::TheirMove { seconds_left } => {
            format!("their move, within {}", span(seconds_left))
        }
        SeatStatus::TheyAreLate => {
            format!("their clock has run out: `{FOG} resume` claims the win")
        }
    }
}

/// Where a friendly match stands for a player, in a phrase.
pub fn friendly_status(standing: SeatStatus) -> String {
    match standing {
        SeatStatus::Won { .. } => "you won".to_owned(),
        SeatStatus::Drew { .. } => "a draw".to_owned(),
        SeatStatus::Lost { .. } => "you lost".to_owned(),
        SeatStatus::LostOnTime { .. } => "you lost: your clock ran out".to_owned(),
        SeatStatus::Refunded { .. } => "nobody won".to_owned(),
        SeatStatus::YourTurn { seconds_left: 0 } => {
            "your move, and your time may have run out".to_owned()
        }
        SeatStatus::YourTurn { seconds_left } => status(SeatStatus::YourMove { seconds_left }),
        SeatStatus::TheirTurn { seconds_left: 0 } => status(SeatStatus::TheyAreLate),
        SeatStatus::TheirTurn { seconds_left } => status(SeatStatus::TheirMove { seconds_left }),
        SeatStatus::InChannel => "under way".to_owned(),
        standing => status(standing),
    }
}

/// What the player of a friendly match is told on leaving it.
pub fn friendly_risk(snapshot: &Snapshot) -> String {
    let (id, status) = (short_id(snapshot.id), own_status(snapshot));
    format!("The clocks run on. In match {id}: {status}.\nGo on with: {FOG} resume {id}")
}

/// Where a match stands for a player to whom the Arena could not send so many wei.
pub fn status_with_unpaid(standing: SeatStatus, unpaid: U256) -> String {
    let outcome = match standing {
        _ if unpaid.is_zero() => return status(standing),
        SeatStatus::Cancelled { .. } => "cancelled",
        SeatStatus::Refunded { .. } => "nobody won",
        SeatStatus::Won { .. } => "you won",
        SeatStatus::Drew { .. } => "a draw",
        SeatStatus::Lost { .. } => "you lost",
        SeatStatus::LostOnTime { .. } => "you lost when your clock ran out",
        _ => &status(standing),
    };
    format!("{outcome}, but {}", warnings::unpaid(unpaid).trim_end_matches('.'))
}

/// Where a match stands for the player of a session, in a phrase.
pub fn own_status(snapshot: &Snapshot) -> String {
    let standing = snapshot.status.unwrap_or(SeatStatus::NoSeat);
    if snapshot.is_friendly {
        friendly_status(standing)
    } else {
        status_with_unpaid(standing, snapshot.unpaid.0)
    }
}

/// What the player stands to lose by leaving now, and by when.
pub fn risk(snapshot: &Snapshot) -> String {
    let id = short_id(snapshot.id);
    let deposit = snapshot.deposit();
    let clock =
        span(u64::from(snapshot.clock) + snapshot.reserve_left.unwrap_or(snapshot.reserve.into()));
    let danger = match snapshot.risk {
        Some(Risk::Dispute { back_by }) => format!(
            "While you are away the others can dispute the channel, and take the game back to an old position \
             unless you answer. After that a move may be owed, or you lose {deposit}. Be back by {}.",
            date(back_by)
        ),
        Some(Risk::MoveOwed { back_by }) => format!(
            "You owe a move by {}, which is in {}, or you lose {deposit}.",
            date(back_by),
            span(back_by - snapshot.time)
        ),
        Some(Risk::MoveMayCome { back_by }) => format!(
            "Their move can come at any moment, and then you have {clock} or you lose {deposit}. Be back by {}.",
            date(back_by)
        ),
        Some(Risk::MayStart { until }) => format!(
            "Until {} the match can start at any moment, and then you have {clock} or you lose {deposit}.\n\
             Take your deposit back with: {FOG} cancel {id}",
            date(until)
        ),
        None => format!("In match {id}, {}.", own_status(snapshot)),
    };
    format!(
        "{danger}\nGo on with: {FOG} resume {id}\n`{FOG} guard` answers disputes, rings when a move is owed, and lets the bot play it if you do not."
    )
}

/// What the match is played for, in a few words.
pub fn setting(snapshot: &Snapshot) -> String {
    if let Some(level) = snapshot.level {
        let bots = if snapshot.seats.len() > 2 { "bots" } else { "bot" };
        return format!("practice, {} {bots}", level.name());
    }
    if snapshot.is_friendly {
        return "a friendly match".to_owned();
    }
    let pot = ether(snapshot.stake.0 * U256::from(snapshot.seats.len()));
    format!("{}, pot {pot}", snapshot.chain)
}

/// What holds up the match, in whole sentences. A dispute also says what it means for the player.
pub fn hold_up(channel: &ChannelStatus, snapshot: &Snapshot) -> String {
    let left = if snapshot.countdown.is_some() { time_left(snapshot) } else { "a moment".into() };
    let outlook = channel.outlook(&left).map(|outlook| format!(" {outlook}"));
    channel.sentence() + &outlook.unwrap_or_default()
}
