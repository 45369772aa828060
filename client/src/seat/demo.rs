//! Shows a match that bots play, move by move.

use std::io::{self, Write};

use anyhow::{Context, Result};
use fogbound_core::Action;
use fogbound_core::session::{Session, Snapshot};
use pollster::FutureExt;
use serde_json::{Value, json};

use super::gallery::{self, Gallery};
use crate::game::{Lines, Playable};
use crate::terminal::{has_screen, say};
use crate::words::{ending, report};

/// Shows the match to its end. With `json` it is shown on standard error, and a summary is printed.
pub fn run<G: Playable>(mut session: Session, json: bool) -> Result<()> {
    let mut snapshot = session.snapshot();
    let out: Box<dyn Write> = if json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let mut commentary = Commentary::<G> { out, gallery: None, told: 0, shown: 0 };
    writeln!(commentary.out, "{}", report::heading(&snapshot))?;
    if G::SIDE_BY_SIDE && has_screen() && !json {
        commentary.gallery = Some(Gallery::open(snapshot.seats.len())?);
    }
    while !snapshot.is_finished {
        snapshot = session.next().block_on()?;
        commentary.follow(&snapshot)?;
    }
    commentary.conclude(&snapshot)?;
    if json { say(summary(&snapshot)?) } else { Ok(()) }
}

struct Commentary<G: Playable> {
    out: Box<dyn Write>,
    gallery: Option<Gallery<G>>,
    /// How many lines of the story have been printed.
    told: usize,
    /// How many transactions and relayed moves have been printed.
    shown: usize,
}

/// Each seat's name and view.
fn views<G: Playable>(snapshot: &Snapshot) -> Vec<(&str, &G::View)> {
    let views = snapshot.view.iter().chain(&snapshot.other_views);
    snapshot.seats.iter().zip(views).map(|(seat, view)| (&*seat.name, view.of::<G>())).collect()
}

impl<G: Playable> Commentary<G> {
    /// Prints what is new, with each transaction's cost beside what it did.
    fn follow(&mut self, snapshot: &Snapshot) -> Result<()> {
        let sent = &snapshot.sent[std::mem::replace(&mut self.shown, snapshot.sent.len())..];
        let mut news = snapshot.story.iter().skip(self.told);
        self.told = snapshot.story.len();
        let mut lines = Vec::new();
        if !G::SIDE_BY_SIDE || snapshot.is_friendly {
            for sent in sent {
                // Where positions stand side by side, the story has no line for each move.
                let is_told =
                    matches!(sent.action, Action::Move | Action::Relay) && !G::SIDE_BY_SIDE;
                let told = if is_told { news.next() } else { None };
                let untold =
                    || format!("{} {}.", snapshot.name(sent.seat), report::action(sent.action));
                let what = told.cloned().unwrap_or_else(untold);
                lines.push(format!("{what:39} {}", report::cost(sent, snapshot)));
            }
        }
        lines.extend(news.cloned());
        match &mut self.gallery {
            Some(gallery) => {
                gallery.show(lines.iter(), &views::<G>(snapshot), report::totals(snapshot))
            }
            None => Ok(lines.iter().try_for_each(|line| writeln!(self.out, "{line}"))?),
        }
    }

    /// Prints each seat's last position, and the outcome.
    fn conclude(&mut self, snapshot: &Snapshot) -> Result<()> {
        if let Some(gallery) = self.gallery.take() {
            gallery.close()?;
        }
        let picture = |(name, view)| format!("{name}\n{}", G::Lines::picture(view));
        let mut pictures: Vec<String> = views::<G>(snapshot).into_iter().map(picture).collect();
        if G::SIDE_BY_SIDE {
            pictures = gallery::side_by_side(&pictures);
        }
        pictures.iter().try_for_each(|picture| writeln!(self.out, "\n{picture}"))?;
        Ok(writeln!(self.out, "\n{}", ending::summary(snapshot).join("\n"))?)
    }
}

fn summary(snapshot: &Snapshot) -> Result<Value> {
    let log = snapshot.sent.iter().map(|sent| {
        json!({"seat": sent.seat, "action": sent.action, "gas": sent.gas, "proving_ms": sent.proving_ms, "proof_bytes": sent.proof_bytes})
    });
    Ok(json!({
        "game": snapshot.game,
        "proof_system": snapshot.proof_system,
        "winners": snapshot.winners.as_ref().context("the match has not ended")?,
        "moves": snapshot.moves.len(),
        "proofs": report::total_proofs(&snapshot.sent),
        "transactions": report::total_transactions(&snapshot.sent),
        "gas": report::total_gas(&snapshot.sent),
        "arena": snapshot.arena.to_string(),
        "match": snapshot.id,
        "payouts": snapshot.seats.iter().map(|seat| seat.paid).collect::<Vec<_>>(),
        "log": log.collect::<Vec<_>>(),
    }))
}
