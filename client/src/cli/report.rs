//! A match's terms, transactions and outcome in words.

use super::units::{ether, thousands};
use crate::arena::{Record, Seats};
use crate::{Action, Sent};

pub fn terms(record: &Record) -> String {
    let terms = &record.terms;
    let clock = humantime::format_duration(std::time::Duration::from_secs(terms.clock.into()));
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

/// Who won and why, then what each seat was paid, then the totals.
pub fn outcome(record: &Record, names: &[String], ledger: &[(u8, Sent)]) -> Vec<String> {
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
    let (proofs, gas) = (total_proofs(ledger), thousands(total_gas(ledger)));
    lines.push(format!("{proofs} proofs, {} transactions, {gas} gas.", ledger.len()));
    lines
}
