//! Published puzzles, as `fog lasers list` prints them.

use anyhow::Result;
use fogbound_games::lasers::Posting;
use serde_json::{Value, json};

use crate::cli::say;

/// Numbered puzzles as a JSON list, at the Unix time `now`.
pub fn to_json(postings: &[(u64, Posting)], now: u64) -> Value {
    let entry = |(number, posting): &(u64, Posting)| {
        json!({
            "number": number,
            "title": posting.title(),
            "author": posting.terms.author,
            "bounty": posting.terms.bounty.to_string(),
            "expiry": posting.terms.expiry.to::<u64>(),
            "status": posting.status(now),
            "solved": posting.solved,
            "solvers": posting.solvers,
        })
    };
    postings.iter().map(entry).collect()
}

/// Prints numbered puzzles for a person.
pub fn show(postings: &[(u64, Posting)], now: u64) -> Result<()> {
    for (number, posting) in postings {
        say(format!("{number}  {:?}  {}", posting.title(), posting.status(now)))?;
        say(format!("  by {}", posting.terms.author))?;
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
