//! A solver. It follows the light, and decides each empty square when light first reaches it. No
//! later decision can take light back, so a lit bomb or a wrong colour ends a branch at once.

use fogbound_circuits::lasers::{Colour, Grid, Inventory, Kind, Piece, Puzzle, Side, Square};

/// How many pieces a search may try, which is a few seconds' worth.
pub const MOST_TRIES: u64 = 10_000_000;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Search {
    /// This solution has as few pieces as any.
    Solved(Box<Grid>),
    /// There is no solution.
    Impossible,
    /// There is no solution with fewer than this many pieces, and the search gave up.
    TooHard(usize),
}

#[derive(Clone)]
struct Branch {
    grid: Grid,
    spare: Inventory,
    /// For each square, a bit for each part of the light that has entered at each side.
    entered: [u32; 144],
    /// Light that is about to enter a square: the side, and its place in [`Colour::PARTS`].
    arriving: Vec<(Square, Side, u8)>,
}

struct Effort {
    tries_left: u64,
    /// Whether the limit on pieces ever stood in the way.
    was_limited: bool,
    /// The squares of the puzzle's targets.
    targets: Vec<Square>,
}

/// Looks for a solution with no pieces, then with one, and so on.
pub fn search(puzzle: &Puzzle) -> Search {
    search_within(puzzle, MOST_TRIES).0
}

/// Searches with a limit on the pieces that are tried, and also gives how many were.
///
/// The generator grades puzzles by that count, and mends them by the solution that is found first. So a
/// change to the order of the search changes the puzzle of every seed and day.
pub fn search_within(puzzle: &Puzzle, most_tries: u64) -> (Search, u64) {
    let targets =
        Square::all().filter(|&square| puzzle.grid[square].kind == Kind::Target).collect();
    let mut effort = Effort { tries_left: most_tries, was_limited: true, targets };
    let found = deepen(puzzle, &mut effort);
    (found, most_tries - effort.tries_left)
}

fn deepen(puzzle: &Puzzle, effort: &mut Effort) -> Search {
    let mut start = Branch {
        grid: puzzle.grid,
        spare: puzzle.inventory,
        entered: [0; 144],
        arriving: Vec::new(),
    };
    for square in Square::all().filter(|&square| puzzle.grid[square].kind == Kind::Source) {
        let Piece { facing, colour, .. } = puzzle.grid[square];
        for part in (0..3).filter(|&part| colour.has(Colour::PARTS[usize::from(part)])) {
            start.leave(square, facing, part);
        }
    }
    for pieces in 0.. {
        if !std::mem::take(&mut effort.was_limited) {
            break;
        }
        match start.clone().follow(pieces, effort) {
            Some(grid) => return Search::Solved(Box::new(grid)),
            None if effort.tries_left == 0 => return Search::TooHard(pieces),
            None => {}
        }
    }
    Search::Impossible
}

impl Branch {
    fn leave(&mut self, square: Square, side: Side, part: u8) {
        self.arriving.extend(square.beyond(side).map(|next| (next, side.opposite(), part)));
    }

    fn follow(mut self, pieces: usize, effort: &mut Effort) -> Option<Grid> {
        while let Some(&(square, side, part)) = self.arriving.last() {
            if self.grid[square].kind == Kind::Empty
                && self.entered[square.index()] == 0
                && let Some(solution) = self.try_pieces(square, pieces, effort)
            {
                return Some(solution);
            }
            self.arriving.pop();
            let piece = self.grid[square];
            let colour = Colour::PARTS[usize::from(part)];
            if piece.kind == Kind::Bomb || (piece.kind == Kind::Target && !piece.colour.has(colour))
            {
                return None;
            }
            let entered = &mut self.entered[square.index()];
            let bit = 1 << (8 * usize::from(part) + side.index());
            if std::mem::replace(entered, *entered | bit) & bit == 0 {
                for exit in piece.exits(side, colour) {
                    self.leave(square, exit, part);
                }
            }
        }
        let is_lit = |square: Square| {
            let [red, green, blue, _] =
                self.entered[square.index()].to_le_bytes().map(|sides| u8::from(sides != 0));
            self.grid[square].colour.bits() == red | green << 1 | blue << 2
        };
        effort.targets.iter().copied().all(is_lit).then_some(self.grid)
    }

    fn try_pieces(&self, square: Square, pieces: usize, effort: &mut Effort) -> Option<Grid> {
        if pieces == 0 {
            effort.was_limited |= self.spare != Inventory::default();
            return None;
        }
        for stock in self.spare.pieces() {
            for facing in Side::all().take(if stock.kind.has_facing() { 8 } else { 1 }) {
                effort.tries_left = effort.tries_left.checked_sub(1)?;
                let mut branch = Self { spare: self.spare.with(stock, -1)?, ..self.clone() };
                branch.grid[square] = Piece { facing, ..stock };
                if let Some(solution) = branch.follow(pieces - 1, effort) {
                    return Some(solution);
                }
            }
        }
        None
    }
}
