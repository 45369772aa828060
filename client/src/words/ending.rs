//! The end of a match in words.

use fogbound_core::session::{SeatSummary, Snapshot, list_names};
use fogbound_core::units::ether;

use super::report::totals;
use super::warnings;

/// Who won and why, and then what each seat was paid.
pub fn outcome(snapshot: &Snapshot) -> Vec<String> {
    let winners = snapshot.winners.as_deref().unwrap_or_default();
    let names = list_names(winners.iter().map(|&seat| snapshot.name(seat)));
    let mut verdict = match winners.len() {
        0 if snapshot.is_out && snapshot.level.is_some() => "You are out.".to_owned(),
        0 if snapshot.is_out => "You are out, and the others play on.".to_owned(),
        0 if snapshot.is_friendly => "Nobody won.".to_owned(),
        0 => "Nobody won, and the stakes went back.".to_owned(),
        1 => format!("{names} won."),
        _ if snapshot.is_friendly => format!("A draw between {names}."),
        _ => format!("A draw: {names} share the pot."),
    };
    let mut add_fate = |has_fate: fn(&&SeatSummary) -> bool, fate: &str| {
        let names = list_names(snapshot.seats.iter().filter(has_fate).map(|seat| &*seat.name));
        if !names.is_empty() {
            verdict += &format!(" {names} {fate}.");
        }
    };
    add_fate(|seat| seat.resigned, "resigned");
    if snapshot.is_friendly {
        // Only a player can tell by its own clock that another was late.
        let word = if snapshot.seat.is_none() { ", as the others say" } else { "" };
        add_fate(|seat| seat.slashed && !seat.cheated, &format!("ran out of time{word}"));
        add_fate(|seat| seat.cheated, "cheated");
        return vec![verdict];
    }
    let slashed_for = match snapshot.challenged {
        None => "ran out of time",
        Some(seat) if snapshot.seats[usize::from(seat)].slashed => {
            "could not justify a move that was called false"
        }
        Some(_) => "called a valid move false",
    };
    add_fate(|seat| seat.slashed, slashed_for);
    if snapshot.winners.is_none() {
        return vec![verdict];
    }

    let payouts = (0..snapshot.seats.len() as u8).filter_map(|seat| payout(snapshot, seat));
    [verdict].into_iter().chain(payouts).chain(unpaid(snapshot)).collect()
}

/// What a seat put in and got, if it was taken.
pub fn payout(snapshot: &Snapshot, seat: u8) -> Option<String> {
    let SeatSummary { name, player, paid, bounced, .. } = &snapshot.seats[usize::from(seat)];
    let deposit = snapshot.deposit();
    let waiting = if Some(seat) == snapshot.seat { snapshot.unpaid } else { *bounced };
    let got = if waiting.0.is_zero() { "got" } else { "can withdraw" };
    let sign = if *paid < deposit { '-' } else { '+' };
    let net = ether(paid.0.abs_diff(deposit.0));
    player.map(|_| format!("{name} put in {deposit} and {got} {paid} ({sign}{net})."))
}

/// Says what waits in the Arena for the player, if anything does.
pub fn unpaid(snapshot: &Snapshot) -> Option<String> {
    (!snapshot.unpaid.0.is_zero()).then(|| warnings::unpaid(snapshot.unpaid.0))
}

/// The player's own figures in one line, if the game has any.
pub fn figures(snapshot: &Snapshot) -> Option<String> {
    let figures = &snapshot.aftermath.as_ref()?.figures;
    let each: Vec<String> =
        figures.iter().map(|it| format!("{}: {}.", it.name, it.value)).collect();
    (!each.is_empty()).then(|| each.join(" "))
}

/// A sentence for each seat that has shown its secrets.
pub fn revelations(snapshot: &Snapshot) -> impl Iterator<Item = String> {
    snapshot.aftermath.iter().flat_map(|it| &it.revelations).map(|shown| shown.text.clone())
}

/// What [`revelations`] gives, with one sentence for all the true ones if there are several.
pub fn brief_revelations(snapshot: &Snapshot) -> Vec<String> {
    let all = snapshot.aftermath.iter().flat_map(|it| &it.revelations);
    let (true_ones, false_ones): (Vec<_>, Vec<_>) = all.partition(|shown| shown.holds);
    if true_ones.len() < 2 {
        return revelations(snapshot).collect();
    }
    let names = list_names(true_ones.iter().map(|shown| snapshot.name(shown.seat)));
    let together = format!("The secrets of {names} are shown, and hold.");
    false_ones.iter().map(|shown| shown.text.clone()).chain([together]).collect()
}

/// The outcome, the player's figures, and then what this process sent.
pub fn summary(snapshot: &Snapshot) -> Vec<String> {
    let totals = totals(snapshot);
    let totals =
        if snapshot.is_staked { format!("In this sitting you sent {totals}") } else { totals };
    let is_demo = !snapshot.other_views.is_empty();
    let figures = figures(snapshot).filter(|_| !is_demo);
    outcome(snapshot).into_iter().chain(figures).chain([totals]).collect()
}
