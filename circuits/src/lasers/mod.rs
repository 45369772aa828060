//! Laser puzzles: the plain rules, and the proof that a puzzle has a solution.

mod light;
mod piece;
mod puzzle;
mod solution;
mod strength;

pub use light::{Flaw, Light};
pub use piece::{Colour, Kind, Piece, Side};
pub use puzzle::{Grid, Inventory, MOST_OF_A_PIECE, Misplaced, Puzzle, SIDE, Square};
pub use solution::Solution;
