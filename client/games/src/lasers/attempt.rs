//! A puzzle while it is being solved.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use fogbound_circuits::lasers::{
    Colour, Flaw, Grid, Inventory, Kind, Light, Misplaced, Piece, Side, Square,
};
use fogbound_core::units::{clock_face, counted};
use serde::{Deserialize, Serialize};

use super::level::Level;
use super::notation;

/// How many changes can be undone.
const LONGEST_HISTORY: usize = 1000;

/// What an attempt has taken. Of two, the lesser is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    /// The player's pieces on the board.
    pub pieces: usize,
    /// The changes that were made, with those that were undone.
    pub moves: usize,
    /// The time that was spent.
    pub seconds: u32,
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = counted(self.pieces, "piece");
        let moves = counted(self.moves, "move");
        write!(out, "{pieces}, {moves}, {}", clock_face(Duration::from_secs(self.seconds.into())))
    }
}

/// A puzzle, with the pieces that a player has put on it so far. Errors say why in a phrase.
#[derive(Clone)]
pub struct Attempt {
    /// What is being solved.
    pub level: Level,
    /// The time that the player has spent on it, which the front end counts.
    pub seconds: u32,
    grid: Grid,
    /// The grid before each change that can be undone, the latest last.
    history: VecDeque<Grid>,
    moves: usize,
}

impl Attempt {
    /// Starts an attempt, with no piece placed.
    pub fn new(level: Level) -> Self {
        Self { grid: level.puzzle.grid, level, seconds: 0, history: VecDeque::new(), moves: 0 }
    }

    /// Goes on with an attempt that was put aside. Pieces that do not fit the puzzle give a fresh one.
    pub fn resume(level: Level, placements: &str, moves: usize, seconds: u32) -> Self {
        let fresh = Self::new(level);
        match fresh.grid_with_all(placements) {
            Ok(grid) => Self { grid, moves, seconds, ..fresh },
            Err(_) => fresh,
        }
    }

    /// Every piece, fixed or placed.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The columns and rows, without the walls that fill up a small board.
    pub fn size(&self) -> (u8, u8) {
        self.level.size()
    }

    /// The squares within [`Self::size`], row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        self.level.squares()
    }

    /// Whether the piece on a square is the player's.
    pub fn is_placed(&self, square: Square) -> bool {
        self.grid[square] != self.level.puzzle.grid[square]
    }

    /// The pieces not yet placed.
    pub fn spare(&self) -> Inventory {
        self.level.puzzle.spare(&self.grid).unwrap_or_default()
    }

    /// What the attempt has taken so far.
    pub fn figures(&self) -> Figures {
        let pieces = self.squares().filter(|&square| self.is_placed(square)).count();
        Figures { pieces, moves: self.moves, seconds: self.seconds }
    }

    /// Puts a piece down, in place of any of the player's own.
    pub fn place(&mut self, square: Square, piece: Piece) -> Result<(), String> {
        self.change_to(self.grid_with(self.grid, square, piece)?);
        Ok(())
    }

    /// Puts down all of a list such as `mirror C3 ne, red filter D1`, or none of it.
    pub fn place_all(&mut self, placements: &str) -> Result<(), String> {
        self.change_to(self.grid_with_all(placements)?);
        Ok(())
    }

    /// Turns a piece so that it would send on the light that enters a square, if any facing does.
    pub fn facing_the_light(&self, square: Square, piece: Piece) -> Piece {
        let light = Light::on(&self.grid);
        let ways_on = |piece: &Piece| {
            let beams = Side::all().flat_map(|side| Colour::PARTS.map(|part| (side, part)));
            let lit = beams.filter(|&(side, part)| light.entering(square, side).has(part));
            lit.flat_map(|(side, part)| piece.exits(side, part).filter(move |&exit| exit != side))
                .count()
        };
        piece_facings(piece).min_by_key(|piece| Reverse(ways_on(piece))).unwrap_or(piece)
    }

    /// Turns one of the player's pieces clockwise.
    pub fn turn(&mut self, square: Square, eighths: u8) -> Result<(), String> {
        let piece = self.own(square)?;
        let facing = piece.facing.turned(if piece.kind.has_facing() { eighths } else { 0 });
        self.place(square, Piece { facing, ..piece })
    }

    /// Moves one of the player's pieces. It changes places with any of the player's own that stands there.
    pub fn shift(&mut self, from: Square, to: Square) -> Result<(), String> {
        let piece = self.own(from)?;
        let mut grid = self.grid;
        grid[from] = self.own(to).unwrap_or_default();
        self.change_to(self.grid_with(grid, to, piece)?);
        Ok(())
    }

    /// Takes back one of the player's pieces.
    pub fn remove(&mut self, square: Square) -> Result<(), String> {
        self.own(square)?;
        self.place(square, Piece::default())
    }

    /// Takes back all of the player's pieces. That can be undone too.
    pub fn reset(&mut self) {
        self.change_to(self.level.puzzle.grid);
    }

    /// Whether there is a change to undo.
    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    /// Takes back the last change.
    pub fn undo(&mut self) -> Result<(), String> {
        self.grid = self.history.pop_back().ok_or("there is nothing to undo")?;
        Ok(())
    }

    fn change_to(&mut self, grid: Grid) {
        if grid == self.grid {
            return;
        }
        if self.history.len() == LONGEST_HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(std::mem::replace(&mut self.grid, grid));
        self.moves = self.moves.saturating_add(1);
    }

    fn grid_with(&self, mut grid: Grid, square: Square, piece: Piece) -> Result<Grid, String> {
        if self.level.puzzle.grid[square].kind != Kind::Empty {
            return Err(Misplaced::Fixed(square).to_string());
        }
        grid[square] = piece;
        match self.level.puzzle.spare(&grid) {
            Ok(_) => Ok(grid),
            Err(_) => Err(format!("there is no {} left", notation::name(piece))),
        }
    }

    fn grid_with_all(&self, placements: &str) -> Result<Grid, String> {
        notation::items(placements).try_fold(self.grid, |grid, item| {
            let (square, piece) = notation::read_placement(item)?;
            self.grid_with(grid, square, piece)
        })
    }

    fn own(&self, square: Square) -> Result<Piece, String> {
        let piece = self.is_placed(square).then_some(self.grid[square]);
        piece.ok_or(format!("you have no piece on {square}"))
    }

    /// The grid, if it solves the puzzle.
    pub fn solution(&self) -> Option<Grid> {
        self.level.puzzle.is_solved_by(&self.grid).then_some(self.grid)
    }

    /// Says what is still wrong, or else `solved`.
    pub fn status(&self) -> String {
        let describe = |flaw| match flaw {
            Flaw::Bomb(square) => format!("the bomb at {square} is lit"),
            Flaw::Target(square, colour) => {
                format!(
                    "the {} at {square} is {}",
                    notation::name(self.grid[square]),
                    notation::colour_name(colour)
                )
            }
        };
        let flaws: Vec<String> = Light::on(&self.grid).flaws(&self.grid).map(describe).collect();
        if flaws.is_empty() { "solved".to_owned() } else { flaws.join(", ") }
    }
}

/// Each way in which a piece can stand, clockwise from north.
pub(super) fn piece_facings(piece: Piece) -> impl Iterator<Item = Piece> {
    let ways = if piece.kind.has_facing() { 8 } else { 1 };
    Side::all().take(ways).map(move |facing| Piece { facing, ..piece })
}
