//! Published puzzles, as `fog lasers list` prints them.

use std::cell::LazyCell;

use anyhow::Result;
use fogbound_games::lasers::{Board, Notary, Posting, Solvable};
use pollster::FutureExt;
use serde_json::{Value, json};
use verifier_gen::progress::{Progress, with_bar};

use crate::cli::say;

/// A published puzzle with its number.
pub struct Entry {
    pub number: u64,
    pub posting: Posting,
    pub solvable: Solvable,
}

/// Checks the author's proof of each numbered puzzle.
pub fn check(board: &Board, postings: Vec<(u64, Posting)>) -> Vec<Entry> {
    let notary: LazyCell<Notary> = LazyCell::new(Notary::default);
    let total = postings.len();
    with_bar("puzzles", |report| {
        let entry = |(done, (number, posting)): (usize, (u64, Posting))| {
            report(Progress { step: "checking their authors' proofs", done, total });
            let solvable = Solvable::check(board, number, &posting, &notary).block_on();
            Entry { number, posting, solvable }
        };
        postings.into_iter().enumerate().map(entry).collect()
    })
}

/// Numbered puzzles as a JSON list, at the Unix time `now`.
pub fn to_json(entries: &[Entry], now: u64) -> Value {
    let entry = |Entry { number, posting, solvable }: &Entry| {
        json!({
            "number": number,
            "title": posting.title(),
            "author": posting.terms.author,
            "bounty": posting.terms.bounty.to_string(),
            "expiry": posting.terms.expiry.to::<u64>(),
            "status": posting.status(now),
            "solvable": (*solvable != Solvable::Unknown).then_some(*solvable == Solvable::Proven),
            "solved": posting.solved,
            "solvers": posting.solvers,
        })
    };
    entries.iter().map(entry).collect()
}

/// Prints numbered puzzles for a person.
pub fn show(entries: &[Entry], now: u64) -> Result<()> {
    for Entry { number, posting, solvable } in entries {
        say(format!("{number}  {:?}  {}", posting.title(), posting.status(now)))?;
        say(format!("  by {}", posting.terms.author))?;
        say(match solvable {
            Solvable::Proven => "  it can be solved: its author's proof holds",
            Solvable::Unproven => "  it may have no solution: its author gave no proof that holds",
            Solvable::Unknown => {
                "  this node does not give its author's proof that it can be solved"
            }
        })?;
        for solver in &posting.solvers {
            say(format!("  solved by {solver}"))?;
        }
        let more = posting.solved.saturating_sub(posting.solvers.len() as u64);
        if more > 0 {
            say(format!("  and {more} more"))?;
        }
    }
    Ok(())
}
