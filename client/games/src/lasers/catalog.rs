//! What a list of published puzzles holds, and what it says of each author's proof.

use std::cell::LazyCell;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::board::Board;
use super::posting::Posting;
use super::solved::Notary;

/// How many puzzles one list shows.
const PAGE: u64 = 20;

/// The numbers of the newest puzzles that one list shows, out of `count` and below `before`.
pub fn page_of_numbers(count: u64, before: Option<u64>) -> Range<u64> {
    let end = count.saturating_add(1).min(before.unwrap_or(u64::MAX));
    end.saturating_sub(PAGE).max(1)..end
}

/// What shows that a published puzzle can be solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Solvable {
    /// Its author's proof holds.
    Proven,
    /// Its author sent no proof, or a false one.
    Unproven,
    /// The node does not give the author's proof.
    Unknown,
}

impl Solvable {
    /// Checks the author's proof of the puzzle with this number. The notary is set up only if there is a proof.
    pub async fn check(
        board: &Board,
        number: u64,
        posting: &Posting,
        notary: &LazyCell<Notary>,
    ) -> Self {
        let Ok(Some(proof)) = board.authors_proof(number, posting).await else {
            return Self::Unknown;
        };
        let level = posting.level.as_ref().filter(|_| !proof.is_empty());
        let author = posting.terms.author;
        let holds = level.is_some_and(|level| notary.shows_solvable(&level.puzzle, &proof, author));
        if holds { Self::Proven } else { Self::Unproven }
    }
}
