//! The plain simulator: light is followed from its sources, and there is no other.

use super::piece::{Colour, Kind, Side};
use super::puzzle::{Grid, Puzzle, SQUARES, Square};

/// Why a grid is not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Light enters this bomb.
    Bomb(Square),
    /// This target gets this colour, which is not its own.
    Target(Square, Colour),
}

/// The light that leaves each square at each side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Light([[Colour; 8]; SQUARES]);

impl Light {
    /// Traces all the light on a grid from its sources.
    pub fn on(grid: &Grid) -> Self {
        let mut light = Self([[Colour::DARK; 8]; SQUARES]);
        let sources = Square::all().filter(|&square| grid[square].kind == Kind::Source);
        for (source, part) in sources.flat_map(|source| Colour::PARTS.map(|part| (source, part))) {
            if !grid[source].colour.has(part) {
                continue;
            }
            let mut beams = vec![(source, grid[source].facing)];
            while let Some((square, side)) = beams.pop() {
                let leaving = &mut light.0[square.index()][side.index()];
                if !std::mem::replace(leaving, leaving.mixed(part)).has(part)
                    && let Some(next) = square.beyond(side)
                {
                    beams.extend(grid[next].exits(side.opposite(), part).map(|exit| (next, exit)));
                }
            }
        }
        light
    }

    /// The light that leaves a square at one side.
    pub fn leaving(&self, square: Square, side: Side) -> Colour {
        self.0[square.index()][side.index()]
    }

    /// The light that enters a square at one side.
    pub fn entering(&self, square: Square, side: Side) -> Colour {
        square.beyond(side).map_or(Colour::DARK, |from| self.leaving(from, side.opposite()))
    }

    /// The mix of all the light that enters a square.
    pub fn at(&self, square: Square) -> Colour {
        Side::all().map(|side| self.entering(square, side)).fold(Colour::DARK, Colour::mixed)
    }

    /// Lists the bombs and targets that keep `grid` from being solved.
    pub fn flaws(&self, grid: &Grid) -> impl Iterator<Item = Flaw> {
        Square::all().filter_map(|square| match grid[square].kind {
            Kind::Bomb if self.at(square) != Colour::DARK => Some(Flaw::Bomb(square)),
            Kind::Target if self.at(square) != grid[square].colour => {
                Some(Flaw::Target(square, self.at(square)))
            }
            _ => None,
        })
    }
}

impl Puzzle {
    /// Whether `attempt` is a solution.
    pub fn is_solved_by(&self, attempt: &Grid) -> bool {
        self.spare(attempt).is_ok() && Light::on(attempt).flaws(attempt).next().is_none()
    }
}
