//! A puzzle with its title, its hint and its author's solution.

use fogbound_circuits::lasers::{Grid, Kind, Puzzle, Square};
use fogbound_core::text::printable;

/// The most bytes that the contract allows in a title.
pub(super) const LONGEST_TITLE: usize = 64;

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

    /// The columns and rows, without the walls that fill up a small board.
    pub fn size(&self) -> (u8, u8) {
        let open = Square::all().filter(|&square| self.puzzle.grid[square].kind != Kind::Wall);
        open.fold((1, 1), |(width, height), square| {
            (width.max(square.column() + 1), height.max(square.row() + 1))
        })
    }

    /// The squares within [`Self::size`], row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let (width, height) = self.size();
        squares_within(width, height)
    }
}

/// The squares of a board of this size, row by row.
pub(super) fn squares_within(width: u8, height: u8) -> impl Iterator<Item = Square> + Clone {
    Square::all().filter(move |square| square.column() < width && square.row() < height)
}

/// Names a kind of piece that every board needs and this one lacks.
pub(super) fn missing_kind(grid: &Grid) -> Option<Kind> {
    let is_there = |kind| Square::all().any(|square| grid[square].kind == kind);
    [Kind::Source, Kind::Target].into_iter().find(|&kind| !is_there(kind))
}
