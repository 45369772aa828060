//! `fog demo`: bots play one match.

use std::io::{self, Write};
use std::thread;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::local::{LocalMatch, POLL};
use super::options::DemoOptions;
use super::report;
use crate::game::{Lines, Playable};
use crate::{Action, Driver, Step};

pub fn run<G: Playable>(options: &DemoOptions, game: &G::Options) -> Result<()> {
    let mut local = LocalMatch::<G>::open(&options.common, game)?;
    let out: Box<dyn Write> =
        if options.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let seats = local.drivers.len() as u8;
    let names = (0..seats).map(|seat| format!("Seat {seat}")).collect();
    let mut commentary = Commentary { out, names, told: 0, shown: 0 };
    let terms = report::terms(local.drivers[0].record());
    writeln!(commentary.out, "{} on the {}: {terms}", G::NAME, local.place)?;

    let mut playing: Vec<u8> = (0..seats).collect();
    while !playing.is_empty() {
        let before = local.ledger.len();
        for seat in playing.clone() {
            local.refresh()?;
            commentary.follow(&local)?;
            if local.step_bot(seat)? == Step::Finished {
                playing.retain(|&other| other != seat);
            }
        }
        if local.ledger.len() == before && !playing.is_empty() {
            thread::sleep(POLL);
        }
    }
    commentary.conclude(&local)?;
    if options.json {
        writeln!(io::stdout(), "{}", summary(&local)?)?;
    }
    Ok(())
}

struct Commentary {
    out: Box<dyn Write>,
    names: Vec<String>,
    /// The lines of the story, and the transactions, that have been printed.
    told: usize,
    shown: usize,
}

impl Commentary {
    /// Prints what is new, with each transaction's cost beside what it did.
    fn follow<G: Playable>(&mut self, local: &LocalMatch<G>) -> Result<()> {
        let views: Vec<&G::View> = local.drivers.iter().filter_map(Driver::view).collect();
        let story = G::Lines::story(&views, &self.names);
        let mut news = story.iter().skip(self.told);
        for (seat, sent) in &local.ledger[self.shown..] {
            let told = (sent.action == Action::Move).then(|| news.next().cloned()).flatten();
            let name = &self.names[usize::from(*seat)];
            let text = told.unwrap_or_else(|| format!("{name} {}.", report::action(sent.action)));
            writeln!(self.out, "{text:40}{}", report::cost(sent))?;
        }
        news.try_for_each(|line| writeln!(self.out, "{line}"))?;
        (self.told, self.shown) = (story.len(), local.ledger.len());
        Ok(())
    }

    fn conclude<G: Playable>(&mut self, local: &LocalMatch<G>) -> Result<()> {
        for (name, view) in self.names.iter().zip(local.drivers.iter().filter_map(Driver::view)) {
            writeln!(self.out, "\n{name}\n{}", G::Lines::picture(view))?;
        }
        let outcome = report::outcome(local.drivers[0].record(), &self.names, &local.ledger);
        Ok(writeln!(self.out, "\n{}", outcome.join("\n"))?)
    }
}

fn summary<G: Playable>(local: &LocalMatch<G>) -> Result<Value> {
    let (record, invitation) = (local.drivers[0].record(), local.drivers[0].invitation());
    let ending = record.ending.context("the match has not ended")?;
    let log = local.ledger.iter().map(|(seat, sent)| {
        json!({
            "seat": seat,
            "action": format!("{:?}", sent.action).to_lowercase(),
            "gas": sent.receipt.gas,
            "proving_ms": sent.proving.as_micros() as f64 / 1e3,
        })
    });
    Ok(json!({
        "game": G::NAME,
        "winners": ending.winners.iter().collect::<Vec<_>>(),
        "moves": record.played.iter().map(|played| played.moves.len()).sum::<usize>(),
        "proofs": report::total_proofs(&local.ledger),
        "transactions": local.ledger.len(),
        "gas": report::total_gas(&local.ledger),
        "arena": invitation.arena.to_string(),
        "match": record.terms.id().to_string(),
        "payouts": record.players.iter().map(|&p| record.paid(p).to_string()).collect::<Vec<_>>(),
        "log": log.collect::<Vec<_>>(),
    }))
}
