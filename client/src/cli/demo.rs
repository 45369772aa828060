//! `fog demo`: bots play one match.

use std::io::{self, Write};
use std::thread;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::gallery::{self, Gallery};
use super::home::Home;
use super::listing::Proposal;
use super::options::DemoOptions;
use super::table::Table;
use super::{has_screen, local, report};
use crate::game::{Lines, Playable};
use crate::{Action, Driver, Step};

pub fn run<G: Playable>(home: &Home, options: &DemoOptions, proposal: Proposal) -> Result<()> {
    let mut table = local::open::<G>(home, &options.common, proposal)?;
    let out: Box<dyn Write> =
        if options.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    let seats = table.drivers.len() as u8;
    let names = (0..seats).map(|seat| format!("Seat {seat}")).collect();
    let mut commentary = Commentary { out, gallery: None, names, told: 0, shown: 0 };
    let terms = report::terms(table.drivers[0].record());
    writeln!(commentary.out, "{} on {}: {terms}", G::NAME, table.place)?;
    if G::SIDE_BY_SIDE && has_screen() && !options.json {
        commentary.gallery = Some(Gallery::open(seats)?);
    }

    let mut playing: Vec<u8> = (0..seats).collect();
    while !playing.is_empty() {
        let before = table.ledger.len();
        for seat in playing.clone() {
            table.refresh()?;
            commentary.follow(&table)?;
            if table.step_bot(seat)? == Step::Finished {
                playing.retain(|&other| other != seat);
            }
        }
        if table.ledger.len() == before && !playing.is_empty() {
            thread::park_timeout(table.poll());
        }
    }
    commentary.conclude(&table)?;
    if options.json {
        writeln!(io::stdout(), "{}", summary(&table)?)?;
    }
    Ok(())
}

struct Commentary<G: Playable> {
    out: Box<dyn Write>,
    gallery: Option<Gallery<G>>,
    names: Vec<String>,
    /// The lines of the story, and the transactions, that have been printed.
    told: usize,
    shown: usize,
}

impl<G: Playable> Commentary<G> {
    /// Prints what is new, with each transaction's cost beside what it did.
    fn follow(&mut self, table: &Table<G>) -> Result<()> {
        let views: Vec<&G::View> = table.drivers.iter().filter_map(Driver::view).collect();
        let story = G::Lines::story(&views, &self.names);
        let mut news = story.iter().skip(self.told);
        if G::SIDE_BY_SIDE {
            self.told = story.len();
            return match &mut self.gallery {
                Some(gallery) => {
                    gallery.show(news, &views, &self.names, report::totals(&table.ledger))
                }
                None => Ok(news.try_for_each(|line| writeln!(self.out, "{line}"))?),
            };
        }
        // A relayed move shows only once all have signed for it.
        let is_unsigned = |driver: &Driver<G>| {
            let record = driver.record();
            record.is_in_channel() && record.current.iter().any(|round| !round.moves.is_empty())
        };
        if table.drivers.iter().any(is_unsigned) {
            return Ok(());
        }
        for (seat, sent) in &table.ledger[self.shown..] {
            let told = matches!(sent.action, Action::Move | Action::Relay)
                .then(|| news.next().cloned())
                .flatten();
            let name = &self.names[usize::from(*seat)];
            let text = told.unwrap_or_else(|| format!("{name} {}.", report::action(sent.action)));
            writeln!(self.out, "{text:40}{}", report::cost(sent))?;
        }
        news.try_for_each(|line| writeln!(self.out, "{line}"))?;
        (self.told, self.shown) = (story.len(), table.ledger.len());
        Ok(())
    }

    fn conclude(&mut self, table: &Table<G>) -> Result<()> {
        self.gallery.take().map(Gallery::close).transpose()?;
        let views = self.names.iter().zip(table.drivers.iter().filter_map(Driver::view));
        let mut pictures: Vec<String> =
            views.map(|(name, view)| format!("{name}\n{}", G::Lines::picture(view))).collect();
        if G::SIDE_BY_SIDE {
            pictures = gallery::side_by_side(&pictures);
        }
        pictures.iter().try_for_each(|picture| writeln!(self.out, "\n{picture}"))?;
        let outcome = report::outcome(table.drivers[0].record(), &self.names);
        Ok(writeln!(self.out, "\n{}\n{}", outcome.join("\n"), report::totals(&table.ledger))?)
    }
}

fn summary<G: Playable>(table: &Table<G>) -> Result<Value> {
    let (record, invitation) = (table.drivers[0].record(), table.drivers[0].invitation());
    let ending = record.ending.context("the match has not ended")?;
    let log = table.ledger.iter().map(|(seat, sent)| {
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
        "proofs": report::total_proofs(&table.ledger),
        "transactions": report::total_transactions(&table.ledger),
        "gas": report::total_gas(&table.ledger),
        "arena": invitation.arena.to_string(),
        "match": record.terms.id().to_string(),
        "payouts": record.players.iter().map(|&p| record.paid(p).to_string()).collect::<Vec<_>>(),
        "log": log.collect::<Vec<_>>(),
    }))
}
