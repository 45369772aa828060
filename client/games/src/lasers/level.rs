//! A puzzle with its title, its hint and its author's solution.

use fogbound_circuits::lasers::{Grid, Puzzle};
use fogbound_core::text::printable;

/// A puzzle, with what its file says besides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// The puzzle's title, which is safe to print.
    pub title: String,
    /// A hint for solvers, which is safe to print and is not published.
    pub hint: String,
    /// The board and the pieces to place, which are published.
    pub puzzle: Puzzle,
    /// The author's solution, which has been checked.
    pub solution: Option<Grid>,
}

impl Level {
    /// Makes a level of somebody else's puzzle, whose title may hold anything.
    pub fn new(title: &str, puzzle: Puzzle) -> Self {
        Self { title: printable(title), hint: String::new(), puzzle, solution: None }
    }
}
