//! A match's terms, transactions and outcome in words.

use alloy::primitives::Address;

use super::matches::short_id;
use super::units::{date, ether, span, thousands};
use crate::arena::{Record, Seats};
use crate::chain::Profile;
use crate::text::FOG;
use crate::{Action, Sent};

pub fn terms(record: &Record) -> String {
    let terms = &record.terms;
    let clock = span(terms.clock.into());
    let (stake, bond) = (ether(terms.stake.to()), ether(terms.bond.to()));
    let channel = if terms.has_channel() { ", in a channel" } else { "" };
    format!("stake {stake}, bond {bond}, clock {clock}{channel}")
}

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
    }
}

/// A transaction's proving time and gas, in a fixed width.
pub fn cost(sent: &Sent) -> String {
    let milliseconds = sent.proving.as_secs_f64() * 1e3;
    let proof =
        if sent.proofs > 0 { format!("proof {milliseconds:5.1} ms") } else { String::new() };
    match sent.action {
        Action::Relay => format!("{proof:>14} {:>12}", "by relay"),
        Action::Mix => format!("{proof:>14} {:>12}", "by mixer"),
        _ => format!("{proof:>14} {:>8} gas", thousands(sent.receipt.gas)),
    }
}

/// What was done, and where to look it up.
pub fn receipt(sent: &Sent, profile: &Profile) -> String {
    match sent.action {
        Action::Relay => "moved by relay".to_owned(),
        Action::Mix => action(sent.action).to_owned(),
        done => format!("{}: {}", action(done), profile.link("tx", sent.receipt.hash)),
    }
}

pub fn total_transactions(ledger: &[(u8, Sent)]) -> usize {
    ledger.iter().filter(|(_, sent)| sent.action.is_transaction()).count()
}

pub fn total_gas(ledger: &[(u8, Sent)]) -> u64 {
    ledger.iter().map(|(_, sent)| sent.receipt.gas).sum()
}

pub fn total_proofs(ledger: &[(u8, Sent)]) -> usize {
    ledger.iter().map(|(_, sent)| sent.proofs).sum()
}

pub fn totals(ledger: &[(u8, Sent)]) -> String {
    let (proofs, gas) = (total_proofs(ledger), thousands(total_gas(ledger)));
    format!("{proofs} proofs, {} transactions, {gas} gas.", total_transactions(ledger))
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
            format!("the offer expired: `{FOG} cancel` brings back your deposit")
        }
        (Some(seat), None, Some(current)) if !current.round.live.has(seat) => {
            "you are out".to_owned()
        }
        (Some(seat), None, Some(_)) if record.is_in_channel() => {
            let has_resigned = record.epochs.last().is_some_and(|epoch| epoch.resigning.has(seat));
            match record.window.map(|window| window.checked_sub(time)) {
                None => format!("in a channel: keep `{FOG} resume` or `{FOG} guard` running"),
                Some(None) => format!("its dispute is over: `{FOG} resume` goes on"),
                Some(Some(left)) if has_resigned => {
                    format!("you resigned, which counts when the dispute closes in {}", span(left))
                }
                Some(Some(left)) => {
                    format!("in dispute for {}: `{FOG} resume` answers it", span(left))
                }
            }
        }
        (Some(seat), None, Some(current)) => {
            match (current.waiting_for().has(seat), current.round.deadline.checked_sub(time)) {
                (true, Some(left)) => format!("your move, within {}", span(left)),
                (true, None) => "your clock has run out".to_owned(),
                (false, Some(left)) => format!("their move, within {}", span(left)),
                (false, None) => format!("their clock has run out: `{FOG} resume` claims the win"),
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
        _ if record.is_in_channel() => format!(
            "While you are away the others can dispute the channel, and take the game back to an old position unless you answer. After that a move may be owed, or you lose {deposit}. Be back by {}.",
            date(record.window.unwrap_or(time + clock))
        ),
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
             Take your deposit back with: {FOG} cancel {id}",
            date(expiry),
            span(clock)
        ),
        _ => format!("In match {id}, {}.", status(record, player, time)),
    };
    format!(
        "{danger}
Go on with: {FOG} resume {id}
`{FOG} guard` answers disputes, and rings when a move is owed."
    )
}

pub fn list(seats: Seats, names: &[String]) -> String {
    match &seats.iter().map(|seat| &*names[usize::from(seat)]).collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

/// Who won and why, and then what each seat was paid.
pub fn outcome(record: &Record, names: &[String]) -> Vec<String> {
    let list = |seats: Seats| list(seats, names);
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
