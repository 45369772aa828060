//! Ships, and the rules for placing a fleet of them.

use rand::Rng;
use rand::seq::SliceRandom;

use super::square::Square;

/// The number of ships in either fleet.
pub const SHIPS: usize = 5;

/// Which ships a match is played with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FleetKind {
    /// The fleet with ships of lengths 5, 4, 3, 3 and 2.
    #[default]
    Classic = 0,
    /// The fleet with ships of lengths 5, 4, 3, 2 and 1.
    Ladder = 1,
}

impl FleetKind {
    /// The ships' lengths, in the order of placing.
    pub const fn lengths(self) -> [u8; SHIPS] {
        match self {
            Self::Classic => [5, 4, 3, 3, 2],
            Self::Ladder => [5, 4, 3, 2, 1],
        }
    }

    /// The kind whose discriminant is `code`.
    pub fn from_code(code: u8) -> Option<Self> {
        [Self::Classic, Self::Ladder].get(usize::from(code)).copied()
    }
}

/// Which way a ship runs from its bow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// The ship runs to the right.
    #[default]
    Across = 0,
    /// The ship runs towards higher row numbers.
    Down = 1,
}

/// A ship that lies wholly on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ship {
    bow: Square,
    direction: Direction,
    length: u8,
}

impl Ship {
    /// The ship whose top or left end is `bow`, if it fits on the board.
    pub fn new(bow: Square, direction: Direction, length: u8) -> Option<Self> {
        let ship = Self { bow, direction, length };
        ship.square(length.checked_sub(1)?).map(|_| ship)
    }

    /// Every way to lay a ship of this length on an empty board.
    pub fn all(length: u8) -> impl Iterator<Item = Self> {
        let both_ways = move |bow| [Direction::Across, Direction::Down].map(|way| (bow, way));
        Square::all().flat_map(both_ways).filter_map(move |(bow, way)| Self::new(bow, way, length))
    }

    fn square(self, part: u8) -> Option<Square> {
        let (column, row) = (self.bow.column(), self.bow.row());
        match self.direction {
            Direction::Across => Square::new(column.checked_add(part)?, row),
            Direction::Down => Square::new(column, row.checked_add(part)?),
        }
    }

    /// The squares that the ship covers, from the bow.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.length).filter_map(move |part| self.square(part))
    }

    /// Whether the ship lies on `square`.
    pub fn covers(self, square: Square) -> bool {
        self.squares().any(|own| own == square)
    }

    /// The ship's top or left end.
    pub fn bow(self) -> Square {
        self.bow
    }

    /// The way that the ship runs from its bow.
    pub fn direction(self) -> Direction {
        self.direction
    }

    /// The number of squares that the ship covers.
    pub fn length(self) -> u8 {
        self.length
    }
}

/// Why a ship cannot go somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PlacementError {
    #[error("a ship of length {length} at {bow} would run off the board")]
    OffBoard { bow: Square, length: u8 },
    #[error("another ship already lies on {0}")]
    Overlap(Square),
    #[error("all five ships are placed")]
    Complete,
}

/// Ships placed so far, all legally. It is complete when [`Self::next_length`] is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fleet {
    kind: FleetKind,
    ships: Vec<Ship>,
}

impl Fleet {
    /// A fleet with no ship placed yet.
    pub fn empty(kind: FleetKind) -> Self {
        Self { kind, ships: Vec::new() }
    }

    /// A complete fleet, placed at random.
    pub fn random(kind: FleetKind, rng: &mut impl Rng) -> Self {
        let mut fleet = Self::empty(kind);
        fleet.fill_at_random(rng);
        fleet
    }

    /// Which fleet this is.
    pub fn kind(&self) -> FleetKind {
        self.kind
    }

    /// The ships placed so far.
    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// The length of the ship to place next.
    pub fn next_length(&self) -> Option<u8> {
        self.kind.lengths().get(self.ships.len()).copied()
    }

    /// The ship that lies on `square`.
    pub fn ship_at(&self, square: Square) -> Option<Ship> {
        self.ships.iter().copied().find(|ship| ship.covers(square))
    }

    /// Returns the next ship as it would lie at `bow`, or why it cannot go there. It places
    /// nothing.
    pub fn fit(&self, bow: Square, direction: Direction) -> Result<Ship, PlacementError> {
        let length = self.next_length().ok_or(PlacementError::Complete)?;
        let ship = Ship::new(bow, direction, length);
        let ship = ship.ok_or(PlacementError::OffBoard { bow, length })?;
        match ship.squares().find(|&square| self.ship_at(square).is_some()) {
            Some(taken) => Err(PlacementError::Overlap(taken)),
            None => Ok(ship),
        }
    }

    /// Places the next ship.
    pub fn place(&mut self, bow: Square, direction: Direction) -> Result<(), PlacementError> {
        self.ships.push(self.fit(bow, direction)?);
        Ok(())
    }

    /// Takes back the ship placed last.
    pub fn undo(&mut self) -> Option<Ship> {
        self.ships.pop()
    }

    /// Places the remaining ships at random.
    pub fn fill_at_random(&mut self, rng: &mut impl Rng) {
        while let Some(length) = self.next_length() {
            let fits = |ship: &Ship| self.fit(ship.bow, ship.direction).is_ok();
            let free: Vec<Ship> = Ship::all(length).filter(fits).collect();
            self.ships.push(*free.choose(rng).expect("four ships cannot block a whole board"));
        }
    }
}
