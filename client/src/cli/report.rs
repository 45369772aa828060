//! A match's terms, transactions and outcome in words.

use alloy::primitives::Address;

use super::matches::short_id;
use super::units::{date, ether, span, thousands};
use crate::arena::{Record, Seats};
use crate::{Action, Sent};

pub fn terms(record: &Record) -> String {
    let terms = &record.terms;
    let clock = span(terms.clock.into());
    format!("stake {}, bond {}, clock {clock}", ether(terms.stake.to()), ether(terms.bond.to()))
}

pub fn action(action: Action) -> &'static str {
    match action {
        Action::Offer => "offered",
        Action::Join => "joined",
        Action::Leave => "left",
        Action::Move => "moved",
        Action::Advance => "advanced",
        Action::Resign => "resigned",
        Action::Slash => "slashed",
        Action::Withdraw => "withdrew",
    }
}

/// A transaction's proving time and gas, in a fixed width.
pub fn cost(sent: &Sent) -> String {
    let milliseconds = sent.proving.as_secs_f64() * 1e3;
    let proof =
        if sent.proofs > 0 { format!("proof {milliseconds:5.1} ms") } else { String::new() };
    format!("{proof:>14} {:>8} gas", thousands(sent.receipt.gas))
}

pub fn total_gas(ledger: &[(u8, Sent)]) -> u64 {
    ledger.iter().map(|(_, sent)| sent.receipt.gas).sum()
}

pub fn total_proofs(ledger: &[(u8, Sent)]) -> usize {
    ledger.iter().map(|(_, sent)| sent.proofs).sum()
}

pub fn totals(ledger: &[(u8, Sent)]) -> String {
    let (proofs, gas) = (total_proofs(ledger), thousands(total_gas(ledger)));
    format!("{proofs} proofs, {} transactions, {gas} gas.", ledger.len())
}

/// A name for each seat: "You", and `other` with a number if there are several.
pub fn names(seats: u8, own: Option<u8>, other: &str) -> Vec<String> {
    let name = |seat| match seats {
        _ if Some(seat) == own => "You".to_owned(),
        2 => other.to_owned(),
        _ => format!("{other} {seat}"),
    };
    (0..seats).map(name).collect()
}

/// Where a match stands for `player` at the chain's `time`, in a phrase.
pub fn status(record: &Record, player: Address, time: u64) -> String {
    let (paid, expiry) = (ether(record.paid(player)), record.terms.expiry.to());
    match (record.seat_of(player), record.ending, &record.current) {
        (None, ..) if !record.paid(player).is_zero() => format!("cancelled, and {paid} came back"),
        (None, None, None) if time <= expiry => "your deposit is not on the chain".to_owned(),
        (None, ..) => "you have no seat, and paid nothing".to_owned(),
        (Some(seat), Some(ending), _) => match ending.winners.iter().count() {
            0 => format!("nobody won, and {paid} came back"),
            1 if ending.winners.has(seat) => format!("you won, and got {paid}"),
            _ if ending.winners.has(seat) => format!("a draw, and you got {paid}"),
            _ => format!("you lost, and got {paid}"),
        },
        (Some(_), None, None) if time <= expiry => format!("on offer until {}", date(expiry)),
        (Some(_), None, None) => {
            "the offer expired: `fog cancel` brings back your deposit".to_owned()
        }
        (Some(seat), None, Some(current)) => {
            match (current.waiting_for().has(seat), current.round.deadline.checked_sub(time)) {
                _ if !current.round.live.has(seat) => "you are out".to_owned(),
                (true, Some(left)) => format!("your move, within {}", span(left)),
                (true, None) => "your clock has run out".to_owned(),
                (false, Some(left)) => format!("their move, within {}", span(left)),
                (false, None) => "their clock has run out: `fog resume` claims the win".to_owned(),
            }
        }
    }
}

/// What `player` stands to lose by leaving at the chain's `time`, and by when.
pub fn risk(record: &Record, player: Address, time: u64) -> String {
    let (id, deposit, clock) =
        (short_id(&record.terms), ether(record.terms.deposit()), record.terms.clock.into());
    let (expiry, own) = (record.terms.expiry.to(), record.seat_of(player));
    let owed = record
        .current
        .as_ref()
        .filter(|current| own.is_some_and(|seat| current.waiting_for().has(seat)));
    let danger = match owed.map(|current| current.round.deadline) {
        Some(deadline) if time <= deadline => {
            format!(
                "You owe a move by {}, which is in {}, or you lose {deposit}.",
                date(deadline),
                span(deadline - time)
            )
        }
        None if record.ending.is_none() && record.has_started() => format!(
            "Their move can come at any moment, and then you have {} or you lose {deposit}. Be back by {}.",
            span(clock),
            date(time + clock)
        ),
        None if record.ending.is_none() && time <= expiry => format!(
            "Until {} the match can start at any moment, and then you have {} or you lose {deposit}.
             Take your deposit back with: fog cancel {id}",
            date(expiry),
            span(clock)
        ),
        _ => format!("In match {id}, {}.", status(record, player, time)),
    };
    format!(
        "{danger}
Go on with: fog resume {id}
`fog guard` rings when a move is owed."
    )
}

/// Who won and why, and then what each seat was paid.
pub fn outcome(record: &Record, names: &[String]) -> Vec<String> {
    let list = |seats: Seats| -> String {
        seats.iter().map(|seat| &*names[usize::from(seat)]).collect::<Vec<_>>().join(" and ")
    };
    let winners = record.ending.map(|ending| ending.winners).unwrap_or_default();
    let mut verdict = match winners.iter().count() {
        0 => "Nobody won, and the stakes went back.".to_owned(),
        1 => format!("{} won.", list(winners)),
        _ => format!("A draw: {} share the pot.", list(winners)),
    };
    for (seats, fate) in [(record.resigned, "resigned"), (record.slashed, "ran out of time")] {
        if !seats.is_empty() {
            verdict += &format!(" {} {fate}.", list(seats));
        }
    }

    let deposit = record.terms.deposit();
    let mut lines = vec![verdict];
    for (name, &player) in names.iter().zip(&record.players) {
        let paid = record.paid(player);
        let (sign, net) = (if paid < deposit { '-' } else { '+' }, ether(paid.abs_diff(deposit)));
        lines.push(format!(
            "{name} put in {} and got {} ({sign}{net}).",
            ether(deposit),
            ether(paid)
        ));
    }
    lines
}
