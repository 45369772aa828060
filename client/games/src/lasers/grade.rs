//! How hard a generated puzzle is.

use std::fmt;
use std::ops::Range;

/// A grade of generated puzzles. Each has a number of pieces without which no solution exists, and a
/// range for the tries that the solver takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for its grade")]
pub enum Grade {
    Easy,
    Medium,
    Hard,
}

impl Grade {
    /// Every grade, from the easiest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// The grade's name, in lower case.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }

    /// The grade with this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|grade| grade.name().eq_ignore_ascii_case(name))
    }

    /// The fewest pieces that solve a puzzle of this grade. It gives just so many.
    pub fn pieces(self) -> usize {
        [3, 4, 5][self as usize]
    }

    /// How many pieces the solver tries before it has solved a puzzle of this grade.
    pub fn tries(self) -> Range<u64> {
        match self {
            Self::Easy => 500..5_000,
            Self::Medium => 10_000..60_000,
            Self::Hard => 120_000..600_000,
        }
    }

    /// The columns and rows of the board. The largest fits a terminal of 80x24.
    pub(super) fn size(self) -> (u8, u8) {
        [(7, 5), (8, 7), (10, 8)][self as usize]
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
