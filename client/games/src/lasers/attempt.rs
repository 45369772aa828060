//! A puzzle while it is being solved.

use fogbound_circuits::lasers::{Flaw, Grid, Inventory, Kind, Light, Misplaced, Piece, Square};

use super::level::Level;
use super::notation;

/// A puzzle, with the pieces that a player has put on it so far. Errors say why in a phrase.
#[derive(Clone)]
pub struct Attempt {
    /// What is being solved.
    pub level: Level,
    grid: Grid,
}

impl Attempt {
    /// Starts an attempt, with no piece placed.
    pub fn new(level: Level) -> Self {
        Self { grid: level.puzzle.grid, level }
    }

    /// Every piece, fixed or placed.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The columns and rows, without the walls that fill up a small board.
    pub fn size(&self) -> (u8, u8) {
        let open =
            Square::all().filter(|&square| self.level.puzzle.grid[square].kind != Kind::Wall);
        open.fold((1, 1), |(width, height), square| {
            (width.max(square.column() + 1), height.max(square.row() + 1))
        })
    }

    /// The squares within [`Self::size`], row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let (width, height) = self.size();
        Square::all().filter(move |square| square.column() < width && square.row() < height)
    }

    /// Whether the piece on a square is the player's.
    pub fn is_placed(&self, square: Square) -> bool {
        self.grid[square] != self.level.puzzle.grid[square]
    }

    /// The pieces not yet placed.
    pub fn spare(&self) -> Inventory {
        self.level.puzzle.spare(&self.grid).unwrap_or_default()
    }

    /// Puts a piece down, in place of any of the player's own.
    pub fn place(&mut self, square: Square, piece: Piece) -> Result<(), String> {
        if self.level.puzzle.grid[square].kind != Kind::Empty {
            return Err(Misplaced::Fixed(square).to_string());
        }
        let mut grid = self.grid;
        grid[square] = piece;
        if self.level.puzzle.spare(&grid).is_err() {
            return Err(format!("there is no {} left", notation::name(piece)));
        }
        self.grid = grid;
        Ok(())
    }

    /// Puts down all of a list such as `mirror C3 ne, red filter D1`, or none of it.
    pub fn place_all(&mut self, placements: &str) -> Result<(), String> {
        let mut after = self.clone();
        for item in notation::items(placements) {
            let (square, piece) = notation::read_placement(item)?;
            after.place(square, piece)?;
        }
        *self = after;
        Ok(())
    }

    /// Turns one of the player's pieces clockwise.
    pub fn turn(&mut self, square: Square, eighths: u8) -> Result<(), String> {
        let piece = self.own(square)?;
        piece.facing = piece.facing.turned(if piece.kind.has_facing() { eighths } else { 0 });
        Ok(())
    }

    /// Takes back one of the player's pieces.
    pub fn remove(&mut self, square: Square) -> Result<(), String> {
        *self.own(square)? = Piece::default();
        Ok(())
    }

    fn own(&mut self, square: Square) -> Result<&mut Piece, String> {
        self.is_placed(square)
            .then_some(&mut self.grid[square])
            .ok_or(format!("you have no piece on {square}"))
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
