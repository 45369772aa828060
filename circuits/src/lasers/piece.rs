//! The pieces, and what each does to light.

/// One of a square's eight sides and corners, clockwise from north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Side(u8);

impl Side {
    /// All eight sides, clockwise from north.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    /// The side's number, from 0 for north to 7.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The side that lies so many eighths of a turn further clockwise.
    pub fn turned(self, eighths: u8) -> Self {
        Self(self.0.wrapping_add(eighths) % 8)
    }

    /// The side across the square.
    pub fn opposite(self) -> Self {
        self.turned(4)
    }
}

/// A mix of red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colour(u8);

impl Colour {
    /// No light.
    pub const DARK: Self = Self(0);
    /// Red, green and blue, each of which travels by itself.
    pub const PARTS: [Self; 3] = [Self(1), Self(2), Self(4)];

    /// The seven colours that are not dark, in the order of their bits.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (1..8).map(Self)
    }

    /// The colour as bits: red is 1, green 2 and blue 4.
    pub fn bits(self) -> u8 {
        self.0
    }

    /// Whether this colour has every part of `other`.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The colour that has the parts of both this one and `other`.
    pub fn mixed(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Piece::exits` gives their rules")]
pub enum Kind {
    #[default]
    Empty,
    Wall,
    Bomb,
    Target,
    Source,
    Filter,
    Mirror,
    Splitter,
    Scatterer,
    Prism,
}

impl Kind {
    /// Every kind, in the order of their codes.
    pub const ALL: [Self; 10] = {
        use Kind::*;
        [Empty, Wall, Bomb, Target, Source, Filter, Mirror, Splitter, Scatterer, Prism]
    };
    /// The kinds that can change the way of a beam.
    pub(super) const OPTICS: [Self; 4] =
        [Self::Mirror, Self::Splitter, Self::Scatterer, Self::Prism];

    /// Whether a piece of this kind faces one way.
    pub fn has_facing(self) -> bool {
        self == Self::Source || Self::OPTICS.contains(&self)
    }

    /// Whether a piece of this kind has a colour.
    pub fn has_colour(self) -> bool {
        matches!(self, Self::Target | Self::Source | Self::Filter)
    }
}

/// A piece as it stands on a square. If its kind has no facing it faces north, and if its kind has
/// no colour it is dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    /// The kind of piece.
    pub kind: Kind,
    /// The side that the piece faces.
    pub facing: Side,
    /// The piece's colour.
    pub colour: Colour,
}

impl Piece {
    pub(super) const BITS: usize = 10;

    /// A piece of this kind that faces north and has no colour.
    pub fn plain(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// Packs the piece into four bits of kind, three of facing and three of colour.
    pub fn code(self) -> u16 {
        self.kind as u16 | u16::from(self.facing.0) << 4 | u16::from(self.colour.0) << 7
    }

    /// Unpacks a piece, or returns `None` unless the code has just what its kind calls for.
    pub fn from_code(code: u16) -> Option<Self> {
        let kind = *Kind::ALL.get(usize::from(code & 15))?;
        let facing = Side((code >> 4) as u8 & 7);
        let colour = Colour((code >> 7) as u8 & 7);
        let fits =
            (kind.has_facing() || facing.0 == 0) && kind.has_colour() == (colour != Colour::DARK);
        fits.then_some(Self { kind, facing, colour })
    }

    /// The sides at which one of [`Colour::PARTS`] leaves, after it enters at `entering`.
    pub fn exits(self, entering: Side, part: Colour) -> impl Iterator<Item = Side> {
        const RED: Colour = Colour::PARTS[0];
        const GREEN: Colour = Colour::PARTS[1];
        const BLUE: Colour = Colour::PARTS[2];
        let (from, turns): (Side, &[u8]) =
            match (self.kind, entering.turned(8 - self.facing.0).0, part) {
                (Kind::Empty | Kind::Target, ..) => (entering, &[4]),
                (Kind::Filter, ..) if self.colour.has(part) => (entering, &[4]),
                (Kind::Mirror, 0, _) | (Kind::Scatterer, 3 | 5, _) => (self.facing, &[0]),
                (Kind::Mirror, 1, _) => (self.facing, &[7]),
                (Kind::Mirror, 7, _) => (self.facing, &[1]),
                (Kind::Splitter, 0, _) => (self.facing, &[2, 6]),
                (Kind::Scatterer, 0, _) => (self.facing, &[3, 5]),
                (Kind::Prism, 0, GREEN) => (self.facing, &[3]),
                (Kind::Prism, 0, RED) => (self.facing, &[4]),
                (Kind::Prism, 0, BLUE) => (self.facing, &[5]),
                (Kind::Prism, 3, GREEN) | (Kind::Prism, 4, RED) | (Kind::Prism, 5, BLUE) => {
                    (self.facing, &[0])
                }
                _ => (entering, &[]),
            };
        turns.iter().map(move |&eighths| from.turned(eighths))
    }
}
