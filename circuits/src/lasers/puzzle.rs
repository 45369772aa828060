//! A puzzle's squares, grid and inventory, and the numbers that stand for them.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use ark_bn254::Fr;
use ark_ff::{BigInteger, PrimeField};

use super::piece::{Colour, Kind, Piece, Side};

/// The number of squares along each edge. A smaller board is filled up with walls.
pub const SIDE: u8 = 12;
/// The most of one piece that an inventory holds.
pub const MOST_OF_A_PIECE: u8 = (1 << COUNT_BITS) - 1;

pub(super) const SQUARES: usize = SIDE as usize * SIDE as usize;
pub(super) const SQUARES_IN_A_WORD: usize = 24;
/// The number of bits in an inventory's count of one piece. A count and the pieces on all squares
/// together still fit a byte.
pub(super) const COUNT_BITS: usize = 6;
/// The kinds that an inventory counts after its filters, which have a slot for each colour.
pub(super) const PLAIN_STOCK: [Kind; 5] =
    [Kind::Mirror, Kind::Splitter, Kind::Scatterer, Kind::Prism, Kind::Wall];
pub(super) const FILTER_SLOTS: usize = 8;
pub(super) const SLOTS: usize = FILTER_SLOTS + PLAIN_STOCK.len();

/// A square, named from A1 at the top left to L12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square in this column and row, both counted from zero.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < SIDE && row < SIDE).then(|| Self(row * SIDE + column))
    }

    /// Every square, row by row.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..SQUARES as u8).map(Self)
    }

    /// The square's place in [`Self::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The square's column, counted from zero.
    pub fn column(self) -> u8 {
        self.0 % SIDE
    }

    /// The square's row, counted from zero.
    pub fn row(self) -> u8 {
        self.0 / SIDE
    }

    /// The square across one of this square's sides, unless that is off the board.
    pub fn beyond(self, side: Side) -> Option<Self> {
        const STEPS: [i8; 8] = [0, 1, 1, 1, 0, -1, -1, -1];
        let [right, down] = [side, side.turned(6)].map(|side| STEPS[side.index()]);
        Self::new(self.column().checked_add_signed(right)?, self.row().checked_add_signed(down)?)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", char::from(b'A' + self.column()), self.row() + 1)
    }
}

impl FromStr for Square {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        Self::all().find(|square| square.to_string().eq_ignore_ascii_case(text)).ok_or(())
    }
}

/// The piece on each square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid([Piece; SQUARES]);

impl Grid {
    /// Makes a grid with a plain piece of this kind on every square.
    pub fn of(kind: Kind) -> Self {
        Self([Piece::plain(kind); SQUARES])
    }

    /// Packs the codes of the pieces, 24 to a field element and the first lowest.
    pub fn words(&self) -> [Fr; 6] {
        let shift = Fr::from(1 << Piece::BITS);
        let word = |pieces: &[Piece]| {
            pieces
                .iter()
                .rev()
                .fold(Fr::default(), |high, piece| high * shift + Fr::from(piece.code()))
        };
        std::array::from_fn(|at| word(&self.0[at * SQUARES_IN_A_WORD..][..SQUARES_IN_A_WORD]))
    }

    /// Unpacks a grid from its [`Self::words`], or returns `None` if they are no grid's.
    pub fn from_words(words: [Fr; 6]) -> Option<Self> {
        let mut grid = Self::of(Kind::Empty);
        let integers = words.map(Fr::into_bigint);
        for (at, piece) in grid.0.iter_mut().enumerate() {
            let word = integers[at / SQUARES_IN_A_WORD];
            let first = at % SQUARES_IN_A_WORD * Piece::BITS;
            *piece = Piece::from_code(
                (0..Piece::BITS).map(|bit| u16::from(word.get_bit(first + bit)) << bit).sum(),
            )?;
        }
        (grid.words() == words).then_some(grid)
    }
}

impl Index<Square> for Grid {
    type Output = Piece;

    fn index(&self, square: Square) -> &Piece {
        &self.0[square.index()]
    }
}

impl IndexMut<Square> for Grid {
    fn index_mut(&mut self, square: Square) -> &mut Piece {
        &mut self.0[square.index()]
    }
}

/// How many of each piece a solver may place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inventory([u8; SLOTS]);

impl Inventory {
    /// Every piece that an inventory can hold.
    pub fn catalogue() -> impl Iterator<Item = Piece> + Clone {
        let filters = Colour::all().map(|colour| Piece { colour, ..Piece::plain(Kind::Filter) });
        PLAIN_STOCK.into_iter().map(Piece::plain).chain(filters)
    }

    fn slot(piece: Piece) -> Option<usize> {
        match piece.kind {
            Kind::Filter => Some(piece.colour.bits().into()),
            kind => PLAIN_STOCK.iter().position(|&plain| plain == kind).map(|at| FILTER_SLOTS + at),
        }
    }

    /// The number of such pieces held, however `piece` faces.
    pub fn count(&self, piece: Piece) -> u8 {
        Self::slot(piece).map_or(0, |slot| self.0[slot])
    }

    /// Returns the inventory with `change` more of a piece, or `None` if that piece cannot be held
    /// or its count would be out of range.
    pub fn with(mut self, piece: Piece, change: i8) -> Option<Self> {
        let count = &mut self.0[Self::slot(piece)?];
        *count = count.checked_add_signed(change).filter(|&count| count <= MOST_OF_A_PIECE)?;
        Some(self)
    }

    /// The pieces of which the inventory has at least one.
    pub fn pieces(self) -> impl Iterator<Item = Piece> + Clone {
        Self::catalogue().filter(move |&piece| self.count(piece) > 0)
    }

    /// Packs the inventory into a byte for each count.
    pub fn code(self) -> u128 {
        self.0.iter().rev().fold(0, |high, &count| high << 8 | u128::from(count))
    }

    /// Unpacks an inventory from its [`Self::code`], or returns `None` if that is no inventory's.
    pub fn from_code(code: u128) -> Option<Self> {
        let count = |piece| Some((code >> (8 * Self::slot(piece)?)) as i8);
        let inventory = Self::catalogue()
            .try_fold(Self::default(), |so_far, piece| so_far.with(piece, count(piece)?))?;
        (inventory.code() == code).then_some(inventory)
    }
}

/// Why a grid is not an attempt at a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Misplaced {
    #[error("{0} holds a fixed piece, or is off the board")]
    Fixed(Square),
    #[error("there is no such piece left")]
    NoneLeft,
}

/// A puzzle as its author publishes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The fixed pieces.
    pub grid: Grid,
    /// The pieces to place.
    pub inventory: Inventory,
}

impl Puzzle {
    /// The pieces left over, if `attempt` is this grid with pieces from the inventory on empty squares.
    pub fn spare(&self, attempt: &Grid) -> Result<Inventory, Misplaced> {
        let mut changed = Square::all().filter(|&square| attempt[square] != self.grid[square]);
        changed.try_fold(self.inventory, |left, square| match self.grid[square].kind {
            Kind::Empty => left.with(attempt[square], -1).ok_or(Misplaced::NoneLeft),
            _ => Err(Misplaced::Fixed(square)),
        })
    }
}
