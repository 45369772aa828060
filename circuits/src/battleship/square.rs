//! The squares of a board, and their names.

use std::fmt;
use std::str::FromStr;

/// The number of rows, and of columns.
pub const SIDE: u8 = 10;

/// A square of the board. Its name is a column letter and a row number, from A1 to J10.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in this column and row, both counted from zero.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < SIDE && row < SIDE).then(|| Self(row * SIDE + column))
    }

    /// The square with this [`Self::index`].
    pub fn from_index(index: u8) -> Option<Self> {
        (index < SIDE * SIDE).then_some(Self(index))
    }

    /// Every square, row by row.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..SIDE * SIDE).map(Self)
    }

    /// The square's place in [`Self::all`].
    pub fn index(self) -> u8 {
        self.0
    }

    /// The square's column, counted from zero.
    pub fn column(self) -> u8 {
        self.0 % SIDE
    }

    /// The square's row, counted from zero.
    pub fn row(self) -> u8 {
        self.0 / SIDE
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{}{}", char::from(b'A' + self.column()), self.row() + 1))
    }
}

/// Why some text names no square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ParseSquareError {
    #[error("a square is a letter and a number, such as B7")]
    Shape,
    #[error("columns run from A to J")]
    Column,
    #[error("rows run from 1 to 10")]
    Row,
}

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut characters = text.trim().chars();
        let letter = characters.next().filter(char::is_ascii_alphabetic);
        let letter = letter.ok_or(ParseSquareError::Shape)?.to_ascii_uppercase();
        let digits = characters.as_str().trim_start();
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(ParseSquareError::Shape);
        }
        let row = digits.parse().ok().filter(|row| (1..=SIDE).contains(row));
        let row: u8 = row.ok_or(ParseSquareError::Row)?;
        Self::new(letter as u8 - b'A', row - 1).ok_or(ParseSquareError::Column)
    }
}
